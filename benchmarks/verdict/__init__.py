"""How often page 1 is right about the answer, on synthetic studies and on real tables."""
