"""A treatment that starts at different times, under effects for both subject and period.

Such a model compares late starters with those who have it already, so an effect that grows or differs is
counted against itself (Goodman-Bacon, 2021). The refit predicts the treated rows from untreated ones alone.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import as_effects, contrast_of
from reportgen.analysis.effects.levels import members
from reportgen.analysis.study import Sample, Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.panel_layout import codes_of, fixed_effects, is_period, period_numbers
from reportgen.checks.refits import Refit, Way
from reportgen.formulas.terms import Formula, variables_of
from reportgen.models.refit import SampleFit
from reportgen.results import Change, Effect

STAY_TREATED = 0.9  # of the subjects that switch; with fewer, the treatment comes and goes, and has no start
JACKKNIFE_GROUPS = 20


@dataclass(frozen=True)
class RollOut:
    subject: str
    period: str
    treated: np.ndarray  # for each row
    per_treatment: float  # what the answer is, for an effect of 1 from being treated
    starts: int


def check(context: Context) -> Finding | None:
    study = context.study
    if len(fixed_effects(context)) < 2 or study.model.exact:
        return None
    fitted = study.sample.refit(study.formula)
    for answer in context.answers:
        roll_out = fitted and _roll_out(context, fitted, answer.change)
        if not (fitted and roll_out):
            continue
        facts: dict[str, float] = {"starts": roll_out.starts}
        focus, columns = answer.change.variable, (roll_out.subject, roll_out.period)
        refit = context.keep(_from_untreated_rows(context, fitted, answer, roll_out))
        if refit is None:
            return Finding("staggered_starts", "untested", "care", focus, facts, others=columns)
        kind = "harmless" if refit.harm == "none" else "moves"
        return Finding("staggered_starts", kind, refit.harm, focus, facts, refit, columns, featured=True)
    return None


def _roll_out(context: Context, fitted: SampleFit, change: Change) -> RollOut | None:
    rows = fitted.rows
    treatments = list(_treatments(fitted, change))
    if not treatments:
        return None
    columns = [column for column in fixed_effects(context) if column != change.variable]
    # A known time comes first. Else there are as a rule fewer periods than subjects.
    columns.sort(key=lambda column: (not is_period(context, column), len(pd.unique(rows[column]))))
    subjects = {column: codes_of(rows, column) for column in columns if not is_period(context, column)}
    periods = {column: period_numbers(context, rows, column) for column in columns}
    for period, subject in itertools.product(periods, subjects):
        if period == subject:
            continue
        for treated, per_treatment in treatments:
            starts = _count_starts(treated, subjects[subject], periods[period])
            if starts > 1:
                return RollOut(subject, period, treated, per_treatment, starts)
    return None


def _treatments(fitted: SampleFit, change: Change) -> Iterator[tuple[np.ndarray, float]]:
    """The rows that may be the treated ones, since either of two levels can stand for the treatment."""
    sides = [_sides(fitted, each) for each in (change, change.partner) if each]
    for chosen in itertools.product(*sides):
        yield np.all([rows for rows, _ in chosen], axis=0), math.prod(sign for _, sign in chosen)


def _sides(fitted: SampleFit, change: Change) -> list[tuple[np.ndarray, float]]:
    values = fitted.rows[change.variable]
    if change.kind not in ("level", "step") or len(pd.unique(values)) != 2:
        return []
    if change.kind == "level":
        rows, size = members(str(change.level), fitted, change.variable), 1.0
    else:
        rows, size = values == values.max(), change.size / np.ptp(values)
    return [(rows, size), (~rows, -size)]


def _count_starts(treated: np.ndarray, subjects: np.ndarray, periods: np.ndarray) -> int:
    """The periods in which some subjects begin to be treated, and then stay so."""
    first_treated = np.full(subjects.max() + 1, np.inf)
    last_untreated = np.full(subjects.max() + 1, -np.inf)
    np.minimum.at(first_treated, subjects[treated], periods[treated])
    np.maximum.at(last_untreated, subjects[~treated], periods[~treated])
    switches = np.isfinite(first_treated) & np.isfinite(last_untreated)
    stays = switches & (last_untreated < first_treated)
    if not stays.any() or stays.sum() < STAY_TREATED * switches.sum():
        return 0
    # A missing row can make one start look like two, so some must be seen untreated once others have begun.
    if last_untreated[stays].max() < first_treated[stays].min():
        return 1
    return len(np.unique(first_treated[stays]))


def _from_untreated_rows(
    context: Context, fitted: SampleFit, answer: Effect, roll_out: RollOut
) -> Refit | None:
    """The imputation estimator, with errors from a jackknife over groups of subjects."""
    contrast = contrast_of(fitted, answer.change)
    before = context.refitter.as_reported(answer)
    if not (contrast and before):
        return None
    if not np.allclose(contrast.estimate.gradient, contrast.on_own_scale):
        return None  # the answer is no coefficient, as in a logistic model
    formula = _without_treatment(fitted.formula, answer.change)
    groups = codes_of(fitted.rows, roll_out.subject) % JACKKNIFE_GROUPS
    count = groups.max() + 1
    estimate = _imputed(context.study, formula, roll_out, np.ones(len(groups), bool))
    others = np.array([_imputed(context.study, formula, roll_out, groups != group) for group in range(count)])
    error = math.sqrt((count - 1) * others.var())
    if not (math.isfinite(estimate) and error > 0):
        return None
    [after] = as_effects(fitted, [contrast], np.array([estimate]), np.array([error]), np.array([count - 1]))
    return context.refitter.between(Way("untreated", answer.change.variable), before, after)


def _without_treatment(formula: Formula, change: Change) -> Formula:
    treatment = {each.variable for each in (change, change.partner) if each}
    terms = tuple(term for term in formula.terms if not treatment <= set(variables_of(term)))
    return replace(formula, terms=terms)


def _imputed(study: Study, formula: Formula, roll_out: RollOut, used: np.ndarray) -> float:
    """How far the treated rows lie from what the untreated ones predict for them."""
    rows = study.fit.sample
    untreated, treated = used & ~roll_out.treated, used & roll_out.treated
    for column in (roll_out.subject, roll_out.period):  # a level that is never untreated cannot be predicted
        keys = rows.keys([column])
        treated &= np.isin(keys, keys[untreated])
    fitted = Sample(rows.where(untreated), study.fit).refit(formula) if treated.any() else None
    if fitted is None:
        return math.nan
    rows = rows.where(treated)
    actual, linear = rows.values(formula.outcome), fitted.model.predict(rows)
    weights = study.plan.weights.or_ones(rows)
    if fitted.model.family.least_squares:
        return roll_out.per_treatment * float(np.average(actual - linear, weights=weights))
    with np.errstate(divide="ignore"):
        ratio = (weights @ actual) / (weights @ fitted.model.expected(linear))
        return roll_out.per_treatment * float(np.log(ratio))
