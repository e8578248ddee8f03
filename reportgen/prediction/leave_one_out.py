"""Each fitted row's prediction and range from a fit that leaves that row out, with no refit.

Without row i the coefficients move by -(X'X)⁻¹xᵢeᵢ/(1 - hᵢ). That is exact for least squares. For the other
families it is one Newton step from the full fit, as in R's `influence`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from reportgen.analysis.study import Study
from reportgen.data.rows import Rows, over_blocks
from reportgen.models.estimates import LEVERAGE_ONE, Estimates, Working
from reportgen.models.linear import columns_read
from reportgen.models.model import critical_value
from reportgen.prediction.absorbed_levels import LevelParts, level_parts
from reportgen.prediction.predictor import bounds, range_of
from reportgen.prediction.spread import LocalSpread
from reportgen.results import Predictor


@dataclass(frozen=True, kw_only=True)
class LeaveOneOut:
    """It holds no rows, unless effects are absorbed, and so can be sent to a worker."""

    model: Estimates
    predictor: Predictor
    setting: Mapping[str, float | str]  # values at which to predict, in place of each row's own
    weight: float  # of all the rows
    dispersion: float
    floor: float
    is_chance: bool
    levels_of: Callable[[Rows], LevelParts] | None

    @classmethod
    def of(cls, study: Study, predictor: Predictor, setting: Mapping[str, float | str]) -> LeaveOneOut:
        model = study.model
        if any(predictor.spread):
            predictor = replace(predictor, critical=critical_value(study.confidence, model.df_residual - 1))
        return cls(
            model=model.estimates,
            predictor=predictor,
            setting=setting,
            weight=model.residuals.totals.weight,
            dispersion=model.residuals.dispersion,
            floor=bounds(study)[0],
            is_chance=study.variables.outcome.kind == "share",
            levels_of=partial(level_parts, study) if model.absorbed else None,
        )

    def figures(self, rows: Rows) -> np.ndarray:
        """The prediction, its low and its high, as three rows. They are NaN where no other row can tell."""
        rows = rows.only(columns_read([self.model.design], self.model.weights))
        if self.levels_of:  # the levels' leverage takes one factorisation, however many rows ask
            return self._figures(rows)
        return np.hstack(list(over_blocks(rows, self.model.rank, self._figures)))

    def _figures(self, rows: Rows) -> np.ndarray:
        model, predictor = self.model, self.predictor
        working, cases = model.working(rows), rows.setting(self.setting)
        matrix = model.design.matrix(cases)
        gradient = matrix[:, model.kept]
        linear = model.predict(cases, gradient)
        of_levels = np.zeros(len(rows))  # the absorbed levels' leverage, for a weight of one
        if self.levels_of:
            levels = self.levels_of(rows)
            gradient = gradient - levels.centres
            of_levels = levels.errors**2 / (model.mean_square or 1)
        leverage = np.sum(working.basis**2, axis=1) + working.roots**2 * of_levels
        slack = np.where(leverage < LEVERAGE_ONE, 1 - leverage, np.nan)
        slack[~model.estimable(matrix).all(axis=1)] = np.nan

        # How far the case's prediction follows the row's own weighted miss.
        follows = np.sum(model.solution.rotate(gradient) * working.basis, axis=1) + working.roots * of_levels
        linear = linear - follows * working.residual / slack
        root = np.array(predictor.root_covariance[: model.rank])
        variance = np.sum((gradient @ root) ** 2, axis=1) + model.mean_square * of_levels
        variance += self.dispersion * follows**2 / slack

        local = LocalSpread(
            predictor.spread_along, predictor.spread_at, predictor.spread, predictor.smearings
        )
        spread = local.at(local.ratios, cases, linear)
        if model.weights.kind == "precision":
            spread = spread * np.sqrt(self.weight / model.n) / working.roots
        narrowing = self._narrowing(working, slack)
        low, high = range_of(
            model.scale, self.floor, predictor, linear, spread * narrowing, np.sqrt(variance) * narrowing
        )
        smearing = local.at(local.smearings, cases, linear) if local.smearings else self._smearing(working)
        figures = np.array([model.scale.mean(linear, smearing), low, high])
        return np.clip(figures, 0, 1) if self.is_chance else figures

    def _narrowing(self, working: Working, slack: np.ndarray) -> np.ndarray | float:
        """The standard deviation of the misses without each row, over that with it."""
        model = self.model
        if model.exact or not model.family.least_squares:
            return 1.0
        if model.df_residual < 2:
            return np.nan
        left = np.maximum(model.solution.rss - working.residual**2 / slack, 0)
        return np.sqrt(left / (model.df_residual - 1) / model.mean_square)

    def _smearing(self, working: Working) -> np.ndarray | float:
        """Without each row's own miss. The others then average zero again, which moves them all alike."""
        scale, smearing = self.model.scale, self.predictor.smearing
        if not self.model.formula.transform:
            return smearing
        weights, misses = working.roots**2, working.residual / working.roots
        others = self.weight - weights
        smearings = (self.weight * smearing - weights * scale.smear(misses)) / others
        if np.isnan(scale.base):
            return smearings
        return smearings * scale.smear(weights * misses / others)
