"""Which of the first rows of a sheet or a text file holds the column names."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.tables.cells import Remark
from reportgen.tables.names import fold, tidy
from reportgen.tables.table import Request
from reportgen.tables.types.missing import MARKERS
from reportgen.tables.types.numbers import FIGURE

HEAD_ROWS = 300
Rows = Sequence[Sequence[str]]  # trimmed cells
_is_figure = re.compile(FIGURE).match


def find_header(rows: Rows, request: Request) -> int | None:
    """The position of the header: where the spec says, or its columns are named, or the numbers begin."""
    if request.header_row is not None:
        position = request.header_row - 1
        return position if 0 <= position < len(rows) and any(rows[position]) else None
    guess = _above_the_numbers(rows)
    best = 0 if guess is None else names_found(rows[guess], request)
    if best < len(request.used):
        for position, row in enumerate(rows):
            found = names_found(row, request)
            # A title or a label may be one of the names by chance, but hardly most of them.
            if found > max(best, len(request.used) / 2) and (guess is None or found > 1 or position == 0):
                guess, best = position, found
    return guess


def names_found(row: Sequence[str], request: Request) -> int:
    cells = set(map(fold, row))
    return sum(fold(name) in cells for name in request.used)


def names_at(rows: Rows, position: int) -> list[str]:
    """The header's names. One that is merged over two rows has its text in the upper."""
    above = rows[position - 1] if position and sum(map(bool, rows[position - 1])) > 1 else []
    return [
        tidy(name or upper)
        for name, upper in zip_longest(rows[position], above[: len(rows[position])], fillvalue="")
    ]


def titles_above(rows: Rows, position: int) -> tuple[Remark, ...]:
    titles = [number for number, row in enumerate(rows[:position], 1) if any(row)]
    text = f"set aside, above the column names in row {position + 1}."
    return (Remark(text, np.array(titles)),) if titles else ()


def no_header(source: str, request: Request) -> ReportgenError:
    if request.header_row is not None:
        return ReportgenError(f"{source} has nothing in row {request.header_row}. Mend data.header_row.")
    return ReportgenError(
        f"{source} has no row of column names above its data. Add one, or set data.header_row to its number."
    )


def _above_the_numbers(rows: Rows) -> int | None:
    figures = [{column for column, cell in enumerate(row) if _is_figure(cell)} for row in rows]
    words = [
        {column for column, cell in enumerate(row) if cell and cell not in MARKERS} - found
        for row, found in zip(rows, figures, strict=True)
    ]
    # Titles and footnotes, which fill one cell, have no say in what a column holds.
    full = [position for position, row in enumerate(rows) if sum(map(bool, row)) > 1]
    full = full or [position for position, row in enumerate(rows) if any(row)]
    in_figures, in_words = (
        Counter(c for position in full[1:] for c in kind[position]) for kind in (figures, words)
    )
    numeric = {column for column, count in in_figures.items() if count >= in_words[column]}
    if not numeric:
        return max(full[:3], key=lambda position: len(words[position]), default=None)
    best, block, records = None, 0, 0
    for position in full:
        named, counted = len(words[position] & numeric), len(figures[position] & numeric)
        block += records < 2 and not any(rows[position - 1])
        if named > counted / 2 or (not records and _names_in_digits(rows[position], figures[position])):
            # Group names above and units below are fewer or repeat; details of an export stand apart, above.
            comment = rows[position][0].startswith("#")
            rank = (len(set(names_at(rows, position)) - {""}), not comment, block, -position)
            best, records = max(best or rank, rank), 0
        elif counted and (records := records + 1) == 3 and best:
            break
        if records > 10:
            break
    return None if best is None else -best[-1]


def _names_in_digits(row: Sequence[str], figures: set[int]) -> bool:
    """Whether the row's figures name columns, as years or 1, 2, 3 do."""
    cells = [row[column] for column in sorted(figures)]
    if not cells or len(set(cells)) < len(cells):
        return False
    if all(re.match(r"(19|20)\d\d($|[-/ ]?[A-Z]|[-/]\d)", cell) for cell in cells):
        return True
    counting = all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells) and len(cells) > 2
    return counting and all(int(after) - int(before) == 1 for before, after in pairwise(cells))
