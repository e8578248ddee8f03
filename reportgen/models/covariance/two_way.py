"""Errors for rows that are linked in two ways, as by store and by week: A + B − AB."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from reportgen.data.rows import Rows
from reportgen.messages import Message, spaced
from reportgen.models.covariance.clustered import cr1_factor, require_clusters
from reportgen.models.covariance.estimator import Covariance, Estimator, Variance
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.models.estimates import Working


class TwoWay(Estimator):
    def accumulate(self, rows: Rows, working: Working) -> list[GroupSums]:
        (first, second), scores = self.errors.clusters, self.scores(rows, working)
        return [GroupSums.of(rows.keys(columns), scores) for columns in (first, second, first + second)]

    def merge(self, pieces: Sequence[list[GroupSums]]) -> list[GroupSums]:
        return [GroupSums.merged(way) for way in zip(*pieces, strict=True)]

    def finish(self, sums: list[GroupSums]) -> Covariance:
        setting = self.setting
        count, fewest = min(zip((len(way.keys) for way in sums), self.errors.cluster_columns, strict=False))
        require_clusters(count, fewest, setting)
        first, second, both = (way.sums.T @ way.sums * cr1_factor(count, setting) for way in sums)
        meat = first + second - both
        if setting.absorbed:  # the intercept is then no coefficient, and must not sway the others
            meat[0, :] = meat[:, 0] = 0
            meat[0, 0] = setting.variance
        listed = slice(1 if setting.absorbed else 0, None)
        repaired = meat.copy()
        repaired[listed, listed] += _shortfall(meat[listed, listed], setting.r[listed, listed])
        method = Message(
            "notes.errors.two_way", columns=tuple(map(spaced, self.errors.columns)), df=count - 1
        )
        return Covariance(
            "two-way",
            method,
            (_Repaired(repaired, count - 1, meat, setting.variance),),
            count - 1,
            count,
            as_in_r=(Variance(repaired, count - 1),),
            fewest=fewest,
        )


def _shortfall(meat: np.ndarray, r: np.ndarray) -> np.ndarray:
    """What raises the negative eigenvalues of the coefficients' covariance to zero, as fixest does.

    The result depends on the coordinates, so this one step is taken in the coefficients' own.
    """
    sizes = np.linalg.eigvalsh(meat)
    if not len(sizes) or sizes[0] >= -1e-12 * sizes[-1]:
        return np.zeros_like(meat)
    covariance = linalg.solve_triangular(r, linalg.solve_triangular(r, meat).T)
    sizes, axes = np.linalg.eigh(covariance)
    root = r @ axes * np.sqrt(np.maximum(-sizes, 0))
    return root @ root.T


@dataclass(frozen=True)
class _Repaired(Variance):
    """The repair leaves next to nothing of a variance that was negative, so the pooled one is its floor."""

    before: np.ndarray
    pooled: float

    def of(self, directions: np.ndarray) -> np.ndarray:
        was_negative = np.einsum("ij,ij->i", directions @ self.before, directions) <= 0
        floor = was_negative * self.pooled * np.sum(directions**2, axis=1)
        return np.maximum(super().of(directions), floor)
