"""A fit with the structure found so far taken out, and tests of what more a block would explain."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from reportgen.analysis.additions import Addition, addition, dummies
from reportgen.design.absorb import Projection

ALONE = 1 - 1e-6  # the leverage of a row that has a coefficient to itself


@dataclass(frozen=True)
class Remainder:
    """All of it is weighted."""

    basis: np.ndarray
    residual: np.ndarray
    leverage: np.ndarray
    clusters: np.ndarray | None  # codes of rows whose errors go together
    far: np.ndarray  # the rows that are remote in a predictor
    projection: Projection | None  # takes out absorbed effects
    emphasis: float  # what a share of the squared error is multiplied by before it is judged

    @property
    def df(self) -> int:
        absorbed = self.projection.levels.rank if self.projection else 0
        return self.basis.shape[0] - self.basis.shape[1] - absorbed

    @cached_property
    def total(self) -> float:
        return float(self.residual @ self.residual)

    @cached_property
    def free(self) -> np.ndarray:
        """The rows that can miss."""
        return self.leverage < ALONE

    def scaled(self) -> np.ndarray:
        """Residuals with equal variance, if the errors have."""
        return self.residual / np.sqrt(1 - np.minimum(self.leverage, ALONE))

    def adding(self, block: Any) -> Step:
        return Step(self, addition(block, self.basis, self.residual, self.projection))

    @cached_property
    def nearby(self) -> Remainder:
        """With the remote rows set aside, each by a column of its own."""
        own = np.zeros((len(self.residual), len(self.far)), order="F")
        own[self.far, np.arange(len(self.far))] = 1
        return self.adding(own).after if len(self.far) else self


@dataclass(frozen=True)
class Step:
    """One block, added to a remainder."""

    before: Remainder
    added: Addition

    @property
    def df(self) -> int:
        return self.before.df - self.added.df

    @cached_property
    def left(self) -> float:
        return max(1 - self.added.gain / (self.before.total or 1), 1e-15)

    @property
    def share(self) -> float:
        """Of the squared error, beyond what as many columns of noise would explain."""
        return (
            min((1 - self.left * self.before.df / self.df) * self.before.emphasis, 1.0)
            if self.df > 0
            else 0.0
        )

    @property
    def merit(self) -> float:
        """The fall in BIC."""
        return -self.before.df * math.log(self.left) - self.added.df * math.log(max(self.before.df, 8))

    @cached_property
    def new(self) -> np.ndarray:
        return self.added.new_basis(self.before.basis)

    @cached_property
    def explained(self) -> np.ndarray:
        return self.new @ self.added.along

    @cached_property
    def after(self) -> Remainder:
        before = self.before
        leverage = before.leverage + np.einsum("ij,ij->i", self.new, self.new)
        basis = np.vstack([before.basis.T, self.new.T]).T
        return replace(before, basis=basis, residual=before.residual - self.explained, leverage=leverage)

    @property
    def classical_p(self) -> float:
        if not self.added.df or self.df < 1:
            return 1.0
        return float(special.fdtrc(self.added.df, self.df, (1 / self.left - 1) * self.df / self.added.df))

    @cached_property
    def p_value_by_row(self) -> float:
        """The larger of the classical and the HC3 p-value. A refit for every candidate would be too slow."""
        if self.classical_p == 1 or self.left < 1e-12:
            return self.classical_p
        after, along = self.after, self.added.along
        misses = after.residual / (1 - np.minimum(after.leverage, ALONE))
        # A row with a coefficient to itself has no miss to go by, and must not count as certain.
        spread = np.where(after.free, misses**2, after.total / self.df + self.before.residual**2)
        sizes, axes = np.linalg.eigh((self.new.T * spread) @ self.new)
        wald = np.sum((along @ axes) ** 2 / np.maximum(sizes, 1e-14 * self.before.total))
        return max(self.classical_p, float(special.fdtrc(len(along), self.df, wald / len(along))))

    @cached_property
    def p_value(self) -> float:
        """The largest of those and the clustered one."""
        if self.before.clusters is None or self.classical_p == 1 or self.left < 1e-12:
            return self.p_value_by_row
        clusters = self.before.clusters
        misses = _cluster_misses(self.after, clusters)
        return max(self.p_value_by_row, clustered_p(self.new, self.added.along, misses, clusters))


def _cluster_misses(rest: Remainder, clusters: np.ndarray) -> np.ndarray:
    """Each cluster's mean miss is scaled up by its leverage, as HC3 does for a row."""
    counts = np.bincount(clusters)
    sums = dummies(clusters, np.ones(len(clusters))).T @ rest.basis
    leverage = np.minimum(np.einsum("ij,ij->i", sums, sums) / counts, 0.95)
    return (
        rest.residual + (np.bincount(clusters, rest.residual) / counts * leverage / (1 - leverage))[clusters]
    )


def clustered_p(columns: np.ndarray, along: np.ndarray, misses: np.ndarray, clusters: np.ndarray) -> float:
    """Rao and Scott's test for orthonormal columns. Wald's rejects too often with few clusters."""
    scores = dummies(clusters, misses).T @ columns
    covariance = scores.T @ scores
    if not (variance := np.trace(covariance)) or len(scores) < 2:
        return 1.0
    df = variance**2 / np.sum(covariance**2)
    return float(special.fdtrc(df, len(scores) - 1, along @ along / variance))
