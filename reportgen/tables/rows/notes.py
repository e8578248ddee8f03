"""Rows that describe the table: more header rows, repeats of the header, headings and footnotes."""

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from reportgen.tables.matching import among, matches
from reportgen.tables.rows.grid import Grid
from reportgen.tables.rows.totals import STATISTIC, TOTAL
from reportgen.tables.types.numbers import FIGURE

_PROSE = r" .* .* |:$|: |^[-*†‡#(\[©`=_¹²³]"
_CAPTION = (
    r"(?i)^(?:(?:sources?|notes?|nota|fonte|fuente|quelle|(?:generated|exported|updated)[a-z ]*) ?:|.*:$)"
)
_YEARS = {str(year) for year in range(1900, 2101)}


def more_header_rows(grid: Grid) -> np.ndarray:
    """Up to three rows at the top with units, descriptions or years in place of all their numbers."""
    first = grid.occupied[:3]
    rows = grid.traits(first)
    for i, position in enumerate(first):
        # One word or year in a row that has a name is more likely a cell of data.
        bracketed = any(cells.shown(position).startswith(("(", "[")) for cells in grid.amounts)
        telling = len(grid.amounts) > 1 or bracketed or (grid.width > 1 and not rows.labels[i])
        described = _only_years(grid, position, rows.figures[i]) if rows.figures[i] else rows.words[i]
        if rows.familiar[i] or not (telling and described):
            return first[:i]
    return first


def repeated_headers(grid: Grid, names: Sequence[str]) -> np.ndarray:
    alike = np.zeros(len(grid.filled), np.int32)
    for name, cells in zip(names, grid.columns, strict=True):
        if len(cells.texts) and (own := among(pc.utf8_lower(cells.texts), [name.lower()])).any():
            alike += cells.spread(own)
        if cells.numbers is not None and name.isdecimal():
            alike += cells.numbers == float(name)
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
