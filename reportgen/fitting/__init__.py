"""Spec and data -> a Fit. The only code that sees every row; it works part by part, on any engine."""
