"""The one way in which an effect is computed: the average difference between predictions for
the same rows.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from reportgen.analysis.effects.levels import level_factor, value_for
from reportgen.data.exposure import exposure_of
from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.formulas.evaluation import blank, is_category
from reportgen.formulas.nodes import LOGS, name
from reportgen.models.model import t_test
from reportgen.models.refit import SampleFit
from reportgen.ratios import ratio_of
from reportgen.results import Change, Effect, Range

Values = TypeVar("Values", np.ndarray, float)


class Corner(NamedTuple):
    """Values to give the variables, and the sign with which that prediction counts.

    The starting one is first.
    """

    sign: int
    values: dict[str, Any]


class Quantity(NamedTuple):
    value: float
    gradient: np.ndarray  # in the model's coefficients


@dataclass(frozen=True)
class Contrast:
    change: Change
    estimate: Quantity
    on_own_scale: np.ndarray  # the gradient of the mean change in the linear predictor
    start: np.ndarray  # each row's linear predictor before the change
    average: Callable[[np.ndarray], Any]  # of a value for each of those rows
    to_rate: float  # turns an average count into a rate per the round amount of exposure; else 1
    amount: Quantity | None = None  # in the outcome's units, where the estimate alone does not settle that
    sampling_error: float = 0.0  # from averaging over a sample of the rows


class Comparer:
    """Contrasts in one variable, or a few together, averaged over a fit's rows or over some
    rows like them.
    """

    def __init__(self, fitted: SampleFit, variables: Sequence[str], rows: Rows | None = None) -> None:
        self.fitted, self.model, self.whole = fitted, fitted.model, rows is None
        design = self.model.design
        self.columns = sorted({column for variable in variables for column in design.columns_of(variable)})
        self.involved = list(
            dict.fromkeys([*variables, *(v for c in self.columns for v in design.variables[c])])
        )
        self.alone = len(self.involved) == len(variables)
        self.all_rows = fitted.rows if rows is None else rows
        self.rows = self.all_rows.only(self.involved)
        self.weights = fitted.plan.weights.or_ones(self.all_rows)
        self.kept = np.isin(self.columns, self.model.kept)
        self.positions = np.searchsorted(self.model.kept, np.array(self.columns, int)[self.kept])
        self.slopes = self.model.coefficients[self.positions]

    @cached_property
    def gradient(self) -> np.ndarray:
        return self.fitted.gradient if self.whole else self.model.gradient(self.all_rows, strict=False)

    @cached_property
    def rest(self) -> np.ndarray:
        """Each row's linear predictor without the variables' own columns."""
        linear = self.fitted.fitted if self.whole else self.model.predict(self.all_rows, self.gradient)
        return linear - self.gradient[:, self.positions] @ self.slopes

    def contrast(self, change: Change) -> Contrast | None:
        """None where the data cannot tell, as for a level that only ever comes with one other."""
        if (corners := self._corners(change)) is None:
            return None
        matrices = [self._matrix(corner.values) for corner in corners]
        difference = self._difference(change, corners, matrices)
        usable = (
            np.isfinite(difference).all(axis=1) & self._estimable(difference) & self._starts(change, corners)
        )
        if not usable.any():
            return None
        weights = np.where(usable, self.weights, 0) / self.weights[usable].sum()
        matrices = [np.nan_to_num(matrix[:, self.kept]) for matrix in matrices]
        linear = [self.rest + matrix @ self.slopes for matrix in matrices]
        difference = np.nan_to_num(difference[:, self.kept])
        along, error = self._mean_difference(difference, weights)
        each = difference @ self.slopes
        uniform = len(each) == 1 or np.ptp(each[usable]) <= 1e-9 * np.abs(each[usable]).max()
        average = self._averaging(weights)
        plain = Contrast(
            change, along, along.gradient, linear[0], average, self._to_rate(average), sampling_error=error
        )
        scale, signs = self.model.scale, [corner.sign for corner in corners]
        if not along.gradient.any():
            return None
        if scale.is_level:
            return plain
        # Two gaps differ by an amount of their own, even where they are the same percentage.
        is_gap = change.partner and not self.fitted.plan.spec.change
        if uniform and scale.estimates != "difference" and not is_gap:
            # A ratio of ratios is an amount where the two levels meet, against what would have been there.
            return replace(plain, start=linear[1] - along.value) if change.partner else plain
        means = [self._mean(eta, matrix, weights) for eta, matrix in zip(linear, matrices, strict=True)]
        amount = _combined(signs, means)
        if scale.estimates == "difference":
            moves = np.dot(signs, [self.model.expected(eta) for eta in linear])
            return replace(plain, estimate=amount, amount=amount, sampling_error=self._sampling_error(moves))
        if scale.estimates == "log ratio":
            if not min(mean.value for mean in means) > 0:
                return None
            along = _combined(signs, [Quantity(math.log(m.value), m.gradient / m.value) for m in means])
        return replace(plain, estimate=along, amount=amount)

    def average_at(self, column: str, value: float, miss: float = 0.0) -> float:
        """The average outcome, or its rate, were every row at this value. `miss` is on the model's scale."""
        linear = self.rest + self._matrix({column: value})[:, self.kept] @ self.slopes + miss
        average = self._averaging(self.weights / self.weights.sum())
        return float(average(self.model.expected(linear))) * self._to_rate(average)

    def _corners(self, change: Change) -> list[Corner] | None:
        if change.kind in ("step", "percent"):
            now = {column: self.rows[column] for column in (change.variable, *change.together)}
            then = {column: stepped(values, change) for column, values in now.items()}
            return [Corner(-1, now), Corner(1, then)]
        if (ends := self._ends(change)) is None:
            return None
        before, after = ({change.variable: end} for end in ends)
        if change.partner is None:
            return [Corner(-1, before), Corner(1, after)]
        if (ends := self._ends(change.partner)) is None:
            return None
        early, late = ({change.partner.variable: end} for end in ends)
        signed = ((-1, after | early), (1, after | late), (1, before | early), (-1, before | late))
        return [Corner(*each) for each in signed]

    def _ends(self, change: Change) -> tuple[Any, Any] | None:
        if change.kind == "blank":
            return float(np.nanmean(self.fitted.rows[change.variable])), math.nan
        factor, levels = (
            level_factor(self.fitted, change.variable),
            (str(change.reference), str(change.level)),
        )
        # A cure may have put the number itself in the model too, and a refit may lack a level.
        known = self.model.design.coding.levels[factor] if factor else () if change.subject else levels
        if levels[0] not in known or levels[1] not in known:
            return None
        before, after = (value_for(level, self.fitted, change.variable) for level in levels)
        return before, after

    def _matrix(self, values: dict[str, Any], rows: Rows | None = None) -> np.ndarray:
        """The variables' columns at these values: one row if all are alike, and NaN for an unseen level."""
        if rows is None and self.alone and all(map(np.isscalar, values.values())):
            [first, *others] = values.values()
            if not others and first in self._each_level:
                return self._each_level[first]
            rows = self.rows.take(slice(1))
        rows, design = (rows or self.rows).setting(values), self.model.design
        matrix = design.matrix(rows, self.columns, strict=False)
        for factor in {
            f for column in values for f in design.formula.factors_of(column)
        } & design.coding.levels.keys():
            matrix[design.coding.values(factor, rows, strict=False) < 0] = np.nan
        return matrix

    @cached_property
    def _each_level(self) -> dict[str, np.ndarray]:
        """In one go, since a category may have hundreds."""
        if len(self.involved) > 1 or not is_category(values := self.rows[self.involved[0]]):
            return {}
        each = values.unique().dropna()
        matrix = self._matrix({self.involved[0]: each}, self.rows.take(np.zeros(len(each), int)))
        return dict(zip(each, matrix[:, None], strict=True))

    def _difference(self, change: Change, corners: list[Corner], matrices: list[np.ndarray]) -> np.ndarray:
        factors = [f for column in corners[0].values for f in self.model.formula.factors_of(column)]
        if change.kind == "step" and self.alone and all(factor.kind == "name" for factor in factors):
            # From zero, so that no digit is lost.
            ends = (self._matrix(dict.fromkeys(corners[0].values, at)) for at in (change.size, 0.0))
            return next(ends) - next(ends)
        return np.asarray(sum(corner.sign * matrix for corner, matrix in zip(corners, matrices, strict=True)))

    def _starts(self, change: Change, corners: list[Corner]) -> np.ndarray:
        """The rows from which the change can be made. Along a curve, it must end within the data."""
        if change.kind not in ("step", "percent"):
            return np.ones(len(self.rows), bool)
        known, seen = ~blank(now := self.rows[change.variable]), self.fitted.rows[change.variable]
        if not known.any() or self._is_straight(change):
            return known
        inside = corners[1].values[change.variable] <= np.nanmax(seen) + 1e-9 * np.nanmax(np.abs(seen))
        return inside if inside.any() else now == np.nanmin(now)

    def _is_straight(self, change: Change) -> bool:
        """Whether the change does the same to the linear predictor from wherever it starts."""
        for factor in self.model.formula.factors_of(change.variable):
            while factor.calls("center", "scale", "standardize"):
                factor = factor.args[0]
            if change.kind == "percent" and factor.calls(*LOGS):
                factor = factor.args[0]
            if factor != name(change.variable):
                return False
        return True

    def _estimable(self, difference: np.ndarray) -> np.ndarray:
        model = self.model
        # A variable that was left out whole is simply not in the model.
        binding = [set(model.design.variables[column]) <= set(model.predictors) for column in model.aliases]
        if not any(binding):
            return np.ones(len(difference), bool)
        whole = np.zeros((len(difference), len(model.design.columns)))
        whole[:, self.columns] = difference
        return np.asarray(model.estimable(whole)[:, binding].all(axis=1))

    def _mean_difference(self, difference: np.ndarray, weights: np.ndarray) -> tuple[Quantity, float]:
        gradient, error = np.zeros(self.model.rank), 0.0
        if len(difference) == 1:
            gradient[self.positions] = difference[0]
        elif self.whole:
            used = weights > 0
            gradient[self.positions] = self.fitted.average(difference * used[:, None]) / self.fitted.average(
                used
            )
            error = self._sampling_error(used * ((difference - gradient[self.positions]) @ self.slopes))
        else:
            gradient[self.positions] = weights @ difference
        return Quantity(float(gradient @ self.model.coefficients), gradient), error

    def _sampling_error(self, each: np.ndarray) -> float:
        share = len(self.fitted) / self.model.n
        if share >= 1 or not self.whole:
            return 0.0
        return float(self.fitted.unexplained(each).std()) * math.sqrt((1 - share) / len(each))

    def _mean(self, linear: np.ndarray, matrix: np.ndarray, weights: np.ndarray) -> Quantity:
        """The average outcome at one corner."""
        expected, pull = (
            self.model.expected(linear),
            weights * self.model.scale.slope(linear, self.model.smearing),
        )
        gradient = pull @ self.gradient
        gradient[self.positions] = pull.sum() * matrix[0] if len(matrix) == 1 else pull @ matrix
        return Quantity(float(self._averaging(weights)(expected)), gradient)

    def _averaging(self, weights: np.ndarray) -> Callable[[np.ndarray], Any]:
        """Where every row of the sample counts, its average can be calibrated to all the rows."""
        return self.fitted.average if self.whole and weights.all() else weights.dot

    def _to_rate(self, average: Callable[[np.ndarray], Any]) -> float:
        if not self.model.formula.is_rate:
            return 1.0
        return self.fitted.plan.rate_per / float(average(exposure_of(self.model.formula, self.all_rows)))


