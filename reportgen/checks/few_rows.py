"""So few rows that passing the other checks says little."""

from __future__ import annotations

from reportgen.analysis.effects.levels import fewest_compared
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import Harm
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    model, outcome = context.study.model, context.study.variables.outcome
    kind, count = "rows", model.n
    if outcome.kind == "share":  # the rarer outcome carries the information
        trials = outcome.trials.total if outcome.trials else model.n
        share = outcome.mean
        if context.study.plan.weights.kind == "survey":  # cases are often sampled far more than their share
            share = float(context.study.reported.actual.mean())
        events = round(trials * min(share, 1 - share))
        if events <= count:
            kind, count = "events", events
    if model.exact:
        return None
    if count >= thresholds.FEW_ROWS:
        return _small_group(context)
    harm: Harm = "care" if count < thresholds.VERY_FEW_ROWS else "noted"
    return Finding("few_rows", kind, harm, facts={"count": count})


def _small_group(context: Context) -> Finding | None:
    """However many rows the other side of a comparison has."""
    study = context.study
    if not (study.plan.focus and study.fit.complete and len(study.reported) == study.model.n):
        return None
    effect = context.answers[0]  # of several levels, the gap that page 1 quotes
    change = effect.change
    if change.kind != "level" or change.partner or not effect.direction:
        return None
    count = fewest_compared(study.reported, change, study.reported.rows)
    # A yes or a no says less than an amount does.
    fewest = (
        thresholds.VERY_FEW_ROWS if study.variables.outcome.kind == "share" else thresholds.VERY_SMALL_GROUP
    )
    if count >= fewest or study.formula.has_trials or study.formula.is_rate:
        return None
    return Finding("few_rows", "group", "care", facts={"count": count})
