"""A model's coefficients and all that follows from them alone: predictions, and the working problem."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.data.roles import Weights
from reportgen.data.rows import Rows
from reportgen.design.absorb import AbsorbedLevels, at_levels
from reportgen.design.matrix import Design
from reportgen.families.family import Family
from reportgen.families.scales import Scale
from reportgen.formulas.terms import Formula
from reportgen.models.qr import Solution

LEVERAGE_ONE = 1 - 1e-9


@dataclass(frozen=True)
class Absorbed:
    levels: AbsorbedLevels
    in_columns: np.ndarray  # each level's part in each kept column
    effects: np.ndarray
    sizes: np.ndarray  # each level's total weight
    variation: float  # of the outcome about its mean, before absorbing


class Working(NamedTuple):
    """Some rows as weighted least squares sees them. For a generalised model, at its estimates."""

    outcome: np.ndarray
    linear: np.ndarray  # the linear predictor
    roots: np.ndarray  # of the weights, other than counts
    basis: np.ndarray  # the weighted design, orthonormal over all the rows of the fit
    residual: np.ndarray  # weighted
    leverage: np.ndarray

    @property
    def slack(self) -> np.ndarray:
        """One less the leverage. A row that fits itself has no miss to scale up, so dividing gives it 0."""
        return np.where(self.leverage > LEVERAGE_ONE, np.inf, 1 - self.leverage)


@dataclass(frozen=True)
class Estimates:
    design: Design
    family: Family  # with its theta as fitted
    weights: Weights
    n: int
    solution: Solution  # of the working problem
    unweighted: Solution  # the same with no working weights, in a system that a ladder's models share
    absorbed: Absorbed | None
    null_intercept: float  # of a generalised model with no predictors; NaN where not known

    @property
    def formula(self) -> Formula:
        return self.design.formula

    @property
    def scale(self) -> Scale:
        return self.formula.outcome_scale if self.family.least_squares else self.family.scale

    @property
    def kept(self) -> np.ndarray:
        """The positions in the design of the columns that have a coefficient."""
        return self.unweighted.kept

    @property
    def aliases(self) -> dict[int, np.ndarray]:
        return self.unweighted.aliases

    @property
    def coefficients(self) -> np.ndarray:
        return self.solution.coefficients

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def df_residual(self) -> int:
        return self.n - self.rank - (self.absorbed.levels.rank if self.absorbed else 0)

    @property
    def exact(self) -> bool:
        return self.solution.rss == 0

    @property
    def mean_square(self) -> float:
        """Of the weighted misses: the error variance, or Pearson's dispersion."""
        return self.solution.rss / self.df_residual

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The variables that kept at least one column."""
        kept = {variable for i in self.kept for variable in self.design.variables[i]}
        return tuple(variable for variable in self.formula.predictors if variable in kept)

    def gradient(self, rows: Rows, strict: bool = True) -> np.ndarray:
        """Of each row's linear predictor, in the coefficients: the kept columns of the design."""
        return self.design.matrix(rows, self.kept.tolist(), strict)

    def predict(self, rows: Rows, gradient: np.ndarray | None = None) -> np.ndarray:
        """The linear predictor. An absorbed level that is unseen or not given counts as the average one."""
        gradient = self.gradient(rows, strict=False) if gradient is None else gradient
        linear = gradient @ self.coefficients + offset_of(self.formula, rows)
        if self.absorbed:
            linear += at_levels(self.absorbed.effects, self.absorbed.levels.codes(rows))
        return linear

    def working(
        self, rows: Rows, gradient: np.ndarray | None = None, basis: np.ndarray | None = None
    ) -> Working:
        """`basis` is that of another model on these rows, for which `shares_basis` holds."""
        gradient = self.gradient(rows) if gradient is None else gradient
        outcome, linear = rows.values(self.formula.outcome), self.predict(rows, gradient)
        weights, residual = self.family.working(linear, outcome)
        if self.weights.column and self.weights.kind != "counts":
            weights = weights * rows[self.weights.column]
        leverage = np.zeros(len(rows))
        if self.absorbed:
            codes = self.absorbed.levels.codes(rows)
            gradient = gradient - at_levels(self.absorbed.in_columns, codes)
            # Exact for one absorbed column, and for a balanced panel.
            shares = (
                1 / self.absorbed.sizes[codes] - len(self.absorbed.levels.keys) / self.absorbed.sizes.sum()
            )
            leverage = weights * shares.sum(axis=1)
        roots = np.sqrt(weights)
        if basis is None:
            basis = self.solution.rotate(gradient)
            if self.weights.column or not self.family.least_squares:
                basis *= roots[:, None]
        leverage += np.einsum("ij,ij->i", basis, basis)
        return Working(outcome, linear, roots, basis, residual * roots * (not self.exact), leverage)

    def shares_basis(self, other: Estimates) -> bool:
        """Whether the two differ only in their outcomes, as a model and its other scale do."""
        return (
            self.family.least_squares
            and other.family.least_squares
            and self.design.columns == other.design.columns
            and self.formula.absorbed == other.formula.absorbed
            and np.array_equal(self.solution.r, other.solution.r)
        )

    def standardised(self, working: Working) -> np.ndarray:
        """R's rstandard, and 0 where a row has leverage 1."""
        return working.residual / np.sqrt(working.slack * (self.mean_square or 1))

    def estimable(self, matrix: np.ndarray) -> np.ndarray:
        """For rows of the whole design, and each column left out: whether the data shows that combination."""
        kept, found = matrix[:, self.kept], np.ones((len(matrix), len(self.aliases)), bool)
        for out, (column, mix) in zip(found.T, self.aliases.items(), strict=True):
            own = matrix[:, column]
            out[:] = np.abs(own - kept @ mix) <= 1e-6 * (np.abs(own) + np.abs(kept) @ np.abs(mix))
        return found


def offset_of(formula: Formula, rows: Rows) -> np.ndarray | float:
    return sum((rows.values(offset) for offset in formula.offsets), 0.0)
