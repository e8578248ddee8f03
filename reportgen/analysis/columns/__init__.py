"""What is known of each column, in the model or not."""
