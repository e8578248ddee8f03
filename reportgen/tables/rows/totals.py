"""Rows that sum up other rows. Total is also a company and a film, so the word alone proves little."""

from collections.abc import Sequence

import numpy as np

from reportgen.tables.cells import Cells
from reportgen.tables.matching import matches
from reportgen.tables.rows.grid import Grid

_WORDS = r"(?:grand |sub-?|overall )?tota(?:ls?|le|al|lt)|sum|summe|suma|gesamt\w*|insgesamt|合計|合计|Итого"
_AVERAGES = "average|avg|mean|median|overall"
TOTAL = rf"(?i)^(?:{_WORDS}|{_AVERAGES}|total g.n.ral|total geral)(?: \(.*\))?[ :.*]*$"
STATISTIC = r"(?i)^(?:count|n|min|max|minimum|maximum|sd|std|st\.? ?dev)[:.]?$"
_MENTIONED = rf"(?i)^(?:{_WORDS}|{_AVERAGES}|all)(?:$|[ :.*(])|[ -](?:sub)?total:?$"
_NAMED = rf"(?i)^(?:{_WORDS})(?:$|[ :.*(])"  # Average may be a grade


@np.errstate(all="ignore")  # a cell may be infinite
def labelled_totals(grid: Grid, categories: Sequence[bool], end: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the totals, and of rows that are only called so. The data ends at position `end`."""
    mentions = [matches(cells.texts, _MENTIONED) for cells in grid.columns]
    labelled = [index for index, which in enumerate(mentions) if which.any()]
    if not labelled or not grid.amounts:
        return np.zeros(0, int), np.zeros(0, int)
    rows = np.flatnonzero(np.any([grid.columns[index].spread(mentions[index]) for index in labelled], axis=0))
    traits = grid.traits(rows)
    share_summed = sum(_is_sum(cells, rows) for cells in grid.amounts) / np.maximum(traits.figures, 1)
    alone = traits.labels <= 1  # no other label describes the row
    total, called = np.zeros((2, len(rows)), bool)
    for index in labelled:
        cells, numeric = grid.columns[index].take(rows), grid.numeric[index]
        exact, named = (cells.spread(matches(cells.texts, pattern)) for pattern in (TOTAL, _NAMED))
        adds_up = cells.spread(mentions[index]) & np.where(exact, share_summed >= 0.5, share_summed > 0.5)
        once = cells.spread(cells.counts == 1)
        total |= (adds_up & once) | (named & numeric) | (exact & (alone | numeric) & once & (rows >= end))
        if not categories[index]:  # a label that repeats is a subtotal, unless the spec claims it as a level
            total |= adds_up & cells.spread(cells.take(~adds_up).counts == 0)
            total |= exact & named & alone & ((~grid.numeric).sum() > 1)
        called |= named & (exact | (rows >= end - 1))
    return rows[total], rows[called & ~total]


@np.errstate(all="ignore")
def unlabelled_totals(grid: Grid, records: np.ndarray) -> np.ndarray:
    """The positions of the last one or two `records`, if their numbers are the others' sums or means."""
    ending = np.flatnonzero(records)[-2:]
    for last in (ending, ending[-1:]):
        above = records.copy()
        above[last] = False
        if np.count_nonzero(above) > 3 and all(_sums_up(grid, position, above) for position in last):
            return last
    return np.zeros(0, int)


def _sums_up(grid: Grid, position: int, above: np.ndarray) -> bool:
    columns = [cells for cells in grid.amounts if cells.shown(position)][:7]  # more would prove no more
    sums = means = unexplained = 0
    for cells in columns:
        values = _values(cells)[: len(above)]
        claimed, terms = values[position], values[above & ~np.isnan(values)]
        total = terms.sum()
        rounding = 0.5 / 10 ** next((places for places in range(9) if round(claimed, places) == claimed), 9)
        if claimed and np.isclose(claimed, total, rtol=1e-3, atol=0) and np.count_nonzero(terms) > 2:
            sums += not np.allclose(terms[-2:], [claimed / 4, claimed / 2], rtol=0.05)  # a doubling series
        elif len(terms) > 2 and abs(claimed - total / len(terms)) <= rounding:
            means += terms.std() > 50 * rounding  # or an ordinary row could well match by chance
        elif (unexplained := unexplained + 1) > len(columns) * 0.4:
            return False
    nameless = not grid.numeric.all() and not grid.traits(np.array([position])).labels[0]
    return sums >= max(2, len(columns) / 2) or (not unexplained and sums + means >= (1 if nameless else 2))


def _is_sum(cells: Cells, rows: np.ndarray) -> np.ndarray:
    """Whether each of `rows` holds the sum of the run above, the run below, or all the other rows."""
    edges = np.concatenate([[0], rows + 1, [len(cells)]])
    values = np.nan_to_num(_values(cells))
    claimed, values[rows] = values[rows], 0
    sums, terms = (np.diff(np.append(0, np.cumsum(part))[edges]) for part in (values, values != 0))
    runs = (sums[:-1], terms[:-1]), (sums[1:], terms[1:]), (sums.sum(), terms.sum())
    equal = [np.isclose(claimed, total, rtol=1e-3, atol=0) & (count > 1) for total, count in runs]
    return np.any(equal, axis=0) & (claimed != 0)


def _values(cells: Cells) -> np.ndarray:
    """By the decimal mark that fits more cells. If both fit alike, 1,200 beside 950 marks thousands."""
    readings = cells.as_numbers.values()
    return cells.values(max(readings, key=lambda one: (np.isfinite(one).sum(), np.nansum(np.abs(one)))))