def stepped(values: Values, change: Change) -> Values:
    return values * (1 + change.size / 100) if change.kind == "percent" else values + change.size


def _combined(signs: list[int], quantities: list[Quantity]) -> Quantity:
    values, gradients = zip(*quantities, strict=True)
    return Quantity(float(np.dot(signs, values)), np.dot(signs, gradients))


def contrast_of(fitted: SampleFit | None, change: Change, rows: Rows | None = None) -> Contrast | None:
    variables = [change.variable, *change.together, *([change.partner.variable] if change.partner else [])]
    if fitted is None or not set(variables) <= set(fitted.model.predictors):
        return None
    return Comparer(fitted, variables, rows).contrast(change)


def effect_of(fitted: SampleFit | None, change: Change) -> Effect | None:
    contrast = contrast_of(fitted, change)
    return effects_of(fitted, [contrast])[0] if fitted and contrast else None


def effects_of(fitted: SampleFit, contrasts: Sequence[Contrast]) -> list[Effect]:
    if not contrasts:
        return []
    gradients = np.array([contrast.estimate.gradient for contrast in contrasts])
    as_in_r = all(_has_stated_errors(fitted.plan, contrast.change) for contrast in contrasts)
    errors, df = fitted.model.errors(gradients, as_in_r=as_in_r)
    errors = np.hypot(errors, [contrast.sampling_error for contrast in contrasts])
    estimates = np.array([contrast.estimate.value for contrast in contrasts])
    if fitted.model.exact:  # with no range to show it, rounding noise would pass for an effect
        estimates[np.abs(estimates) < 1e-11 * fitted.outcome.std()] = 0
    return as_effects(fitted, contrasts, estimates, errors, df)


