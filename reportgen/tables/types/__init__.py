"""What a column holds (numbers, dates or labels), how it is written, and its values."""
