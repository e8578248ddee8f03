"""Fitting and inference. The analysis sees only a fitted model's coefficients, predictions and tests."""
