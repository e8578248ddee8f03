"""A link that was not the same early and late, so that its average is no guide to what comes next."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from reportgen.analysis.effects.levels import fewest_compared
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import SMALLEST_GROUP, Effect
from reportgen.verdict import thresholds

FEWEST_PERIODS = 10


def check(context: Context) -> Finding | None:
    study, time = context.study, context.study.plan.roles.time
    if not (time and study.plan.focus) or study.plan.spec.change or study.model.exact:
        return None
    if len(context.answers) > 1 or time in study.plan.sources([study.plan.focus]):
        return None
    answer, rows = context.answers[0], study.fit.sample
    periods = np.unique(rows[time][~np.isnan(rows[time])])
    if len(periods) < FEWEST_PERIODS or len(rows) < 2 * thresholds.FEW_ROWS:
        return None
    middle = np.median(periods)
    halves = rows.where(rows[time] <= middle), rows.where(rows[time] > middle)
    if min(fewest_compared(study.reported, answer.change, half) for half in halves) < SMALLEST_GROUP:
        return None
    early, late = map(context.refitter.on_rows, halves)
    if not (early and late and _p_value(early, late, study.confidence) < thresholds.SIGNIFICANT):
        return None
    if abs(late.estimate - early.estimate) < thresholds.SLOPES_DIFFER * abs(answer.estimate):
        return None
    return Finding("unstable", "halves", "care", time, effects=(early, late))


def _p_value(one: Effect, other: Effect, confidence: float) -> float:
    """From the ranges, which allow for few degrees of freedom where the standard errors do not."""
    error = math.hypot(one.margin, other.margin) / special.ndtri((1 + confidence) / 2)
    return float(2 * special.ndtr(-abs(one.estimate - other.estimate) / error))
