"""A file or a DataFrame in, a typed table out, with a note for each guess."""

from reportgen.tables.memory import memory_limit
from reportgen.tables.names import find_column
from reportgen.tables.read import read_as_stored, read_table
from reportgen.tables.table import Column, Conventions, Header, Kind, Note, Request, Table
from reportgen.tables.types.labels import as_flag, label_of, sort_labels

__all__ = [
    "Column",
    "Conventions",
    "Header",
    "Kind",
    "Note",
    "Request",
    "Table",
    "as_flag",
    "find_column",
    "label_of",
    "memory_limit",
    "read_as_stored",
    "read_table",
    "sort_labels",
]
