"""Rows that describe the table: more header rows, repeats of the header, headings and footnotes."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from reportgen.tables.cells import Cells
from reportgen.tables.matching import among, matches
from reportgen.tables.rows.grid import Grid
from reportgen.tables.rows.totals import STATISTIC, TOTAL
from reportgen.tables.types.numbers import FIGURE

_PROSE = r" .* .* |:$|: |^[-*†‡#(\[©`=_¹²³]"
_CAPTION = (
    r"(?i)^(?:(?:sources?|notes?|nota|fonte|fuente|quelle|(?:generated|exported|updated)[a-z ]*) ?:|.*:$)"
)
# A spreadsheet stores a typed (2) as -2. A total may show how it is made: (4)=(2)+(3).
_COLUMN_NUMBER = re.compile(r"[-(\[]?(\d{1,3})[)\]]?(?: ?=.*)?")
_UNIT_WITH_DIGITS = r"^\D*000\D*$|^\D*1[,. ]?000 ?[A-Za-z]\D*$|^\(?\d\d?[-–]\d+\)?$|= ?100\)?$"  # $000, 1-5
_YEARS = {str(year) for year in range(1900, 2101)}


def more_header_rows(grid: Grid) -> np.ndarray:
    """Up to three rows at the top with units, descriptions, years or column numbers in place of data."""
    first = grid.occupied[:3]
    rows = grid.traits(first)
    described = [_describes(grid, *row) for row in zip(first, rows.figures, rows.words, strict=True)]
    # One word or year in a row that has a name is more likely a cell of data; two such rows are not.
    openings = {cells.shown(position) for cells in grid.amounts for position in first[:2]}
    several = len(grid.amounts) > 1 or (all(described[:2]) and len(openings) > 1 and grid.width > 1)
    for i, position in enumerate(first):
        if _numbers_the_columns(grid, position):
            continue
        bracketed = any(cells.shown(position).startswith(("(", "[")) for cells in grid.amounts)
        telling = several or bracketed or (grid.width > 1 and not rows.labels[i])
        if not (telling and described[i]) or _recurs_below(grid, position, first[described]):
            return first[:i]
    return first


def _describes(grid: Grid, position: int, figures: int, words: int) -> bool:
    """Whether the row has words or years where the others have their numbers."""
    units = matches([cells.shown(position) for cells in grid.amounts], _UNIT_WITH_DIGITS).sum()
    if words and figures <= units:
        return True
    return bool(figures) and _only_years(grid, position, figures)


def _recurs_below(grid: Grid, position: int, first: np.ndarray) -> bool:
    """Whether a label of the row is one of the data's, and not only merged down the header's rows."""
    for cells, numeric in zip(grid.columns, grid.numeric, strict=True):
        if numeric or cells.codes is None or cells.shown(position) in ("", *grid.markers):
            continue
        code = cells.codes[position]
        if code >= 0 and cells.counts[code] > np.count_nonzero(cells.codes[first] == code):
            return True
    return False


def repeated_headers(grid: Grid, names: Sequence[str]) -> np.ndarray:
    alike = np.zeros(len(grid.filled), np.int32)
    for name, cells in zip(names, grid.columns, strict=True):
        if len(cells.texts) and (own := among(pc.utf8_lower(cells.texts), [name.lower()])).any():
            alike += cells.spread(own)
        if cells.numbers is not None and name.isdecimal():
            alike += np.asarray(cells.numbers) == float(name)
    return np.flatnonzero(alike > sum(map(bool, names)) * 0.7)


def headings(grid: Grid, headers: np.ndarray) -> np.ndarray:
    """Rows with a single text. A name with no values beside it is still data, so more has to show."""
    if grid.width == 1:
        return np.zeros(0, int)
    lone = np.flatnonzero(grid.filled == 1)
    index = next(index for index, cells in enumerate(grid.columns) if cells.filled().any())
    cells = grid.columns[index].take(lone)
    texts = cells.text_by_cell()
    words = np.asarray(texts.is_valid()) & ~matches(texts, FIGURE) & ~among(texts, grid.markers)
    apart = np.isin(lone + 1, headers) | _after_a_gap(grid, lone)
    return lone[words & (apart | grid.numeric[index] | matches(texts, _PROSE))]


def footer(grid: Grid) -> tuple[int, np.ndarray, np.ndarray]:
    """Where the data ends; and below that, the notes and the rows such as Max."""
    last = grid.occupied[-200:]
    rows = grid.traits(last)
    sparse = grid.filled[last] * 2 <= grid.width
    # 'Source: web' is a label like any other if it recurs, or if its row has all its numbers.
    complete = (rows.figures == len(grid.amounts)) & (grid.filled[last] > 1) & ~_after_a_gap(grid, last)
    caption = matches(rows.opening, _CAPTION) & ~rows.familiar & ~complete
    prose = (
        matches(rows.opening, _PROSE) & (rows.figures == 0) & (grid.width > 1) & (sparse | (rows.words > 1))
    )
    note, statistic = caption | prose, matches(rows.opening, STATISTIC)
    data = ~note & ~statistic & ~matches(rows.opening, TOTAL) & ((rows.figures > 0) | ~sparse)
    end = last[data][-1] + 1 if data.any() else last[0]
    return end, last[note & (last >= end)], last[statistic & (last >= end)]


def _after_a_gap(grid: Grid, positions: np.ndarray) -> np.ndarray:
    return (positions > 0) & (grid.filled[positions - 1] == 0)


def _only_years(grid: Grid, position: int, figures: int) -> bool:
    """Whether all the row's figures are years, close together, in columns that hold other things."""
    columns = [cells for cells in grid.amounts if cells.shown(position) in _YEARS]
    years = [int(cells.shown(position)) for cells in columns]
    if len(years) < max(figures, min(len(grid.amounts), 2)) or max(years) - min(years) > 10 * (
        len(years) - 1
    ):
        return False
    return all(np.mean([cells.shown(row) in _YEARS for row in grid.sample]) < 0.5 for cells in columns)


