"""What goes with the outcome, and by how much."""
