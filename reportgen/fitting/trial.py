"""A model on rows held in memory, with its residuals: what checks, cures and charts work on."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from reportgen.fitting.coding import Coding, count_levels, learn, ordered_levels
from reportgen.fitting.design import make_design
from reportgen.fitting.estimate import Estimate
from reportgen.fitting.estimation import System, estimate_all
from reportgen.fitting.fit import with_indicators
from reportgen.fitting.plan import Plan
from reportgen.fitting.residuals import LEVERAGE_ONE
from reportgen.fitting.rows import Rows
from reportgen.fitting.selection import InMemory, Part
from reportgen.formulas.evaluation import blank
from reportgen.formulas.terms import Formula


@dataclass(frozen=True)
class Trial:
    model: Estimate
    rows: Rows
    plan: Plan

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def formula(self) -> Formula:
        return self.model.formula

    @cached_property
    def weights(self) -> np.ndarray:
        column = self.plan.roles.get("weights")
        return self.rows[column] if column else np.ones(len(self))

    @cached_property
    def outcome(self) -> np.ndarray:
        """On the model's scale."""
        return self.rows.values(self.formula.outcome)

    @cached_property
    def actual(self) -> np.ndarray:
        """In the outcome's own units."""
        return self.rows.values(self.formula.level) if self.formula.log_base else self.outcome

    @cached_property
    def rotated(self) -> np.ndarray:
        return self.model.solution.rotate(self.model.matrix(self.rows))

    @cached_property
    def basis(self) -> np.ndarray:
        """The weighted design, orthonormal if the model was fitted on these very rows."""
        return self.rotated * np.sqrt(self.weights)[:, None] if "weights" in self.plan.roles else self.rotated

    @cached_property
    def fitted(self) -> np.ndarray:
        return self.rotated @ self.model.solution.rotated

    @cached_property
    def expected(self) -> np.ndarray:
        return self.model.expected(self.fitted)

    @cached_property
    def residual(self) -> np.ndarray:
        """On the model's scale, and as for a row of average weight."""
        misses = (self.outcome - self.fitted) * (not self.model.exact)
        return misses * np.sqrt(self.weights / self.model.mean_weight)

    @cached_property
    def averaging(self) -> np.ndarray | None:
        """For a sample: row weights under which every design column has its mean over all the rows."""
        if len(self) == self.model.n or "weights" in self.plan.roles or not self.formula.has_intercept:
            return None
        return self.rotated @ self.inverse_gram[0] / math.sqrt(self.model.n)

    @cached_property
    def inverse_gram(self) -> np.ndarray:
        return np.linalg.pinv(self.rotated.T @ self.rotated, rtol=1e-10, hermitian=True)

    @cached_property
    def leverage(self) -> np.ndarray:
        return np.einsum("ij,ij->i", self.basis, self.basis)

    @cached_property
    def standardised(self) -> np.ndarray:
        """R's rstandard, and 0 where a row has leverage 1."""
        slack = np.where(self.leverage > LEVERAGE_ONE, np.inf, 1 - self.leverage)
        return self.residual * np.sqrt(self.model.mean_weight / slack) / (self.model.sigma or 1)


def refit(formula: Formula, rows: Rows, plan: Plan) -> Trial:
    """Fit a formula on these rows. A blank in a predictor gets an indicator, so that no row is lost."""
    parts = InMemory(Part(rows))
    gaps = [column for column in formula.predictors if blank(rows[column]).any()]
    gaps = [c for c in gaps if any(blank(rows.evaluator().column(f)).any() for f in formula.factors_of(c))]
    formula = with_indicators(formula, gaps, plan)
    counted = count_levels(formula.factors, rows, plan)
    levels = {factor: ordered_levels(factor, found, plan, strict=False) for factor, found in counted.items()}
    design = make_design(formula, Coding(levels, learn(formula.factors, parts, plan)))
    # Only the spec's own models name their rows.
    system = System((design,), replace(plan, roles={r: c for r, c in plan.roles.items() if r != "id"}))
    return Trial(estimate_all(system, system.shrink(parts.part), parts, len(rows))[0], rows, plan)
