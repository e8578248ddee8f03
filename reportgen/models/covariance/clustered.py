"""Errors for rows that are linked within clusters: CR2 with Bell and McCaffrey's degrees of
freedom, or CR1.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.messages import Message, spaced
from reportgen.models.covariance.estimator import Covariance, Estimator, Setting, Variance
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.models.estimates import Working

MOST_COUNTED = 2_000  # clusters; with more, CR1 stands in for CR2
MOST_CELLS = 20_000_000  # clusters times coefficients squared
MOST_WORK = 3e9  # clusters times coefficients cubed
WHOLLY = 1 - 1e-7


class Clustered(Estimator):
    @property
    def has_products(self) -> bool:
        """Whether each cluster's own square of products is affordable, as CR2 needs."""
        cells = self.setting.clusters * self.setting.rank**2
        return 0 < cells <= MOST_CELLS and cells * self.setting.rank <= MOST_WORK

    def arranged(self, rows: Rows) -> Rows:
        return rows.take(np.argsort(rows.keys(self.errors.clusters[0]))) if self.has_products else rows

    def accumulate(self, rows: Rows, working: Working) -> GroupSums:
        keys = rows.keys(self.errors.clusters[0])
        found = GroupSums.of(keys, self.scores(rows, working))
        if not self.has_products:
            return found
        codes = pd.factorize(keys)[0]
        basis = self.counted(rows, working.basis)[np.argsort(codes, kind="stable")]
        products = [(own.T @ own).ravel() for own in np.split(basis, np.bincount(codes).cumsum()[:-1])]
        return found._replace(sums=np.hstack([found.sums, products[: len(found.keys)]]))

    def merge(self, pieces: Sequence[GroupSums]) -> GroupSums:
        return GroupSums.merged(pieces)

    def finish(self, sums: GroupSums) -> Covariance:
        setting, count = self.setting, len(sums.keys)
        require_clusters(count, self.errors.columns[0], setting)
        scores, products = np.hsplit(sums.in_order(), [setting.rank])
        kind, plain = "CR1", Variance(scores.T @ scores * cr1_factor(count, setting), count - 1)
        if not products.size:
            # With no products to show which clusters fit themselves, the pooled variance is the floor.
            floor = (Variance(setting.variance, count - 1),) if setting.clusters else ()
            return Covariance(
                kind, self._method(kind, count), (plain, *floor), count - 1, count, as_in_r=(plain,)
            )
        clusters = _Clusters.of(products.reshape(count, setting.rank, setting.rank))
        if self.errors.kind == "CR2":
            adjusted = clusters.adjusted(scores)
            kind, plain = "CR2", Variance(adjusted.T @ adjusted, clusters.degrees_of_freedom)
        padded = Variance(plain.meat + setting.variance * clusters.self_fitted(), plain.df)
        return Covariance(kind, self._method(kind, count), (padded,), count - 1, count, as_in_r=(plain,))

    def _method(self, kind: str, count: int) -> str:
        by = Message("notes.errors.copies") if self.errors.copies else spaced(self.errors.columns[0])
        return Message(f"notes.errors.{kind}", by=by, clusters=count, df=count - 1)


def require_clusters(count: int, column: str, setting: Setting) -> None:
    if count < 2:
        raise ReportgenError(
            f"{setting.plan.spec.origin.place('errors', 'cluster')}: "
            f"'{column}' has one value in the rows used, "
            "and clustered errors need at least two. Name another column, or use 'errors: robust'."
        )


def cr1_factor(count: int, setting: Setting) -> float:
    """As in fixest, effects that are absorbed within the clusters cost no degrees of freedom."""
    nested = sum(setting.absorbed[column] - 1 for column in setting.nested)
    return count / (count - 1) * (setting.n - 1) / (setting.df_residual + nested)


def stretch_for(shares: np.ndarray) -> np.ndarray:
    """What makes up for the way in which a fit shrinks each cluster's own misses."""
    return np.where(shares < WHOLLY, (1 - np.minimum(shares, WHOLLY)) ** -0.5, 0.0)


@dataclass(frozen=True)
class _Clusters:
    """Each cluster's share of the leverage along each of its own axes."""

    shares: np.ndarray
    axes: np.ndarray

    @classmethod
    def of(cls, products: np.ndarray) -> _Clusters:
        shares, axes = np.linalg.eigh(products)
        return cls(shares.clip(0, 1), axes)

    @property
    def stretch(self) -> np.ndarray:
        return stretch_for(self.shares)

    def adjusted(self, scores: np.ndarray) -> np.ndarray:
        along = np.einsum("gij,gi->gj", self.axes, scores) * self.stretch
        return np.einsum("gij,gj->gi", self.axes, along)

    def self_fitted(self) -> np.ndarray:
        """The directions that one cluster settles alone. It has no miss along them to show their error."""
        own = self.axes.transpose(0, 2, 1)[self.shares >= WHOLLY]
        return own.T @ own

    def degrees_of_freedom(self, directions: np.ndarray) -> np.ndarray:
        stretch, found = self.stretch, []
        for direction in directions:
            along = (direction @ self.axes) * stretch
            own = np.sum(along**2 * self.shares, axis=1)
            shared = (self.axes @ (along * self.shares)[:, :, None])[:, :, 0]
            lengths = np.sum(shared**2, axis=1)
            mean = own.sum() - lengths.sum()
            spread = own @ own - 2 * own @ lengths + np.sum((shared.T @ shared) ** 2)
            found.append(mean**2 / spread if mean > 1e-9 * (direction @ direction) else len(own) - 1)
        return np.maximum(found, 1.0)
