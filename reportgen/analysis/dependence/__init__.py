"""Rows that are not independent: they share a subject, run in streaks through time, or copy each other."""
