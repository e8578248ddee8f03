"""A model on rows held in memory, with its misses: what checks, cures and charts work on."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reportgen.data.parts import InMemory, Part
from reportgen.data.plan import Plan
from reportgen.data.profile import count_levels
from reportgen.data.rows import Rows
from reportgen.design.absorb import Projection
from reportgen.design.coding import Coding, learn, ordered_levels
from reportgen.design.indicators import with_indicators
from reportgen.design.matrix import make_design
from reportgen.formulas.evaluation import blank
from reportgen.formulas.terms import Formula
from reportgen.models.estimates import Working, offset_of
from reportgen.models.glm import Iterate, fit_generalised
from reportgen.models.linear import System
from reportgen.models.model import FittedModel
from reportgen.models.residuals import summarise_residuals


@dataclass(frozen=True)
class SampleFit:
    """The model was fitted to these rows, or else to all the rows that they are a sample of."""

    model: FittedModel
    rows: Rows
    plan: Plan

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def formula(self) -> Formula:
        return self.model.formula

    @cached_property
    def weights(self) -> np.ndarray:
        return self.plan.weights.or_ones(self.rows)

    @cached_property
    def gradient(self) -> np.ndarray:
        return self.model.gradient(self.rows)

    @cached_property
    def working(self) -> Working:
        return self.model.working(self.rows, self.gradient)

    @cached_property
    def orthonormal(self) -> Working:
        """The working problem to which further columns can be added, for a model fitted to these rows.

        A generalised model's R is from the weights of its last step but one, so its basis is orthonormal
        only as far as the fit has settled. A column that repeats the model's would pass for a new one.
        """
        working = self.working
        if self.model.family.least_squares:
            return working
        basis = self.projection.without(working.basis) if self.projection else working.basis
        sizes, axes = np.linalg.eigh(basis.T @ basis)
        basis = basis @ (axes / np.sqrt(sizes) @ axes.T)  # the nearest such basis, so directions still hold
        return working._replace(basis=basis, residual=working.residual - basis @ (working.residual @ basis))

    @property
    def outcome(self) -> np.ndarray:
        """Left of the '~'."""
        return self.working.outcome

    @property
    def fitted(self) -> np.ndarray:
        """On the model's scale."""
        return self.working.linear

    @cached_property
    def actual(self) -> np.ndarray:
        """In the outcome's own units."""
        return self.rows.values(self.formula.level)

    @cached_property
    def expected(self) -> np.ndarray:
        return self.model.expected(self.fitted)

    @cached_property
    def misses(self) -> np.ndarray:
        """On the model's scale.

        A precise row's miss counts for more; a survey's weight says nothing of that.
        """
        plain = self.working.residual / self.working.roots
        return (
            plain * np.sqrt(self.weights / self.weights.mean()) if self.plan.weights.are_precisions else plain
        )

    @cached_property
    def standardised(self) -> np.ndarray:
        """As the model gives them, but without a survey's weights."""
        scaled = self.model.standardised(self.working)
        return (
            scaled * np.sqrt(self.weights.mean() / self.weights)
            if self.plan.weights.kind == "survey"
            else scaled
        )

    @cached_property
    def projection(self) -> Projection | None:
        """What takes the absorbed effects out of further columns."""
        if not (absorbed := self.model.absorbed):
            return None
        return Projection(absorbed.levels, absorbed.levels.codes(self.rows), self.working.roots**2)

    def influence(self, gradient: np.ndarray) -> np.ndarray:
        """Each row's pull on a combination of the coefficients."""
        return self.working.basis @ self.model.direction(gradient) * self.working.residual

    def average(self, values: np.ndarray) -> np.ndarray:
        """Over all the rows. From a sample, calibrated so that it is exact for the design's own columns."""
        return self._averaging @ values

    def unexplained(self, values: np.ndarray) -> np.ndarray:
        """The part of each row's value that leaves a sampling error in `average`."""
        if self._calibration is None:
            return values - self.average(values)
        basis, inverse = self._calibration
        return values - basis @ (inverse @ ((values * self.weights) @ basis))

    @cached_property
    def _averaging(self) -> np.ndarray:
        if self._calibration is None:
            return self.weights / self.weights.sum()
        basis, inverse = self._calibration
        return self.weights * (basis @ inverse[0]) / math.sqrt(self.model.unweighted.mass)

    @cached_property
    def _calibration(self) -> tuple[np.ndarray, np.ndarray] | None:
        if len(self) == self.model.n or self.model.absorbed or not self.formula.has_intercept:
            return None
        basis = self.model.unweighted.rotate(self.gradient)
        return basis, np.linalg.pinv((basis.T * self.weights) @ basis, rtol=1e-10, hermitian=True)

    def fitted_from(self, train: np.ndarray) -> np.ndarray:
        """Every row's linear predictor from the training rows alone.

        For a GLM, one Newton step from this fit.
        """
        if self.model.absorbed or not self._design_is_fixed():
            return refit(self.formula, self.rows.where(train), self.plan).model.predict(self.rows)
        # The design is the same in every fold, so the one factorisation serves: take the
        # other rows out of it.
        _, linear, roots, basis, residual, _ = self.working
        offset = offset_of(self.formula, self.rows)
        target = linear + residual / roots - offset
        centre = np.average(target, weights=roots**2 * train) if self.formula.has_intercept else 0.0
        others = basis[~train]
        # The trace of ridge gives no coefficient to a level that only the other rows have, which are then
        # predicted at the mean.
        products = np.eye(self.model.rank) * (1 + 1e-10) - others.T @ others
        along = ((target - centre) * roots * train) @ basis
        return offset + centre + basis @ np.linalg.solve(products, along) / roots

    def _design_is_fixed(self) -> bool:
        """Knots move with the rows.

        A centre or scale cannot change the fit as a main effect beside an intercept.
        """
        learnt, formula = self.model.design.coding.learnt, self.formula
        touched = [term for term in formula.terms if any(part in learnt for f in term for part in f.walk())]
        harmless = (len(term) == 1 and term[0] in learnt and not term[0].calls("bs") for term in touched)
        return not touched or (formula.has_intercept and all(harmless))


def refit(formula: Formula, rows: Rows, plan: Plan) -> SampleFit:
    """Fit a formula on these rows. A blank in a predictor gets an indicator, so that no row is lost."""
    parts = InMemory(Part(rows))
    gaps = [column for column in formula.predictors if blank(rows[column]).any()]
    gaps = [c for c in gaps if any(blank(rows.evaluator().column(f)).any() for f in formula.factors_of(c))]
    formula = with_indicators(formula, gaps, plan)
    counted = count_levels(formula.factors, rows, plan, None)
    levels = {factor: ordered_levels(factor, found, plan, strict=False) for factor, found in counted.items()}
    system = System(
        (make_design(formula, Coding(levels, learn(formula.factors, parts, plan))),), plan.weights
    )
    [estimates] = system.estimates(system.reduce(rows), len(rows))
    if not estimates.family.least_squares:
        [estimates] = fit_generalised([Iterate(estimates)], parts, exactly=False)
    whole = not np.any(rows.values(formula.outcome) % 1)
    model = FittedModel.of(estimates, lambda: summarise_residuals([estimates], plan, parts, counts=whole)[0])
    return SampleFit(model, rows, plan)
