"""The pieces that sentences are made of, shared by the checks and by the report's sections."""
