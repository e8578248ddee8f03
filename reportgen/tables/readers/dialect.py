"""The shape of a text file, from its first rows: the separator, the names, and where the data starts."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from reportgen.errors import ReportgenError
from reportgen.tables.cells import Remark
from reportgen.tables.readers.text_file import HEAD_BYTES, Stream
from reportgen.tables.rows.header import (
    HEAD_ROWS,
    Rows,
    find_header,
    names_at,
    names_found,
    no_header,
    titles_above,
)
from reportgen.tables.table import Note, Request

# In order of preference: beside decimal commas a comma may split the rows as evenly as their semicolons do.
_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_SPELLED = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " ", "comma": ",", "semicolon": ";"}
_ONE_COLUMN = "\x1f"
_is_number = re.compile(r"[-+]?[0-9.,]+").fullmatch
csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    separator: str
    names: tuple[str, ...]  # one for each cell of a row; "" where the header has none
    header_row: int
    start: int  # the first byte below the header
    bytes_per_row: float
    notes: tuple[Note, ...]
    remarks: tuple[Remark, ...]


def split_rows(text: str, separator: str, strict: bool = False) -> Any:
    """A csv reader, which unlike pyarrow takes rows of any length and runs of spaces."""
    lines: Iterator[str] = io.StringIO(text, newline="")
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def find_dialect(stream: Stream, request: Request) -> Dialect | None:
    """None when the file holds nothing."""
    head = stream.raw(0, HEAD_BYTES * 4)
    if len(head) < stream.size:  # whole lines only
        head = head[
            : max(head.rfind(b"\n", 0, HEAD_BYTES), head.find(b"\n", HEAD_BYTES), 0) or head.rfind(b"\r") + 1
        ]
    text = stream.utf8(0, len(head)).decode().removeprefix("\ufeff")
    if not text.strip() and len(head) == stream.size:
        return None
    most = HEAD_ROWS + max(request.header_row or 0, 0)
    heads = {
        separator: [[cell.strip() for cell in row] for row in islice(split_rows(text, separator), most)]
        for separator in _candidates(text, request)
    }
    headers = {separator: find_header(rows, request) for separator, rows in heads.items()}
    separator = max(heads, key=lambda one: _score(heads[one], headers[one], one, request))
    rows, position = heads[separator], headers[separator]
    if position is None:
        raise no_header(stream.path.name, request)
    reader = split_rows(text, separator)
    list(islice(reader, position + 1))
    start = sum(map(len, stream.raw(0, len(head) + 1).splitlines(keepends=True)[: reader.line_num]))
    notes = []
    if not request.separator and separator in _SEPARATORS and separator != ",":
        notes.append(Note(f"Columns are read as separated by {_SEPARATORS[separator]}."))
    names, below = names_at(rows, position), [row for row in rows[position + 1 :] if any(row)]
    if _has_row_names(names, below, separator, text):
        names.insert(0, "")
        notes.append(Note("The header is one name short, so the first cell of each row is read as its name."))
    elif below and not any(cell for row in below for cell in row[len(names) :]):
        names += [""] * (_usual_width(below) - len(names))  # rows that end in a separator
    size = len(head) / max(head.count(b"\n"), head.count(b"\r"), 1)
    return Dialect(
        separator, tuple(names), position + 1, start, size, tuple(notes), titles_above(rows, position)
    )


def _candidates(text: str, request: Request) -> list[str]:
    if request.separator:
        separator = _SPELLED.get(request.separator.lower(), request.separator)
        if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
            raise ReportgenError(f"data.separator must be one character, tab or space, not '{separator}'.")
        return [separator]
    if told := re.match(r'"?sep=([\t!#-~])', text):  # the line that tells Excel
        return [told[1]]
    return [*(separator for separator in _SEPARATORS if separator in text), _ONE_COLUMN]


def _score(rows: Rows, header: int | None, separator: str, request: Request) -> tuple[int, float]:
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
    numbers = sum(1 for cell in cells if _is_number(cell)) / max(len(cells), 1)
    return found, even + numbers


def _usual_width(rows: Rows) -> int:
    """Footnotes, of one cell, may outnumber the rows of a short table."""
    widths = Counter(len(row) for row in rows)
    return max(widths, key=lambda width: (widths[width] * min(width, 3), width))


def _has_row_names(names: list[str], below: Rows, separator: str, text: str) -> bool:
    """R's write.table gives the row names no heading. An unquoted decimal comma also adds a cell."""
    longer = [row for row in below if len(row) == len(names) + 1]
    if len(longer) * 2 <= len(below) or not any(row[-1] for row in longer):
        return False
    return len({row[0] for row in longer}) == len(longer) and (
        separator != "," or f'"{longer[0][0]}",' in text
    )