def _has_stated_errors(plan: Plan, change: Change) -> bool:
    """The answer keeps to the spec's errors, as R gives them, and a check says where they are too small.

    The cluster column's own effect is the exception, since clustering leaves it next to no error at all.
    """
    asked = change.variable in plan.roles.asked and change.variable not in plan.errors.cluster_columns
    return asked and plan.spec.errors.stated


def as_effects(
    fitted: SampleFit,
    contrasts: Sequence[Contrast],
    estimates: np.ndarray,
    errors: np.ndarray,
    df: np.ndarray,
) -> list[Effect]:
    """The contrasts with these estimates, which may come from another way of fitting the same model."""
    tested, effects = t_test(estimates, errors, df, fitted.plan.spec.confidence), []
    for i, contrast in enumerate(contrasts):
        ends = np.array([estimates[i], tested.low[i], tested.high[i]])
        base = float(contrast.average(fitted.model.expected(contrast.start)))
        amount = _amount(fitted, contrast, ends, errors[i], base)
        effects.append(
            Effect(
                change=contrast.change,
                estimate=float(ends[0]),
                std_error=float(errors[i]),
                p_value=float(tested.p_value[i]),
                ci_low=float(ends[1]),
                ci_high=float(ends[2]),
                amount=Range(*(amount * contrast.to_rate).tolist()),
                percent=_percent(fitted, ends, amount, base),
                base=base * contrast.to_rate,
            )
        )
    return effects


def _amount(fitted: SampleFit, contrast: Contrast, ends: np.ndarray, error: float, base: float) -> np.ndarray:
    model = fitted.model
    if model.scale.is_level or contrast.amount is contrast.estimate:
        return ends
    if contrast.amount is None:
        return np.array([contrast.average(model.expected(contrast.start + end)) for end in ends]) - base
    as_in_r = _has_stated_errors(fitted.plan, contrast.change)
    own = model.errors(contrast.amount.gradient[None, :], as_in_r=as_in_r)[0][0]
    return contrast.amount.value + (ends - contrast.estimate.value) * (own / error if error else 0.0)


def _percent(fitted: SampleFit, ends: np.ndarray, amount: np.ndarray, base: float) -> Range | None:
    scale = fitted.model.scale
    if scale.reading == "percent":
        return Range(*(ratio_of(end * math.log(scale.base)) - 1 for end in ends))
    # A percentage needs a true zero, and of a 0/1 outcome it would be taken for points.
    low, high = fitted.actual.min(), fitted.actual.max()
    return Range(*(amount / base).tolist()) if base > 0 and low >= 0 and (low, high) != (0, 1) else None
