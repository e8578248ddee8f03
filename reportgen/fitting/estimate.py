"""One fitted model: its p×p summaries, and the inference that follows from them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special

from reportgen.fitting.design import Design
from reportgen.fitting.least_squares import Solution
from reportgen.fitting.residuals import InfluentialRow
from reportgen.fitting.rows import Rows
from reportgen.formulas.terms import Formula


class JointTest(NamedTuple):
    f: float
    df: int
    p_value: float


@dataclass(frozen=True)
class Estimate:
    design: Design
    solution: Solution
    n: int
    variation: float  # the outcome's sum of squares about its mean
    meat: np.ndarray | None  # the chosen covariance in Q's coordinates; None if classical
    df: int
    at_least_classical: bool  # `errors: robust`
    smearing: float  # Duan's factor under a log
    mean_weight: float
    influential: tuple[InfluentialRow, ...]

    @property
    def formula(self) -> Formula:
        return self.design.formula

    @property
    def rank(self) -> int:
        return len(self.solution.kept)

    @property
    def df_residual(self) -> int:
        return self.n - self.rank

    @property
    def sigma(self) -> float:
        return math.sqrt(self.solution.rss / self.df_residual)

    @property
    def exact(self) -> bool:
        return self.solution.rss == 0

    @property
    def r2_centred(self) -> float:
        return 1 - self.solution.rss / self.variation

    @property
    def r2(self) -> float:
        """As R gives it: about zero, not the mean, where there is no intercept."""
        if self.formula.has_intercept:
            return max(self.r2_centred, 0.0)
        explained = float(self.solution.rotated @ self.solution.rotated)
        return explained / (explained + self.solution.rss)

    @property
    def adj_r2(self) -> float:
        return 1 - (1 - self.r2) * (self.n - self.formula.has_intercept) / self.df_residual

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The variables that kept at least one column."""
        kept = {variable for i in self.solution.kept for variable in self.design.variables[i]}
        return tuple(variable for variable in self.formula.predictors if variable in kept)

    def matrix(self, rows: Rows, strict: bool = True) -> np.ndarray:
        return self.design.matrix(rows, self.solution.kept.tolist(), strict)

    def expected(self, fitted: np.ndarray) -> np.ndarray:
        """Fitted values in the outcome's own units."""
        return self.smearing * self.unlog(fitted)

    def unlog(self, values: np.ndarray) -> np.ndarray:
        base = self.formula.log_base
        return np.exp(np.minimum(values * math.log(base), 300)) if base else values

    def errors_of(self, rotated: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The chosen and the classical standard error of each row's combination of the coefficients."""
        classical = self.sigma * np.linalg.norm(rotated, axis=1)
        if self.meat is None:
            return classical, classical
        chosen = np.sqrt(np.maximum(np.einsum("ij,ij->i", rotated @ self.meat, rotated), 0))
        # Clustering leaves only rounding noise for a cluster's own dummy; the pooled variance then serves.
        chosen = np.where(chosen < 1e-6 * classical, classical, chosen)
        return np.maximum(chosen, classical) if self.at_least_classical else chosen, classical

    def critical(self, confidence: float, df: int | None = None) -> float:
        return float(special.stdtrit(df or self.df, (1 + confidence) / 2))

    def p_value(self, estimate: float, error: float) -> float:
        return float(2 * special.stdtr(self.df, -abs(estimate / error))) if error > 0 else math.nan

    def joint_test(self, directions: np.ndarray, classical: bool = False) -> JointTest:
        """Wald's F that the fit has no part along these orthonormal rows, in Q's coordinates."""
        count, along = len(directions), directions @ self.solution.rotated
        if self.exact or not count:
            return JointTest(math.nan, count, math.nan)
        plain = float(along @ along) / count / self.sigma**2
        if classical or self.meat is None:
            return JointTest(plain, count, float(special.fdtrc(count, self.df_residual, plain)))
        sizes, axes = np.linalg.eigh(directions @ self.meat @ directions.T)
        if sizes[0] > 1e-12 * sizes[-1]:
            f = float(np.sum((axes.T @ along) ** 2 / sizes)) / count
        else:  # as with more coefficients than clusters
            f = plain if self.at_least_classical else math.nan
        f = min(f, plain) if self.at_least_classical else f
        return JointTest(f, count, float(special.fdtrc(count, self.df, f)))

    def test_columns(self, columns: list[int], classical: bool = False) -> JointTest:
        """That the coefficients of these design columns are all zero."""
        rows = np.eye(self.rank)[np.isin(self.solution.kept, columns)]
        return self.joint_test(np.linalg.qr(self.solution.rotate(rows).T)[0].T, classical)
