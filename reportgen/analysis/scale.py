"""Level against log: the same rows, judged in the outcome's own units."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from reportgen.analysis.changes import changes_for
from reportgen.analysis.contrasts import effect_of
from reportgen.analysis.folds import HeldOut
from reportgen.analysis.ladder import view_of
from reportgen.analysis.patterns.remedies import is_transformed, loggable, logged
from reportgen.analysis.scatters import scatter
from reportgen.analysis.study import Study
from reportgen.analysis.summaries import log_likelihood
from reportgen.fitting.trial import Trial
from reportgen.formatting import count, listed
from reportgen.formulas.nodes import call, name
from reportgen.formulas.terms import LOG_BASES, Formula
from reportgen.results import PATTERNS, Change, Effect, LogVsLevel, Range, ScaleForm

Vote = Literal["log", "level", "either"]
VOTE_WEIGHTS = {"aic": 2, "rmse": 1, "mean_miss": 1, "coverage": 1, "patterns": 1}
AIC_GAP = 4  # less is no evidence
MAX_GROUPS = 6
FORM_NAMES: dict[tuple[bool, bool], Literal["level-level", "log-level", "level-log", "log-log"]] = {
    (False, False): "level-level",
    (True, False): "log-level",
    (False, True): "level-log",
    (True, True): "log-log",
}


class Tried(NamedTuple):
    form: ScaleForm
    held: HeldOut


def log_vs_level(study: Study, changes: list[Change]) -> LogVsLevel:
    """`changes` are the effects to state both ways, the most important first."""
    if reason := _obstacle(study):
        return LogVsLevel(None, reason)
    level, log = sorted((study.formula, study.formula.other_scale()), key=lambda each: bool(each.log_base))
    columns, other = _other_predictors(study, level)
    formulas = [level, log, *([other, replace(other, outcome=log.outcome)] if columns else [])]
    pairs = [_form(study, formula, columns, changes, main=i < 2) for i, formula in enumerate(formulas)]
    if not (pairs[0] and pairs[1]):
        reason = f"There are too few {study.noun} to test the two on rows that they have not seen."
        return LogVsLevel(None, reason)
    tried = [each for each in pairs if each]
    tried = tried if len(tried) == 4 else tried[:2]
    votes = _votes(*tried[:2])
    # Each scale of the outcome is judged at its best: a log often needs its predictors logged too.
    best = [
        min(side, key=lambda each: each.form.aic + AIC_GAP * (each is not side[0]))
        for side in (tried[::2], tried[1::2])
    ]
    recommendation = _winner(_votes(*best))
    if recommendation != _winner(votes):
        names = listed([study.variables.label(column) for column in columns], 3)
        reason = f"The verdict also weighs the forms that put {names} on the other scale."
    by, multiplier = _multiplier(study, tried[1].form.effects)
    return LogVsLevel(recommendation, reason, votes, tuple(each.form for each in tried), multiplier, by)


def _other_predictors(study: Study, formula: Formula) -> tuple[list[str], Formula]:
    """The wide-ranging predictors, and the formula with them on their other scale."""
    own = {column: formula.factors_of(column) for column in formula.predictors}
    already = [column for column, factors in own.items() if len(factors) == 1 and factors[0] in _logs(column)]
    if not already:
        columns = loggable(study.variables, formula)
        return columns, logged(formula, columns)
    for column in already:
        formula = formula.swapping(own[column][0], name(column))
    return already, formula


def _logs(column: str) -> list[object]:
    return [call(log, name(column)) for log in LOG_BASES]


def _obstacle(study: Study) -> str | None:
    outcome = study.variables.outcome
    if study.model.exact or (study.fit.twin and study.fit.twin.exact):
        return "One of the two fits every row exactly, so there are no misses to compare."
    if outcome.kind in ("share", "date"):
        return (
            f"A percentage of {'a date' if outcome.kind == 'date' else 'a yes-or-no outcome'} has no meaning."
        )
    if study.fit.twin is None:
        rows = (
            count(int(np.sum(study.view.actual <= 0)), study.noun)
            if study.fit.complete
            else f"some {study.noun}"
        )
        return f"The log of {outcome.label} does not exist for {rows} where it is zero or negative."
    if is_transformed(study.formula.level):
        return f"The outcome is already transformed ({outcome.label})."
    return None


def _form(
    study: Study, formula: Formula, columns: list[str], changes: list[Change], main: bool
) -> Tried | None:
    trial, held = study.sample.trial(formula), study.sample.held_out(formula)
    if not trial or not held:
        return None
    of_logs = any(formula.factors_of(column)[0].kind == "call" for column in columns)
    view = trial
    if main:  # these two were fitted on all the rows
        view = view_of(study, study.model if formula == study.formula else study.fit.twin or study.model)
    shown = changes if main else []
    if columns and columns[0] not in [change.variable for change in shown]:
        shown = [*shown, *changes_for(study, study.view, columns[0])]
    if columns and not main:
        own = [change for change in changes if change.variable in columns][:1] or shown
        step = Change(own[0].variable, "step", study.plan.variable(own[0].variable).step or 1.0)
        shown = [Change(own[0].variable, "percent", 10.0) if of_logs else step]
    searched = study.search.trial(formula)
    form = ScaleForm(
        name=FORM_NAMES[bool(formula.log_base), of_logs],
        formula=str(formula),
        aic=_aic(study, trial),
        accuracy=held.accuracy,
        coverage=held.coverage_by_fifth(),
        patterns=tuple(pattern for pattern in PATTERNS if pattern in study.findings(formula).main),
        effects=tuple(filter(None, (effect_of(view, change) for change in shown))),
        chart=scatter(searched, None) if main and searched else None,
    )
    return Tried(form, held)


def _aic(study: Study, trial: Trial) -> float:
    """On the outcome's own scale: a log model's likelihood takes the Jacobian."""
    model = trial.model
    likelihood = log_likelihood(study, model)
    if not study.fit.complete:
        likelihood = model.solution.log_likelihood + float(np.log(trial.weights).sum()) / 2
    if base := trial.formula.log_base:
        likelihood -= float(np.log(trial.actual * math.log(base)).sum())
    return 2 * (model.rank + 1) - 2 * likelihood


def _lower(level: float, log: float, margin: float) -> Vote:
    return "log" if log < level - margin else "level" if level < log - margin else "either"


def _winner(votes: dict[str, Vote]) -> Vote:
    score = sum(VOTE_WEIGHTS[key] * {"log": 1, "level": -1, "either": 0}[vote] for key, vote in votes.items())
    return "log" if score >= 2 else "level" if score <= -2 else "either"


def _votes(amounts: Tried, percentages: Tried) -> dict[str, Vote]:
    """A measure votes only where the gap is both more than chance and large enough to matter."""
    (level, held_level), (log, held_log) = amounts, percentages
    rows = len(held_level.actual)
    votes = {"aic": _lower(level.aic, log.aic, max(AIC_GAP, 0.01 * rows))}
    for key, power in (("rmse", 2), ("mean_miss", 1)):
        a, b = (np.abs(h.actual - h.predicted) ** power * h.weights for h in (held_level, held_log))
        scale = max(a.max(), b.max())
        a, b = a / scale, b / scale
        votes[key] = _lower(
            a.mean(), b.mean(), max(np.std(a - b) / math.sqrt(rows), 0.005 * power * a.mean())
        )
    unevenness = [float(np.mean(np.abs(np.array(form.coverage) - 0.95))) for form in (level, log)]
    votes["coverage"] = _lower(unevenness[0], unevenness[1], max(0.01, 0.2 / math.sqrt(rows)))
    shapes = [len(set(form.patterns) - {"clusters"}) for form in (level, log)]
    votes["patterns"] = _lower(shapes[0], shapes[1], 0)
    return votes


def _multiplier(study: Study, effects: tuple[Effect, ...]) -> tuple[str | None, tuple[Effect, ...]]:
    """The first clear percentage, as an amount in each group or at each end of the predictions."""
    model, view = study.model, study.view
    clear = [
        e
        for e in effects
        if e.percent and e.percent.direction and not model.design.partners(e.change.variable)
    ]
    clear = [
        e
        for e in clear
        if e.change.kind == "percent"
        or model.formula.factors_of(e.change.variable) == [name(e.change.variable)]
    ]
    if not clear or not (percent := clear[0].percent):
        return None, ()
    effect = clear[0]
    others = [
        c
        for c in model.predictors
        if c != effect.change.variable and 1 < len(study.variables[c].levels) <= MAX_GROUPS
    ]
    by = next((column for column in others if study.variables[column].kind == "category"), None)
    if by:
        members = {label: np.asarray(view.rows[by] == label) for label in study.variables[by].levels}
    else:
        low, high = np.quantile(view.fitted, [0.2, 0.8])
        members = {
            "lowest fifth": view.fitted <= low,
            "all": view.fitted == view.fitted,
            "highest fifth": view.fitted >= high,
        }
    bases = {label: float(view.actual[inside].mean()) for label, inside in members.items() if inside.any()}
    return by, tuple(
        replace(
            effect,
            at=label,
            base=base,
            amount=Range(percent.estimate * base, percent.low * base, percent.high * base),
        )
        for label, base in bases.items()
    )
