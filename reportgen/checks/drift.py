"""Two series that drift or trend together, which makes them seem linked whatever the truth."""

from __future__ import annotations

import numpy as np
from scipy import linalg
from statsmodels.regression.linear_model import OLS

from reportgen.analysis.dependence.candidates import FEWEST_PERIODS
from reportgen.analysis.effects.contrasts import as_effects, contrast_of
from reportgen.analysis.study import Study
from reportgen.checks.by_definition import leaves_nothing
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.likeness import likeness
from reportgen.checks.pictures import points
from reportgen.checks.refits import Refit, Way
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import BASES, name
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.results import Series
from reportgen.spec.yaml_text import as_yaml
from reportgen.verdict.rule import at_least, gravity

# Periods times one less the autocorrelation. Under these, a random walk cannot be ruled out
# (Phillips and Ouliaris).
MISSES_WANDER, FOCUS_WANDERS = 28, 17
LEAST_AUTOCORRELATION = 0.6
IS_TIME = 0.995  # a likeness at which the focus is time itself


def check(context: Context) -> Finding | None:
    study, time = context.study, context.dependence.time
    if not time or not context.answers or study.model.exact:
        return None
    changes = context.keep(_in_changes(context, time))
    trend = _with_trend(context, time)
    refit, lines = changes, _lines_in_changes(study, time)
    if trend and (not changes or gravity(trend.harm) > gravity(changes.harm)):
        refit, lines = trend, context.lines_for(trend)
    if not refit:
        return None
    # No range can be trusted for series that wander, even if their changes agree with it.
    harm = at_least("care", refit.harm) if changes else refit.harm
    if harm == "none":
        return None
    focus = refit.after.change.variable
    kind = "wander" if changes else "trend"
    holds = [each.after.direction * each.before.direction > 0 for each in (changes, trend) if each]
    if all(holds):  # the link shows without the drift too
        kind = f"{kind}_together"
    return Finding(
        "drift",
        kind,
        harm,
        time,
        refit=refit,
        others=(focus,),
        picture=_over_time(study, time, focus),
        spec_lines=lines,
    )


def _with_trend(context: Context, time: str) -> Refit | None:
    study, focus = context.study, context.answers[0].change.variable
    if study.plan.spec.randomised or time in {*study.formula.inputs, *study.plan.sources([focus])}:
        return None
    if likeness(study.search.rows[time], study.search.rows[focus]) > IS_TIME:
        return None
    formula, rows = study.formula.adding((name(time),)), study.search.rows
    # An outcome that is all trend leaves nothing either, and that is the very fault.
    if leaves_nothing(study, formula) and likeness(rows[time], rows.values(formula.level)) < IS_TIME:
        return None
    return context.refit(Way("trend", time, formula=formula))


def _in_changes(context: Context, time: str) -> Refit | None:
    """The answer from each period's change on the last, where both the misses and the focus wander."""
    study, answer = context.study, context.answers[0]
    fitted = study.sample.refit(study.formula)
    contrast = contrast_of(fitted, answer.change)
    if not (fitted and contrast) or study.plan.errors.clusters or time == answer.change.variable:
        return None
    working, known = fitted.working, ~np.isnan(fitted.rows[time])
    values = np.column_stack([working.roots, working.residual, working.basis]) * working.roots[:, None]
    weights, each_focus = working.roots**2, fitted.gradient @ contrast.on_own_scale
    values = np.column_stack([values, weights * each_focus])
    sums = GroupSums.of(fitted.rows[time][known], values[known]).in_order()
    means = sums[:, 1:] / sums[:, :1]
    misses, design, focus = means[:, 0], means[:, 1:-1], means[:, -1]
    if len(means) < FEWEST_PERIODS + design.shape[1]:
        return None
    if not _varies_by_period(sums[:, 0], focus, weights, each_focus):
        return None
    if not (_wanders(misses, MISSES_WANDER) and _wanders(focus, FOCUS_WANDERS)):
        return None
    step = _step_to_changes(misses, design, fitted.model.direction(contrast.estimate.gradient))
    before = context.refitter.as_reported(answer)
    if step is None or before is None:
        return None
    size, error, df = np.array(step)[:, None]
    [after] = as_effects(fitted, [contrast], contrast.estimate.value + size, error, df)
    return context.refitter.between(Way("changes", time), before, after)


def _step_to_changes(
    misses: np.ndarray, design: np.ndarray, direction: np.ndarray
) -> tuple[float, float, float] | None:
    """The misses' changes on the design's give the step from the reported estimate, its error and its df."""
    changes = np.diff(design, axis=0)
    lengths = np.linalg.norm(changes, axis=0)
    moving = lengths > 1e-8 * lengths.max()
    columns = np.column_stack([changes[:, moving] / lengths[moving], np.ones(len(changes))])
    weights = np.append(direction[moving] / lengths[moving], 0)
    if not weights.any():
        return None
    with_weights = np.vstack([columns, weights / np.abs(weights).max()])
    if np.linalg.matrix_rank(columns) < np.linalg.matrix_rank(with_weights):
        return None  # the focus is itself a trend
    axes = linalg.orth(columns.T)  # so that no column repeats the others
    found = OLS(np.diff(misses), columns @ axes).fit()
    weights = weights @ axes
    error = max(np.sqrt(weights @ each @ weights) for each in (found.cov_params(), found.cov_HC1))
    return weights @ found.params, error, found.df_resid


def _varies_by_period(sizes: np.ndarray, means: np.ndarray, weights: np.ndarray, focus: np.ndarray) -> bool:
    """Whether most of the focus's variance is between periods. If not, the answer compares rows of one."""
    return bool(np.cov(means, aweights=sizes, ddof=0) > np.cov(focus, aweights=weights, ddof=0) / 2)


def _wanders(series: np.ndarray, bound: float) -> bool:
    if not np.ptp(series):
        return False
    autocorrelation = 1 - np.sum(np.diff(series) ** 2) / (2 * np.sum((series - series.mean()) ** 2) or 1)
    return bool(autocorrelation > LEAST_AUTOCORRELATION and len(series) * (1 - autocorrelation) < bound)


def _lines_in_changes(study: Study, time: str) -> str | None:
    """None where diff() cannot say it: for a curve, a category in focus, or anything but an amount."""
    formula, focus = study.formula, study.plan.focus
    has_curve = any(factor.calls(*BASES) for factor in formula.factors)
    by_level = focus and any(map(study.plan.is_category, formula.factors_of(focus)))
    if has_curve or by_level or not formula.traits.least_squares:
        return None
    terms = " + ".join(f"diff({factor})" for factor in formula.factors if not study.plan.is_category(factor))
    return f"formula: {as_yaml(f'diff({formula.outcome}) ~ {terms}')}\ndata: {{time: {as_yaml(time, True)}}}"


def _over_time(study: Study, time: str, focus: str) -> tuple[Series, ...]:
    rows = study.search.rows
    outcome = points("outcome", rows[time], rows.values(study.formula.level))
    if is_category(rows[focus]):
        return (outcome,)
    return outcome, points("focus", rows[time], rows[focus])
