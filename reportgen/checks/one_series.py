"""A before and after in which a side is a single series, so that its own shocks pass for the change.

The range allows for noise from period to period, but not for a lasting shift in that one series
(Donald and Lang, 2007). With errors clustered by subject, `few_clusters` judges the same thing.
"""

from __future__ import annotations

import pandas as pd

from reportgen.analysis.effects.levels import members
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding


def check(context: Context) -> Finding | None:
    study, time = context.study, context.dependence.time
    if not (study.plan.spec.change and time and study.fit.complete) or study.plan.errors.clusters:
        return None
    change = context.answers[0].change
    if not change.partner or study.model.exact:
        return None
    sides = [
        study.reported.rows[time][members(level, study.reported, change.variable)] for level in ("1", "0")
    ]
    periods = [pd.unique(side) for side in sides]
    # Rows that each have a time of their own, as orders do, are no series.
    shared = len(set(periods[0]) & set(periods[1]))
    if 2 * shared < min(map(len, periods)) or len(periods[0]) < len(sides[0]):
        return None
    return Finding("one_series", "alone", "care")
