"""The columns below the header, seen as rows."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.tables.cells import Cells
from reportgen.tables.matching import among, matches
from reportgen.tables.types.numbers import FIGURE


@dataclass(frozen=True)
class RowTraits:
    """For each of some rows, what tells a record from a heading or a note."""

    opening: pa.Array  # the text in its first filled cell; null for a stored number or a marker
    figures: np.ndarray  # how many of the numeric columns hold a figure
    words: np.ndarray  # and how many hold a word
    labels: np.ndarray  # how many of the other columns hold anything
    familiar: np.ndarray  # whether one of those labels recurs in another row


class Grid:
    def __init__(self, columns: list[Cells], filled: np.ndarray, markers: set[str]) -> None:
        self.columns, self.markers = columns, markers
        self.filled = filled  # how many cells of each row
        self.occupied = np.flatnonzero(filled)
        self.width = filled.max()
        sample = self.occupied[:: len(self.occupied) // 200 + 1]
        self.sample = sample[filled[sample] >= min(2, filled[sample].max())]
        _, figures, words = self._classified(self.sample)
        self.numeric = figures.sum(axis=1) > words.sum(axis=1)
        self.amounts = [cells for cells, numeric in zip(columns, self.numeric, strict=True) if numeric]

    def traits(self, positions: np.ndarray) -> RowTraits:
        filled, figures, words = self._classified(positions)
        opening = pc.choose(filled.argmax(axis=0), *(c.take(positions).text_by_cell() for c in self.columns))
        familiar = np.zeros(len(positions), bool)
        for index in np.flatnonzero(~self.numeric):
            cells = self.columns[index]
            familiar |= words[index] & cells.take(positions).spread(cells.counts > 1)
        return RowTraits(
            opening=pc.if_else(among(opening, self.markers), None, opening),
            figures=figures[self.numeric].sum(axis=0),
            words=words[self.numeric].sum(axis=0),
            labels=filled[~self.numeric].sum(axis=0),
            familiar=familiar,
        )

    def _classified(self, positions: np.ndarray) -> np.ndarray:
        """Which cells are filled, which are figures and which are words, each by column and row."""
        taken = [cells.take(positions) for cells in self.columns]
        texts = pa.concat_arrays([cells.text_by_cell() for cells in taken])
        filled = np.concatenate([cells.filled() for cells in taken])
        marked = among(texts, self.markers)
        words = np.asarray(texts.is_valid()) & ~marked & ~matches(texts, FIGURE)
        return np.reshape([filled, filled & ~marked & ~words, words], (3, len(taken), len(positions)))
