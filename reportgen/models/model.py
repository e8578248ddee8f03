"""A fitted model: its estimates, and the inference that its errors allow. Every family gives one of these.

Its methods take combinations of the coefficients. Q's coordinates, in which the work is done, stay in here.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import special
from statsmodels.stats.contrast import ContrastResults

from reportgen.models.covariance.estimator import NORMAL, Variance
from reportgen.models.estimates import Estimates
from reportgen.models.residuals import ResidualSummary

_NOISE = 1e-12  # of the pooled variance


class Inference(NamedTuple):
    std_error: np.ndarray
    df: np.ndarray
    t: np.ndarray
    p_value: np.ndarray
    low: np.ndarray
    high: np.ndarray


class JointTest(NamedTuple):
    f: float
    df: int
    p_value: float
    df_denominator: float = math.nan

    @property
    def both_df(self) -> tuple[float, ...]:
        """Those that give its p-value; the second is left out where it is infinite."""
        return (self.df, round(self.df_denominator, 1)) if self.df_denominator < NORMAL / 2 else (self.df,)


def critical_value(confidence: float, df: float) -> float:
    return float(special.stdtrit(df, (1 + confidence) / 2))


def t_test(estimates: np.ndarray, errors: np.ndarray, df: np.ndarray, confidence: float) -> Inference:
    t = np.divide(estimates, errors, out=np.full(len(errors), np.nan), where=errors > 0)
    tested = ContrastResults(t=t, sd=errors, effect=estimates, df_denom=df)
    return Inference(errors, df, t, np.atleast_1d(tested.pvalue), *tested.conf_int(1 - confidence).T)


@dataclass(frozen=True)
class FittedModel(Estimates):
    summarise: Callable[[], ResidualSummary]  # called on first need: most refits never have their errors read

    @classmethod
    def of(cls, estimates: Estimates, summarise: Callable[[], ResidualSummary]) -> FittedModel:
        return cls(**_estimates_fields(estimates), summarise=summarise)

    @property
    def estimates(self) -> Estimates:
        """The part that can be sent to a worker."""
        return Estimates(**_estimates_fields(self))

    @cached_property
    def residuals(self) -> ResidualSummary:
        return self.summarise()

    @property
    def smearing(self) -> float:
        return self.residuals.totals.smearing / self.residuals.totals.weight

    @property
    def mean_weight(self) -> float:
        return self.residuals.totals.weight / self.n

    @property
    def classical(self) -> Variance:
        return Variance(
            self.residuals.dispersion, NORMAL if self.residuals.dispersion == 1 else self.df_residual
        )

    @property
    def test_df(self) -> tuple[int, ...]:
        """The denominator's degrees of freedom to report; none for a z test."""
        df = self.residuals.covariance.df
        return () if df == NORMAL else (df,)

    def expected(self, linear: np.ndarray) -> np.ndarray:
        """The average outcome, in its own units."""
        return self.scale.mean(linear, self.smearing)

    def errors(self, gradients: np.ndarray, *, as_in_r: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The standard error and the degrees of freedom of each row's combination of the coefficients."""
        directions, covariance = self.solution.rotate(gradients), self.residuals.covariance
        variances = (as_in_r and covariance.as_in_r) or covariance.variances
        pooled = self.classical.of(directions)
        squares = np.array([variance.of(directions) for variance in variances])
        # Clustering leaves only rounding noise for a cluster's own dummy; the pooled variance then serves.
        errors = np.sqrt(np.where(squares < _NOISE * pooled, pooled, squares))
        dfs = np.array([variance.df_of(directions) for variance in variances])
        widest = np.argmax(errors * special.stdtrit(dfs, 0.975), axis=0), np.arange(len(directions))
        return errors[widest], dfs[widest]

    def classical_errors(self, gradients: np.ndarray) -> np.ndarray:
        return np.sqrt(self.classical.of(self.solution.rotate(gradients)))

    def root_covariance(self, *, classical: bool) -> np.ndarray:
        """A matrix whose product with its own transpose is the coefficients' covariance."""
        meat = (self.classical if classical else self.residuals.covariance.variances[0]).meat
        inverse = self.solution.rotate(np.eye(self.rank))
        if isinstance(meat, float):
            return inverse * math.sqrt(meat)
        sizes, axes = np.linalg.eigh(meat)
        return inverse @ (axes * np.sqrt(np.maximum(sizes, 0)) @ axes.T)

    def wald(self, constraints: np.ndarray, *, classical: bool = False) -> JointTest:
        """The test that these combinations of the coefficients are all zero."""
        return self._test_along(np.linalg.qr(self.solution.rotate(constraints).T)[0].T, classical)

    def test_columns(self, columns: list[int], *, classical: bool = False) -> JointTest:
        """That the coefficients of these design columns are all zero."""
        chosen, identity = np.isin(self.kept, columns), np.eye(self.rank)
        if np.all(np.diff(chosen.astype(int)) >= 0):  # the last columns, which Q's own last axes stand for
            return self._test_along(identity[chosen], classical)
        return self.wald(identity[chosen], classical=classical)

    def _test_along(self, directions: np.ndarray, classical: bool) -> JointTest:
        """`directions` are orthonormal.

        Of several variances, the one that gives the weakest evidence counts.
        """
        if self.exact or not len(directions):
            return JointTest(math.nan, len(directions), math.nan)
        variances = (self.classical,) if classical else self.residuals.covariance.variances
        tests = list(filter(None, (self._test_with(variance, directions) for variance in variances)))
        return max(
            tests, key=lambda t: (t.p_value, -t.f), default=JointTest(math.nan, len(directions), math.nan)
        )

    def _test_with(self, variance: Variance, directions: np.ndarray) -> JointTest | None:
        count, along = len(directions), directions @ self.solution.rotated
        if isinstance(variance.meat, float):
            f = float(along @ along) / variance.meat / count
        else:
            sizes, axes = np.linalg.eigh(variance.times(directions) @ directions.T)
            if sizes[0] <= _NOISE * max(sizes[-1], self.residuals.dispersion):  # as with too few clusters
                return None
            f, directions = float(np.sum((along @ axes) ** 2 / sizes)) / count, axes.T @ directions
        df = float(1 / np.mean(1 / variance.df_of(directions)))
        if callable(variance.df):  # Hotelling's form, since a variance from few clusters is itself uncertain
            f, df = f * (df - count + 1) / df, df - count + 1
        return (
            JointTest(f, count, float(ContrastResults(F=f, df_num=count, df_denom=df).pvalue), df)
            if df > 0
            else None
        )

    def direction(self, gradient: np.ndarray) -> np.ndarray:
        """A combination of the coefficients, as a mix of the working problem's orthonormal columns."""
        return self.solution.rotate(gradient[None, :])[0]

    def shift_without(self, basis: np.ndarray, residual: np.ndarray) -> np.ndarray:
        """How the coefficients move without these rows of the working problem; for least squares, exactly."""
        left = np.linalg.pinv(np.eye(self.rank) - basis.T @ basis, rtol=1e-9, hermitian=True)
        return -self.solution.rotate(np.eye(self.rank)) @ (left @ (residual @ basis))


def _estimates_fields(estimates: Estimates) -> dict:
    return {field.name: getattr(estimates, field.name) for field in fields(Estimates)}