def _numbers_the_columns(grid: Grid, position: int) -> bool:
    """Whether the row reads (1), (2), (3), as in official tables. Columns of names may have no number."""
    numbered, numbers = [], []
    for cells, numeric in zip(grid.columns, grid.numeric, strict=True):
        if found := _COLUMN_NUMBER.fullmatch(cells.shown(position)):
            numbered.append(cells)
            numbers.append(int(found[1]))
        elif numeric and cells.shown(position):
            return False
    if len(numbers) < 2 or len(set(numbers)) < len(numbers):
        return False
    # A record can read 1, 2, 3 by chance, or be all losses, but then it is like the other records.
    others = grid.sample[grid.sample > position]
    in_sequence = numbers[0] <= 2 and set(np.diff(numbers)) == {1}
    if all(cells.shown(position)[0] in "([" for cells in numbered):
        usual = all(any(cells.shown(row).startswith("(") for row in others) for cells in numbered)
        # Where columns have been moved or deleted, a number in a column of names still shows it.
        return not usual and (in_sequence or len(numbered) > len(grid.amounts))
    if not in_sequence or len(numbers) < 3 or len(others) < 5:
        return False
    return any(_stands_apart(cells, position, others) for cells in numbered)


def _stands_apart(cells: Cells, position: int, others: np.ndarray) -> bool:
    """Whether the cell is a number among words, or lies far from every other number of its column."""
    values = cells.values(np.fmin(*cells.as_numbers.values()))
    rest = np.unique(values[others][~np.isnan(values[others])])
    if not len(rest):
        return bool(cells.filled()[others].any())
    if len(rest) < 5:
        return False
    return bool(np.abs(rest - values[position]).min() > 3 * np.diff(rest).max())
