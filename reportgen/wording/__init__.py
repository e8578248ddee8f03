"""Results -> a Document: every sentence, table and chart description, each worded once for all formats."""
