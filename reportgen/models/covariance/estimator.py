"""What every kind of standard error is given, and gives. All matrices are in Q's coordinates."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.models.estimates import Working

NORMAL = 10**9  # degrees of freedom at which t is z to every digit shown


@dataclass(frozen=True)
class Setting:
    plan: Plan
    n: int
    rank: int
    df_residual: int
    df: int  # of a t test on independent rows
    variance: float  # of a weighted miss, pooled over the rows
    mean_square: float  # the same as observed, even where a family fixes it
    r: np.ndarray  # of the QR: it takes the coefficients to Q's coordinates
    absorbed: dict[str, int]  # the levels of each absorbed column
    nested: tuple[str, ...]  # the absorbed columns whose every level lies within one cluster
    clusters: int  # how many, where there is one way to cluster and at most MOST_COUNTED; else 0


@dataclass(frozen=True)
class Variance:
    """One estimate of the coefficients' covariance."""

    meat: np.ndarray | float  # a number stands for that multiple of the identity
    df: float | Callable[[np.ndarray], np.ndarray]  # may differ from one direction to another

    def of(self, directions: np.ndarray) -> np.ndarray:
        return np.maximum(np.einsum("ij,ij->i", self.times(directions), directions), 0)

    def times(self, directions: np.ndarray) -> np.ndarray:
        return directions * self.meat if isinstance(self.meat, float) else directions @ self.meat

    def df_of(self, directions: np.ndarray) -> np.ndarray:
        if not callable(self.df):
            return np.full(len(directions), self.df)
        largest = np.abs(directions).max(axis=1, keepdims=True)
        return self.df(
            directions / np.where(largest > 0, largest, 1)
        )  # their fourth powers must not overflow


@dataclass(frozen=True)
class Covariance:
    kind: str
    method: str  # in words, for whoever checks the figures
    variances: tuple[Variance, ...]  # for each figure, whichever gives the widest range counts
    df: int  # as reported beside a joint test
    units: int = 0  # clusters, sampling units or periods
    # What R reports, where that takes an error of zero from a cluster that has a coefficient to itself.
    as_in_r: tuple[Variance, ...] | None = None
    fewest: str | None = None  # of two ways to cluster, the column whose clusters `units` counts


class Estimator(ABC):
    def __init__(self, setting: Setting) -> None:
        self.setting, self.errors = setting, setting.plan.errors

    def arranged(self, rows: Rows) -> Rows:
        """A part's rows in the order that makes `accumulate` quickest."""
        return rows

    @abstractmethod
    def accumulate(self, rows: Rows, working: Working) -> Any: ...

    def merge(self, pieces: Sequence[Any]) -> Any:
        return reduce(operator.add, pieces)

    @abstractmethod
    def finish(self, sums: Any) -> Covariance: ...

    def scores(self, rows: Rows, working: Working) -> np.ndarray:
        """Each row's pull on the coefficients, with all the rows that it stands for."""
        counts = self.setting.plan.weights.counts(rows)
        return working.basis * (working.residual if counts is None else working.residual * counts)[:, None]

    def counted(self, rows: Rows, values: np.ndarray) -> np.ndarray:
        """Rows whose squares and products then count as often as the row does."""
        counts = self.setting.plan.weights.counts(rows)
        return values if counts is None else values * np.sqrt(counts)[:, None]
