"""Absorbed effects: one for each level of some columns, taken out of the design and never made into dummies.

statsmodels has no such thing, and 50,000 dummies would not fit in memory. Tests hold this equal to fixest.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from reportgen.data.rows import Rows
from reportgen.design.level_equations import LevelEquations
from reportgen.errors import ReportgenError, quoted


@dataclass(frozen=True)
class AbsorbedLevels:
    """The levels of the absorbed columns, numbered one after another."""

    columns: tuple[str, ...]
    keys: tuple[pd.Index, ...]

    @classmethod
    def of(cls, columns: Sequence[str], rows: Rows) -> AbsorbedLevels:
        return cls(tuple(columns), tuple(pd.Index(np.sort(pd.unique(rows.keys([c])))) for c in columns))

    @property
    def count(self) -> int:
        return sum(map(len, self.keys))

    @property
    def rank(self) -> int:
        """Beyond the constant. As in fixest, the columns are taken to have nothing else in common."""
        return self.count - len(self.keys)

    def codes(self, rows: Rows) -> np.ndarray:
        """A row for each row and a column for each column. A level that is unseen or not given is -1."""
        codes, start = np.full((len(rows), len(self.columns)), -1), 0
        for out, column, keys in zip(codes.T, self.columns, self.keys, strict=True):
            if column in rows.columns:
                found = keys.get_indexer(rows.keys([column]))
                out[:] = np.where(found < 0, -1, found + start)
            start += len(keys)
        return codes


def at_levels(table: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """For each row, the sum of its levels' entries. The table ends in zeros, for the code -1."""
    return sum((table.take(column, axis=0) for column in codes.T[1:]), table.take(codes[:, 0], axis=0))


@dataclass(frozen=True)
class Projection:
    """Weighted least squares on the dummies of the absorbed levels, for any columns of these rows."""

    levels: AbsorbedLevels
    codes: np.ndarray
    weights: np.ndarray

    @cached_property
    def dummies(self) -> sparse.csr_array:
        rows, width = self.codes.shape
        starts = np.arange(0, rows * width + 1, width)
        return sparse.csr_array(
            (np.ones(rows * width), self.codes.ravel(), starts), (rows, self.levels.count)
        )

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.dummies.T @ self.weights

    @cached_property
    def shared(self) -> sparse.csr_array:
        """The weight that each two levels have in common, above the diagonal."""
        first, second = np.triu_indices(self.codes.shape[1], 1)
        places = self.codes[:, first].ravel(), self.codes[:, second].ravel()
        return sparse.csr_array((np.repeat(self.weights, len(first)), places), (self.levels.count,) * 2)

    def effects(self, columns: np.ndarray) -> np.ndarray:
        """Each level's part in each column. They average zero, so a column keeps its mean without them."""
        centred = columns - self.weights @ columns / self.weights.sum()
        sums = self.dummies.T @ (centred * self.weights[:, None])
        lengths = np.sqrt(self.weights @ centred**2) + 1e-150
        table = self.solve(sums / lengths) * lengths
        ends = np.cumsum([len(keys) for keys in self.levels.keys])[:-1]
        for own, sizes in zip(np.split(table, ends), np.split(self.sizes, ends), strict=True):
            own -= sizes @ own / sizes.sum()
        return np.vstack([table, np.zeros(columns.shape[1])])

    @cached_property
    def _equations(self) -> LevelEquations:
        return LevelEquations(self.sizes, self.shared, tuple(map(len, self.levels.keys)))

    def solve(self, sums: np.ndarray) -> np.ndarray:
        """The normal equations, for columns of about unit length."""
        try:
            return self._equations.solve(sums)
        except np.linalg.LinAlgError:
            raise ReportgenError(
                f"the effects of {quoted(self.levels.columns)} cannot be told apart: "
                "too few rows link their levels. Absorb fewer columns."
            ) from None

    def without(self, whitened: np.ndarray) -> np.ndarray:
        """What is left of some weighted columns."""
        roots = np.sqrt(self.weights)[:, None]
        return whitened - roots * at_levels(self.effects(whitened / roots), self.codes)
