"""Predictions, their ranges and their accuracy."""
