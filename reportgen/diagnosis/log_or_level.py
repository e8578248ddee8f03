"""Level against log: the same rows, judged in the outcome's own units.

Where zeros rule out the log of the outcome, a Poisson model, which takes the log of its average, stands in.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from reportgen.analysis.effects.changes import PERCENT, changes_for, round_step, spans_percent
from reportgen.analysis.effects.contrasts import effect_of
from reportgen.analysis.effects.groupings import Fitted
from reportgen.analysis.study import Study
from reportgen.data.plain_figures import ByBand, ByLevel, Split
from reportgen.diagnosis.cures import spec_lines
from reportgen.diagnosis.respecifications import is_rating, loggable, logged
from reportgen.formulas.nodes import LOGS, call, name
from reportgen.formulas.terms import Formula
from reportgen.models.model import critical_value
from reportgen.models.refit import SampleFit
from reportgen.models.statistics import fit_statistics
from reportgen.prediction.folds import HeldOut
from reportgen.results import PATTERNS, Change, Effect, LogVsLevel, NotCompared, Range, ScaleForm

Vote = Literal["log", "level", "either"]
VOTE_WEIGHTS = {"aic": 2, "rmse": 1, "mean_miss": 1, "coverage": 1, "patterns": 1}
AIC_GAP = 4  # less is no evidence
MAX_GROUPS = 6
SMALL_COUNTS = 20  # a mean; larger counts are much like any other amount


class Tried(NamedTuple):
    form: ScaleForm
    held: HeldOut
    formula: Formula


def both_scales(study: Study) -> tuple[Formula, Formula] | NotCompared:
    """The model in amounts and in percentages, or why there is no such pair."""
    formula, outcome, other = study.formula, study.variables.outcome, study.fit.other_scale
    if study.model.exact or (other and other.exact):
        return "exact"
    if outcome.kind == "share":
        return "yes_or_no"
    if outcome.kind == "date":
        return "date"
    small_counts = not formula.traits.least_squares and outcome.low == 0 and outcome.mean < SMALL_COUNTS
    if formula.offsets or small_counts:
        return "offset"
    if formula.transform in ("sqrt", "log1p") or study.unused.outcome_is_a_log:
        return "transformed"
    if outcome.low < 0:
        return "negative"
    if is_rating(study.variables):
        return "rating"
    if other:
        return (other.formula, formula) if formula.transform else (formula, other.formula)
    if not formula.traits.least_squares:  # its link is the log
        return replace(formula, family="linear"), formula
    return formula, replace(formula, family="poisson")


def log_vs_level(study: Study, changes: list[Change]) -> LogVsLevel:
    """`changes` are the effects to state both ways, the most important first."""
    if isinstance(pair := both_scales(study), str):
        return LogVsLevel(None, pair)
    level, log = pair
    columns, other = _other_predictors(study, level) if log.traits.least_squares else ([], level)
    own = [_form(study, formula, columns, _shown(study, changes, columns)) for formula in pair]
    if not (own[0] and own[1]):
        return LogVsLevel(None, "few_rows")
    others = [other, replace(other, outcome=log.outcome)] if columns else []
    more = [_form(study, each, columns, [_first_of(study, changes, columns, each)]) for each in others]
    tried = [own[0], own[1], *(filter(None, more) if all(more) else ())]
    votes = _votes(own[0], own[1])
    # Each scale of the outcome is judged at its best: a log often needs its predictors logged too.
    best = [
        min(side, key=lambda t: t.form.aic + AIC_GAP * (t is not side[0]))
        for side in (tried[::2], tried[1::2])
    ]
    gap = best[0].form.aic - best[1].form.aic
    recommendation = _winner(_votes(*best))
    if recommendation == "either":  # held-out errors in amounts always lean a little to the level model
        recommendation = _lower(gap, 0, max(5 * AIC_GAP, 0.25 * len(study.sample.rows)))
    code: Literal["poisson", "other_forms"] | None = None
    if study.formula.traits.least_squares and not log.traits.least_squares:
        code = "poisson"
    elif columns and recommendation != _winner(votes):
        code = "other_forms"
    lines = None
    if recommendation == ("level" if study.in_percent else "log"):
        lines = spec_lines(study, best[0 if recommendation == "level" else 1].formula)
    by, multiplier = _multiplier(study, tried[1].form.effects)
    return LogVsLevel(
        recommendation=recommendation,
        code=code,
        spec_lines=lines,
        rescaled=tuple(columns),
        votes=votes,
        forms=tuple(each.form for each in tried),
        multiplier=multiplier,
        multiplier_by=by,
    )


def _other_predictors(study: Study, formula: Formula) -> tuple[list[str], Formula]:
    """The wide-ranging predictors, and the formula with them on their other scale."""
    own = {column: formula.factors_of(column) for column in study.model.predictors}
    already = [
        c
        for c, factors in own.items()
        if len(factors) == 1 and factors[0] in [call(f, name(c)) for f in LOGS]
    ]
    if not already:
        columns = [column for column in loggable(study.variables, formula) if column in own]
        return columns, logged(formula, columns)
    for column in already:
        formula = formula.swapping(own[column][0], name(column))
    return already, formula


def _shown(study: Study, changes: list[Change], columns: list[str]) -> list[Change]:
    if columns and columns[0] not in [change.variable for change in changes]:
        return [*changes, *changes_for(study, columns[0])]
    return changes


def _first_of(study: Study, changes: list[Change], columns: list[str], formula: Formula) -> Change:
    """How the most important of the rescaled predictors reads in this form."""
    column = next((change.variable for change in changes if change.variable in columns), columns[0])
    variable = study.variables[column]
    if formula.factors_of(column)[0].kind == "call" and spans_percent(variable):
        return Change(column, "percent", PERCENT)
    step = 1.0 if variable.high - variable.low >= 1 else round_step(variable)
    return Change(column, "step", study.plan.variable(column).step or step)


def _form(study: Study, formula: Formula, columns: list[str], changes: list[Change]) -> Tried | None:
    fitted, held = study.sample.refit(formula), study.held_out(formula, study.sample)
    if not fitted or not held:
        return None
    of_all_rows = next(
        (study.seen(model) for model in study.fit.every_model if model.formula == formula), fitted
    )
    outcome = "level" if fitted.model.scale.is_level else "log"
    predictors = "log" if any(formula.factors_of(column)[0].kind == "call" for column in columns) else "level"
    found = study.findings(formula).main
    form = ScaleForm(
        name=f"{outcome}-{predictors}",  # type: ignore[arg-type]
        formula=str(formula),
        aic=_aic(fitted),
        accuracy=held.accuracy,
        coverage=_evenness(fitted, held) if formula.traits.least_squares else (),
        patterns=tuple(pattern for pattern in PATTERNS if pattern in found),
        effects=tuple(filter(None, (effect_of(of_all_rows, change) for change in changes))),
    )
    return Tried(form, held, formula)


def _aic(fitted: SampleFit) -> float:
    """On the outcome's own scale. A count's likelihood is of another kind, and does not compare."""
    if not fitted.model.family.least_squares:
        return math.nan
    return fit_statistics(fitted.model).aic - 2 * fitted.model.scale.log_jacobian(fitted.actual)


def _evenness(fitted: SampleFit, held: HeldOut) -> tuple[float, ...]:
    """In each fifth of the predictions, the share of misses within one margin for all, meant to hold 95%."""
    inside = np.abs(held.misses) <= critical_value(0.95, fitted.model.df_residual) * held.spread
    fifths = np.array_split(inside[np.argsort(held.predicted, kind="stable")], 5)
    return tuple(float(fifth.mean()) if len(fifth) else math.nan for fifth in fifths)


def _lower(level: float, log: float, margin: float) -> Vote:
    if log < level - margin:
        return "log"
    return "level" if level < log - margin else "either"


def _winner(votes: dict[str, Vote]) -> Vote:
    totals = (
        sum(VOTE_WEIGHTS[key] for key, vote in votes.items() if vote == side) for side in ("log", "level")
    )
    return _lower(*totals, margin=1)  # type: ignore[misc]


def _votes(amounts: Tried, percentages: Tried) -> dict[str, Vote]:
    """A measure votes only where the gap is both more than chance and large enough to matter."""
    (level, held_level, _), (log, held_log, _) = amounts, percentages
    rows, votes = len(held_level.actual), dict[str, Vote]()
    if not math.isnan(level.aic + log.aic):
        votes["aic"] = _lower(level.aic, log.aic, max(AIC_GAP, 0.01 * rows))
    for key, power in (("rmse", 2), ("mean_miss", 1)):
        a, b = (
            np.fmin(np.abs(h.actual - h.predicted), 1e140) ** power * h.weights
            for h in (held_level, held_log)
        )
        a, b = np.array([a, b]) / max(a.max(), b.max())
        votes[key] = _lower(
            a.mean(), b.mean(), max(np.std(a - b) / math.sqrt(rows), 0.005 * power * a.mean())
        )
    counted = {"curve"}
    if log.coverage:
        first, second = (float(np.mean(np.abs(np.array(form.coverage) - 0.95))) for form in (level, log))
        votes["coverage"] = _lower(first, second, max(0.01, 0.2 / math.sqrt(rows)))
        counted.add("fan")
    votes["patterns"] = _lower(len(counted & set(level.patterns)), len(counted & set(log.patterns)), 0)
    return votes


def _multiplier(study: Study, effects: tuple[Effect, ...]) -> tuple[str | None, tuple[Effect, ...]]:
    """The first clear percentage, as an amount in each group or at each end of the predictions."""
    effect = next((each for each in effects if each.direction and _is_constant(study, each.change)), None)
    if not effect or not (percent := effect.percent):
        return None, ()
    variables = study.variables
    others = [
        c for c in study.model.predictors if c != effect.change.variable and variables[c].kind == "category"
    ]
    by = next((column for column in others if 1 < len(variables[column].levels) <= MAX_GROUPS), None)
    bases = _plain_means(study, by)
    return by, tuple(
        replace(
            effect,
            at=at,
            base=base,
            amount=Range(percent.estimate * base, percent.low * base, percent.high * base),
        )
        for at, base in bases.items()
    )


def _plain_means(study: Study, by: str | None) -> dict[str, float]:
    split: Split
    names: dict[object, str]
    if by:
        split = ByLevel(name(by))
        names = {level: level for level in study.variables[by].levels}
    else:
        fitted = Fitted(study.model.estimates)
        low, high = np.quantile(fitted(study.fit.sample), [0.2, 0.8])
        # Each fifth takes in the rows at its own edge, whatever the rounding in their fitted values.
        slack = 1e-9 * (high - low)
        split = ByBand(fitted, (float(low + slack), float(high - slack)))
        names = {0: "lowest fifth", 2: "highest fifth"}
    [cells] = study.plain_figures([(split,)])
    found = {}
    for key, label in names.items():
        if cell := cells.get((key,)):
            found[label] = cell.mean
    return found


def _is_constant(study: Study, change: Change) -> bool:
    straight = change.kind == "percent" or study.formula.factors_of(change.variable) == [
        name(change.variable)
    ]
    return straight and not study.model.design.partners(change.variable)
