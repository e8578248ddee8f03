"""Rows that sum up other rows. Total is also a company and a film, so the word alone proves little."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from reportgen.tables.cells import Cells
from reportgen.tables.matching import matches

_WORDS = r"(?:grand |sub-?|overall )?tota(?:ls?|le|al|lt)|sum|summe|suma|gesamt\w*|insgesamt|合計|合计|Итого"
_AVERAGES = "average|avg|mean|median|overall"
TOTAL = rf"(?i)^(?:{_WORDS}|{_AVERAGES}|total g.n.ral|total geral)(?: \(.*\))?[ :.*]*$"
STATISTIC = r"(?i)^(?:count|n|min|max|minimum|maximum|sd|std|st\.? ?dev)[:.]?$"
_MENTIONED = rf"(?i)^(?:{_WORDS}|{_AVERAGES}|all)(?:$|[ :.*(])|[ -](?:sub)?total:?$"


def find_totals(
    columns: Sequence[Cells], numeric: Sequence[bool], declared: Sequence[bool], tail: int
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the totals, and of rows that are only called so. The data ends at position `tail`."""
    mentions = [matches(cells.texts, _MENTIONED) for cells in columns]
    labelled = [(index, which) for index, which in enumerate(mentions) if which.any()]
    amounts = [cells for cells, is_numeric in zip(columns, numeric, strict=True) if is_numeric]
    if not amounts:
        return np.zeros(0, int), np.zeros(0, int)
    if not labelled:
        return _unlabelled_total(amounts, tail), np.zeros(0, int)
    rows = np.flatnonzero(np.any([columns[index].spread(which) for index, which in labelled], axis=0))
    share_summed = _sums_matched(amounts, rows) / np.maximum(sum(c.take(rows).filled() for c in amounts), 1)
    labels = [
        cells.take(rows).filled()
        for cells, is_numeric in zip(columns, numeric, strict=True)
        if not is_numeric
    ]
    alone = np.sum(labels, axis=0) <= 1  # no other label describes the row
    total, called = np.zeros((2, len(rows)), bool)
    for index, which in labelled:
        cells = columns[index].take(rows)
        mentioned, exact = cells.spread(which), cells.spread(matches(cells.texts, TOTAL))
        adds_up = np.where(exact, share_summed >= 0.5, share_summed > 0.5)
        named = cells.spread(
            matches(cells.texts, rf"(?i)^(?:{_WORDS})(?:$|[ :.*(])")
        )  # Average may be a grade
        once = cells.spread(cells.counts == 1)
        # A label that repeats is a subtotal only if it adds up every time and the spec does not claim it.
        fails = cells.take(~adds_up).counts > 0
        total |= mentioned & adds_up & (once | (cells.spread(~fails) & (not declared[index])))
        total |= (named & numeric[index]) | (exact & (alone | numeric[index]) & once & (rows >= tail))
        total |= exact & named & alone & (len(labels) > 1) & (not declared[index])
        called |= named & (exact | (rows >= tail - 1))
    return rows[total], rows[called & ~total]


def _unlabelled_total(amounts: Sequence[Cells], tail: int) -> np.ndarray:
    """The last row of data, if most of its numbers, and at least two, are the sums of their columns."""
    last = np.array([tail - 1])
    filled = [cells for cells in amounts if tail > 4 and cells.shown(tail - 1)]
    # A sum is seldom smaller than its terms, which spares a large clean file the adding up.
    stored = [cells.numbers for cells in filled if cells.numbers is not None]
    small = sum((numbers[:100] > numbers[tail - 1]).any() for numbers in stored)
    if len(filled) < 2 or small * 2 > len(filled):
        return last[:0]
    return last[_sums_matched(filled, last) >= max(2, len(filled) * 0.6)]


def _sums_matched(amounts: Sequence[Cells], rows: np.ndarray) -> np.ndarray:
    """In how many columns each of `rows` holds the sum of the run above, the run below, or all others."""
    edges = np.concatenate([[-1], rows, [len(amounts[0]) - 1]])
    matched = np.zeros(len(rows), int)
    for cells in amounts:
        found = np.zeros(len(rows), bool)
        for per_text in cells.as_numbers.values():
            values = np.nan_to_num(cells.values(per_text), posinf=0, neginf=0).clip(-1e100, 1e100)
            claimed, values[rows] = values[rows], 0
            sums, terms = (np.append(0, np.cumsum(part))[edges + 1] for part in (values, values != 0))
            for run in (np.diff([sums, terms])[:, :-1], np.diff([sums, terms])[:, 1:], (sums[-1], terms[-1])):
                found |= np.isclose(claimed, run[0], rtol=1e-3, atol=0) & (run[1] > 1) & (claimed != 0)
        matched += found
    return matched
