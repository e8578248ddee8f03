"""What is wrong with the model's shape, and what cures it."""
