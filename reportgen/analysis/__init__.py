"""Fit -> Results: effects, diagnoses, cures and predictions. Knows nothing of files or engines."""
