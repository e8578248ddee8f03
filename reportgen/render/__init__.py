"""A Document -> files. Each format is one module."""
