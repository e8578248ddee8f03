"""Which of the first rows of a sheet or a text file holds the column names."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile, zip_longest

import numpy as np
import pyarrow as pa

from reportgen.errors import ReportgenError
from reportgen.messages import Message
from reportgen.tables.cells import RowNote
from reportgen.tables.matching import among, matches
from reportgen.tables.names import fold, tidy
from reportgen.tables.table import Request
from reportgen.tables.types.labels import MARKERS
from reportgen.tables.types.numbers import FIGURE

Head = Sequence[Sequence[str]]  # the first rows, with trimmed cells


def head_size(request: Request) -> int:
    return 300 + max(request.header_row or 0, 0)


def find_header(rows: Head, request: Request) -> int | None:
    """The position of the header: where the spec says, or its columns are named, or the numbers begin."""
    if request.header_row is not None:
        position = request.header_row - 1
        return position if 0 <= position < len(rows) and any(rows[position]) else None
    guess = _above_the_numbers(rows) if any(map(any, rows)) else None
    best = 0 if guess is None else names_found(names_at(rows, guess), request)
    if best == len(request.used):
        return guess
    for position, row in enumerate(rows):
        if not any(row) or len(row) <= max(best, len(request.used) / 2):
            continue
        found = names_found(names_at(rows, position), request)
        # A title or a label may be one of the names by chance, but hardly most of them.
        if found > max(best, len(request.used) / 2) and (guess is None or found > 1 or position == 0):
            guess, best = position, found
    return guess


def names_found(row: Sequence[str], request: Request) -> int:
    cells = set(map(fold, row))
    return sum(fold(name) in cells for name in request.used)


def names_at(rows: Head, position: int) -> list[str]:
    """The header's names. One that repeats, as under Men and under Women, takes its group's name too."""
    names = _merged_names(rows, position)
    for tier in _tiers_above(rows, position):
        repeats, group = Counter(names), ""
        for i, name in enumerate(names):
            if i < len(tier) and tier[i]:
                group = tidy(tier[i])
            if name and repeats[name] > 1 and group != name:
                names[i] = f"{group} {name}".strip()
    return names


def _merged_names(rows: Head, position: int) -> list[str]:
    """A name that is merged over two or three rows has its text in the top one."""
    names = list(rows[position])
    for tier in _tiers_above(rows, position):
        names = [name or upper for name, upper in zip_longest(names, tier[: len(names)], fillvalue="")]
    return list(map(tidy, names))


def _tiers_above(rows: Head, position: int) -> Head:
    """Up to two rows of the header, the nearest first. A row with a single text is a title."""
    above = takewhile(any, reversed(rows[max(position - 2, 0) : position]))
    return [row for row in above if sum(map(bool, row)) > 1]


def require_header(rows: Head, position: int | None, source: str, request: Request) -> tuple[int, RowNote]:
    """The header's position, if it was found, and a note of the titles above it."""
    if position is None:
        place = f"in row {request.header_row}" if request.header_row else "above its data"
        raise ReportgenError(f"{source} has no column names {place}. Add them, or set data.header_row.")
    titles = np.flatnonzero([any(row) for row in rows[:position]]) + 1
    return position, RowNote(Message("notes.rows.titles", header=str(position + 1)), rows=titles)


def _above_the_numbers(rows: Head) -> int | None:
    cells = np.array(list(zip_longest(*rows, fillvalue="")), object).T
    texts = pa.array(cells.ravel(), pa.string())
    figures = matches(texts, FIGURE).reshape(cells.shape)
    words = ~figures & ~among(texts, {"", *MARKERS}).reshape(cells.shape)
    # Titles and footnotes, which fill one cell, have no say in what a column holds.
    widths = (cells != "").sum(axis=1)
    full = np.flatnonzero(widths >= min(2, widths.max())).tolist()
    numeric = figures[full[1:]].sum(axis=0) >= np.maximum(words[full[1:]].sum(axis=0), 1)
    if not numeric.any():
        return max(full[:3], key=lambda position: words[position].sum())
    ranks, gaps, records = {}, 0, 0
    for position in full:
        named, counted = words[position, numeric].sum(), figures[position, numeric].sum()
        gaps += records < 2 and not any(rows[position - 1])
        if named > counted / 2 or (not records and _are_names(cells[position, figures[position]].tolist())):
            # Group names above and units below are fewer or repeat; details of an export stand apart, above.
            comment = rows[position][0].startswith("#")
            names = set(_merged_names(rows, position)) - {""}
            ranks[position], records = (len(names), not comment, gaps), 0
        elif counted:
            records += 1
        if records == (3 if ranks else 11):
            break
    return max(ranks, key=ranks.__getitem__, default=None)


def _are_names(figures: list[str]) -> bool:
    """Whether a row's figures name columns, as years or 1, 2, 3 do."""
    digits = len(figures) > 2 and matches(figures, r"^\d{1,4}$").all()
    if digits and set(np.diff(np.array(figures, int))) == {1}:
        return True
    years = matches(figures, r"^(19|20)\d\d($|[-/ ]?[A-Z]|[-/]\d)")
    return len(set(figures)) == years.sum() == len(figures) > 0
