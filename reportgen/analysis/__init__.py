"""The Study of a Fit, and what every later step shares: its columns, its effects and its linked rows."""
