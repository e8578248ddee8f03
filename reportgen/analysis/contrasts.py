"""The one way in which an effect is computed: the average difference between two predictions."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.fitting.levels import BLANK
from reportgen.fitting.rows import Rows
from reportgen.fitting.trial import Trial
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.nodes import Node, name
from reportgen.results import Change, Effect, Range


@dataclass(frozen=True)
class Contrast:
    change: Change
    weights: np.ndarray  # on the model's kept coefficients
    base: float  # the expected outcome before the change
    sampling_error: float = 0.0  # from averaging over a sample of the rows


def level_factor(trial: Trial, variable: str) -> Node | None:
    """The factor whose levels stand for the variable, if it enters as a category and in no other way."""
    model = trial.model
    factors = model.formula.factors_of(variable)
    if len(factors) != 1 or factors[0] not in model.design.coding.levels or len(factors[0].names()) > 1:
        return None
    # A category that is only compared, as in I(zone == "south"), has its own levels to speak of.
    return factors[0] if is_plain(factors[0]) or not is_category(trial.rows[variable]) else None


def is_plain(factor: Node) -> bool:
    return (factor.args[0] if factor.calls("C") else factor).kind == "name"


def value_for(level: str, trial: Trial, variable: str) -> float | str:
    """A value of the variable that has this level: 6 for C(cyl), some 150 for I(hp > 100)."""
    factor, values = level_factor(trial, variable), trial.rows[variable]
    if factor is None or is_plain(factor):
        return level if is_category(values) else math.nan if level == BLANK else float(level)
    coding = trial.model.design.coding
    found = np.flatnonzero(coding.values(factor, trial.rows) == coding.levels[factor].index(level))
    return values[found[0]] if len(found) else math.nan


class Contraster:
    """Contrasts in one variable, averaged over a trial's rows or over some rows like them."""

    def __init__(self, trial: Trial, variable: str, rows: Rows | None = None) -> None:
        self.trial, self.model, self.variable = trial, trial.model, variable
        design, solution = self.model.design, self.model.solution
        self.columns = design.columns_of(variable)
        self.rows = (trial.rows if rows is None else rows).only([variable, *design.partners(variable)])
        self.fitted = trial.fitted if rows is None else self.model.matrix(rows, False) @ solution.coefficients
        self.kept = np.isin(self.columns, solution.kept)
        self.positions = np.searchsorted(solution.kept, np.array(self.columns, int)[self.kept])
        # A variable that was left out whole is simply not in the model.
        self.aliases = {
            column: mix[self.positions]
            for column, mix in solution.aliases.items()
            if set(design.variables[column]) <= set(self.model.predictors)
        }
        self.alone = len(self.rows.columns) == 1
        self.whole = rows is None
        self.bases: dict[Any, float] = {}

    def contrast(self, change: Change) -> Contrast | None:
        """None where the data cannot tell, as for a level that only ever comes with one other."""
        if change.kind in ("level", "blank"):
            if (ends := self._ends(change)) is None:
                return None
            base, difference = self._base(ends[0]), self._at(ends[1]) - self._at(ends[0])
        else:
            known = np.flatnonzero(~blank(self.rows[self.variable]))
            base = float(np.mean(self.model.expected(self.fitted[known]))) if len(known) else math.nan
            straight = self.alone and self.model.formula.factors_of(self.variable) == [name(self.variable)]
            rows = self.rows.take(known[: 1 if straight else None])
            start = rows[self.variable] * (not straight)  # from zero, so that no digit is lost
            end = start + change.size if change.kind == "step" else start * (1 + change.size / 100)
            difference = self._matrix(rows, end) - self._matrix(rows, start)
        usable = np.isfinite(difference).all(axis=1) & self._estimable(difference)
        if not usable.any():
            return None
        difference = (difference if usable.all() else difference[usable])[:, self.kept]
        weights, error = np.zeros(self.model.rank), 0.0
        weights[self.positions] = difference.mean(axis=0)
        if len(difference) > 1 and len(self.trial) < self.model.n:
            weights[self.positions], error = self._over_all_rows(difference)
        return Contrast(change, weights, base, error) if weights.any() else None

    def _over_all_rows(self, difference: np.ndarray) -> tuple[np.ndarray, float]:
        """The mean from a sample, and its error. Calibration makes it exact for squares and interactions."""
        trial, each = self.trial, difference @ self.model.solution.coefficients[self.positions]
        mean = difference.mean(axis=0)
        if self.whole and len(each) == len(trial) and trial.averaging is not None:
            mean = trial.averaging @ difference
            each = each - trial.rotated @ (trial.inverse_gram @ (each @ trial.rotated))
        return mean, float(each.std()) * math.sqrt((1 - len(trial) / self.model.n) / len(each))

    def _matrix(self, rows: Rows, values: Any) -> np.ndarray:
        """The variable's columns at these values; NaN where they make an unseen level."""
        rows, design = rows.setting({self.variable: values}), self.model.design
        matrix = design.matrix(rows, self.columns, strict=False)
        for factor in set(self.model.formula.factors_of(self.variable)) & design.coding.levels.keys():
            matrix[design.coding.values(factor, rows, strict=False) < 0] = np.nan
        return matrix

    def _at(self, value: Any) -> np.ndarray:
        if self.alone and value in self._each_level:
            return self._each_level[value]
        return self._matrix(self.rows.take(slice(1 if self.alone else None)), value)

    @cached_property
    def _each_level(self) -> dict[str, np.ndarray]:
        """In one go, since a category may have hundreds."""
        if not is_category(values := self.rows[self.variable]):
            return {}
        each = values.unique().dropna()
        matrix = self._matrix(self.rows.take(np.zeros(len(each), int)), each)
        return dict(zip(each, matrix[:, None], strict=True))

    def _ends(self, change: Change) -> tuple[Any, Any] | None:
        if change.kind == "blank":
            return float(np.nanmean(self.trial.rows[self.variable])), math.nan
        factor, levels = level_factor(self.trial, self.variable), (str(change.reference), str(change.level))
        # A cure may have put the number itself in the model too, and a refit may lack a level.
        known = self.model.design.coding.levels[factor] if factor else () if change.subject else levels
        if levels[0] not in known or levels[1] not in known:
            return None
        before, after = (value_for(level, self.trial, self.variable) for level in levels)
        return before, after

    def _base(self, value: Any) -> float:
        if value not in self.bases:
            which = np.array(self.columns, int)[self.kept].tolist()
            slopes, design = self.model.solution.coefficients[self.positions], self.model.design
            own = design.matrix(self.rows, which, False) @ slopes
            moved = design.matrix(self.rows.setting({self.variable: value}), which, False) @ slopes
            self.bases[value] = float(np.mean(self.model.expected(self.fitted - own + moved)))
        return self.bases[value]

    def _estimable(self, difference: np.ndarray) -> np.ndarray:
        usable, kept = (
            np.ones(len(difference), bool),
            difference[:, self.kept] if self.aliases else difference,
        )
        for column, mix in self.aliases.items():
            own = difference[:, self.columns.index(column)] if column in self.columns else 0.0
            usable &= np.abs(own - kept @ mix) <= 1e-6 * (np.abs(own) + np.abs(kept) @ np.abs(mix))
        return usable


