"""From a table to the rows that a model uses. The only code, with models/, that sees every row."""
