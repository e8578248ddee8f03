"""Rows below the header that are not data: empty ones, repeated headers, units, notes and totals."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from reportgen.errors import quoted
from reportgen.tables.cells import Cells, Raw, Remark
from reportgen.tables.matching import among, matches
from reportgen.tables.names import declared_kinds
from reportgen.tables.rows.totals import STATISTIC, TOTAL, find_totals
from reportgen.tables.table import Request
from reportgen.tables.types.missing import MARKERS
from reportgen.tables.types.numbers import FIGURE

_PROSE = r" .* .* |:$|: |^[-*†‡#(\[©`=_¹²³]"
_CAPTION = r"(?i)^(?:sources?|notes?|nota|fonte|fuente|quelle|(?:generated|exported|updated)[a-z ]*) ?:|.*:$"
_LONGEST_TAIL = 200


def without_strays(raw: Raw, request: Request, top: bool = True, bottom: bool = True) -> Raw:
    """`raw` less its stray rows, which a remark names. `top` and `bottom`: it holds that end of the file."""
    columns = [cells for cells in raw.columns if cells is not None]
    filled = np.zeros(len(raw.rows), np.int32)
    for cells in columns:
        filled += cells.filled()
    if not filled.any():
        return replace(raw.without(np.arange(len(filled))), remarks=())
    if request.every_row:
        return raw.without(np.arange(np.flatnonzero(filled)[-1] + 1, len(filled)))
    grid = _Grid(columns, filled, {*MARKERS, *map(str, request.missing)})
    declared = declared_kinds(request, raw.names)
    tail, notes, statistics = grid.tail() if bottom else (len(filled), [], [])
    totals, namesakes = find_totals(
        columns, grid.numeric, [declared.get(n) == "category" for n in raw.names], tail
    )
    headers = _repeated_headers(raw.names, columns)
    found: dict[str, np.ndarray | list[int]] = {
        "a repeat of the column names": headers,
        "a row of units or descriptions": grid.units_row() if top else [],
        "a summary of other rows": np.union1d(totals, statistics if (totals >= tail).any() else []),
        "a heading or note": np.union1d(grid.lone_notes(headers), notes),
    }
    gone = filled == 0
    remarks = []
    for what, candidates in found.items():
        positions = np.array(candidates, int)
        if len(positions := positions[~gone[positions]]):
            remarks.append(Remark(f"set aside as {what} ({grid.sample(positions)}).", raw.rows[positions]))
            gone[positions] = True
    if len(namesakes := namesakes[~gone[namesakes]]):
        text = "labelled as a total but kept as data. If it sums up other rows, leave it out with filter."
        remarks.append(Remark(text, raw.rows[namesakes]))
    # A footnote may well have too many or too few cells.
    earlier = [replace(remark, rows=np.setdiff1d(remark.rows, raw.rows[gone])) for remark in raw.remarks]
    return replace(raw.without(np.flatnonzero(gone)), remarks=(*earlier, *remarks))


class _Grid:
    """The columns seen as rows."""

    def __init__(self, columns: Sequence[Cells], filled: np.ndarray, markers: set[str]) -> None:
        self.columns, self.filled, self.markers = columns, filled, markers
        self.occupied = np.flatnonzero(filled)
        sample = self.occupied[:: len(self.occupied) // 200 + 1]
        sample = sample[filled[sample] >= min(2, filled.max())]
        self.numeric = [self._is_numeric(cells.take(sample)) for cells in columns]

    def _is_numeric(self, cells: Cells) -> bool:
        stored = 0 if cells.numbers is None else int((~np.isnan(cells.numbers)).sum())
        if cells.codes is None:
            return stored > 0
        texts = cells.texts.take(cells.codes[cells.codes >= 0])
        figures = matches(texts, FIGURE)
        return stored + figures.sum() > (~figures & ~among(texts, self.markers)).sum()

    def row(self, position: int) -> list[str]:
        return [cells.shown(position) for cells in self.columns]

    def sample(self, positions: np.ndarray) -> str:
        starts = [next(filter(None, self.row(position))) for position in positions[:3]]
        return quoted(dict.fromkeys(text if len(text) <= 40 else f"{text[:39]}…" for text in starts))

    def _amounts(self, row: Sequence[str]) -> tuple[list[str], list[str]]:
        """The row's figures and its words, in the columns that hold numbers."""
        cells = [
            c for c, numeric in zip(row, self.numeric, strict=True) if numeric and c and c not in self.markers
        ]
        return [c for c in cells if re.match(FIGURE, c)], [c for c in cells if not re.match(FIGURE, c)]

    def units_row(self) -> np.ndarray:
        """The first row, if it has words in place of all its numbers and shares no label with the others."""
        first = self.occupied[:1]
        figures, words = self._amounts(self.row(first[0]))
        if figures or not words or (sum(self.numeric) == 1 and words[0][0] not in "(["):
            return first[:0]
        labels = [cells for cells, numeric in zip(self.columns, self.numeric, strict=True) if not numeric]
        recurs = (c.take(first).spread((c.counts > 1) & ~among(c.texts, self.markers)).any() for c in labels)
        return first[:0] if any(recurs) else first

    def lone_notes(self, headers: np.ndarray) -> np.ndarray:
        """Rows with a single text. A name with no values beside it is still data, so more has to show."""
        lone = np.flatnonzero(self.filled == 1)
        if not len(lone) or self.filled.max() == 1:
            return lone[:0]
        apart = np.isin(lone + 1, headers) | ((lone > 0) & (self.filled[lone - 1] == 0))
        index = next(index for index, cells in enumerate(self.columns) if cells.filled().any())
        cells = self.columns[index].take(lone)
        words = cells.spread(~matches(cells.texts, FIGURE) & ~among(cells.texts, self.markers))
        return lone[words & (apart | self.numeric[index] | cells.spread(matches(cells.texts, _PROSE)))]

    def tail(self) -> tuple[int, list[int], list[int]]:
        """Where the data ends; and below that, the notes of several cells and the rows such as Max."""
        end, notes, statistics = len(self.filled), [], []
        for position in self.occupied[: -_LONGEST_TAIL - 1 : -1]:
            row = self.row(position)
            first = next(filter(None, row))
            figures, words = self._amounts(row)
            sparse = self.filled[position] * 2 <= self.filled.max()
            prose = re.search(_PROSE, first) and first not in self.markers and not figures
            if re.match(_CAPTION, first) or (prose and self.filled.max() > 1 and (sparse or len(words) > 1)):
                notes.append(position)
            elif re.match(STATISTIC, first):
                statistics.append(position)
            elif not re.match(TOTAL, first) and (figures or not sparse):
                return position + 1, notes, statistics
            end = position
        return end, notes, statistics


def _repeated_headers(names: Sequence[str], columns: Sequence[Cells]) -> np.ndarray:
    named = [(name.lower(), cells) for name, cells in zip(names, columns, strict=True) if name]
    own = [among(pc.utf8_lower(cells.texts), [name]) for name, cells in named]
    if not any(which.any() for which in own):
        return np.zeros(0, int)
    alike = np.zeros(len(columns[0]), np.int32)
    for (name, cells), which in zip(named, own, strict=True):
        alike += cells.spread(which)
        if cells.numbers is not None and re.fullmatch("[0-9]{1,9}", name):
            alike += cells.numbers == int(name)
    return np.flatnonzero(alike > len(named) * 0.7)