def effects_of(trial: Trial, contrasts: list[Contrast], at: float | str | None = None) -> list[Effect]:
    if not contrasts:
        return []
    model = trial.model
    rotated = model.solution.rotate(np.array([contrast.weights for contrast in contrasts]))
    errors, classical = model.errors_of(rotated)
    if contrasts[0].change.variable == trial.plan.roles.get("cluster"):
        errors = np.maximum(
            errors, classical
        )  # one cluster against another has no clustered error to speak of
    errors = np.hypot(errors, [contrast.sampling_error for contrast in contrasts])
    found = zip(contrasts, (rotated @ model.solution.rotated).tolist(), errors.tolist(), strict=True)
    return [as_effect(trial, contrast, estimate, error, at) for contrast, estimate, error in found]


def as_effect(
    trial: Trial, contrast: Contrast, estimate: float, error: float, at: float | str | None = None
) -> Effect:
    model, base = trial.model, contrast.base
    margin = model.critical(trial.plan.spec.confidence) * error
    ends = np.array([estimate, estimate - margin, estimate + margin])
    percent: Range | None
    if model.formula.log_base:
        ratios = model.unlog(ends) - 1
        amount, percent = Range(*(ratios * base).tolist()), Range(*ratios.tolist())
    else:
        # A percentage needs a true zero, and of a 0/1 outcome it would be taken for points.
        low, high = trial.actual.min(), trial.actual.max()
        meaningful = base > 0 and low >= 0 and (low, high) != (0, 1)
        amount, percent = Range(*ends.tolist()), Range(*(ends / base).tolist()) if meaningful else None
    p_value = model.p_value(estimate, error)
    return Effect(
        contrast.change,
        estimate,
        error,
        p_value,
        estimate - margin,
        estimate + margin,
        amount,
        percent,
        base,
        at,
    )


def effect_of(
    trial: Trial | None, change: Change, rows: Rows | None = None, at: float | str | None = None
) -> Effect | None:
    if trial is None or change.variable not in trial.model.predictors:
        return None
    contrast = Contraster(trial, change.variable, rows).contrast(change)
    return effects_of(trial, [contrast], at)[0] if contrast else None
