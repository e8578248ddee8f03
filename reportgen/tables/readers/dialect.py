"""The shape of a text file, from its first rows: the separator, the names, and where the data starts."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from reportgen.errors import ReportgenError
from reportgen.messages import Message
from reportgen.tables.cells import RawTable
from reportgen.tables.matching import matches
from reportgen.tables.readers.text_file import HEAD_BYTES, TextFile
from reportgen.tables.rows.header import Head, find_header, head_size, names_at, names_found, require_header
from reportgen.tables.table import Note, Request

# In order of preference: beside decimal commas a comma may split the rows as evenly as their semicolons do.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " ", "comma": ",", "semicolon": ";"}
_ONE_COLUMN = "\x1f"
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    table: RawTable  # without cells. It has a name for each cell of a row: "" where the header has none
    separator: str
    start: int  # the first byte below the header
    header_row: int = 0
    bytes_per_row: float = 1


def split_rows(text: str, separator: str, strict: bool = False) -> Any:
    """A csv reader, which unlike pyarrow takes rows of any length and runs of spaces."""
    lines: Iterator[str] = io.StringIO(text, newline="")
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def find_dialect(file: TextFile, request: Request) -> Dialect:
    lines = file.raw(0, HEAD_BYTES * 4).splitlines(keepends=True)
    if file.size > HEAD_BYTES * 4:  # a quarter is enough, if it holds a row of data
        lines = lines[: max(len(lines) // 4, min(len(lines) - 1, 4))]
    text = file.utf8(0, sum(map(len, lines))).decode().removeprefix("\ufeff")
    if not text.strip() and file.size <= HEAD_BYTES * 4:
        return Dialect(table=RawTable(source=file.path.name), separator=",", start=file.size)
    heads = {
        one: [[cell.strip() for cell in row] for row in islice(split_rows(text, one), head_size(request))]
        for one in _candidates(text, request)
    }
    headers = {separator: find_header(rows, request) for separator, rows in heads.items()}
    separator = max(heads, key=lambda one: _score(heads[one], headers[one], one, request))
    rows = heads[separator]
    position, titles = require_header(rows, headers[separator], file.path.name, request)
    reader = split_rows(text, separator)
    list(islice(reader, position + 1))  # to count the lines, which a quoted name may span
    notes = []
    if not request.separator and separator != "," and separator in _SEPARATORS:
        notes.append(Note(Message(f"notes.separator.{_SEPARATORS[separator]}")))
    names, below = names_at(rows, position), [row for row in rows[position + 1 :] if any(row)]
    if _has_row_names(names, below, separator, text):
        names.insert(0, "")
        notes.append(Note(Message("notes.file.row_names")))
    elif below and not any(any(row[len(names) :]) for row in below):
        names += [""] * (_usual_width(below) - len(names))  # rows that end in a separator
    table = RawTable(
        source=file.path.name,
        names=names,
        notes=tuple(notes),
        row_notes=(titles,),
        separator=separator,
        encoding=file.encoding,
    )
    start, size = sum(map(len, lines[: reader.line_num])), len(text) / len(lines)
    return Dialect(table=table, separator=separator, header_row=position + 1, start=start, bytes_per_row=size)


def _candidates(text: str, request: Request) -> list[str]:
    if request.separator:
        separator = _SPELLED.get(request.separator.lower(), request.separator)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise ReportgenError(f"data.separator must be one character, tab or space, not '{separator}'.")
        return [separator]
    return [*(separator for separator in _SEPARATORS if separator in text), _ONE_COLUMN]


def _score(rows: Head, header: int | None, separator: str, request: Request) -> tuple[int, float]:
    """The right separator finds the spec's columns, gives rows of one length, and leaves numbers whole."""
    if header is None:
        return -1, 0
    found = names_found(rows[header], request)
    table = [row for row in rows[header:] if any(row)]
    width = _usual_width(table[1:] or table)
    if separator == _ONE_COLUMN:  # it yields to any table
        return found, 0.1
    if width < 2 or len(rows[header]) < 2:
        return found, 0
    even = sum(len(row) == width for row in table) / sum(map(any, rows))
    if separator == " ":  # spaces also split dates and names evenly, so they yield to a true separator
        return found, even * 0.7
    cells = [cell for row in table[1:30] for cell in row if cell]
    numbers = matches(cells, "^[-+]?[0-9.,]+$").sum() / max(len(cells), 1)
    return found, even + numbers


def _usual_width(rows: Head) -> int:
    """Footnotes, of one cell, may outnumber the rows of a short table."""
    widths = Counter(len(row) for row in rows)
    return max(widths, key=lambda width: (widths[width] * min(width, 3), width))


def _has_row_names(names: list[str], below: Head, separator: str, text: str) -> bool:
    """R's write.table gives the row names no heading. An unquoted decimal comma also adds a cell."""
    longer = [row for row in below if len(row) == len(names) + 1]
    if len(longer) * 2 <= len(below) or not any(row[-1] for row in longer):
        return False
    distinct = len({row[0] for row in longer}) == len(longer)
    return distinct and (separator != "," or f'"{longer[0][0]}",' in text)
