"""A before and after in which one series alone has the change, so that its own shocks pass for that.

The range allows for noise from period to period, but not for a lasting shift in that one series.
With errors clustered by subject, `few_clusters` judges the same thing.
"""

from __future__ import annotations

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
    times, changed = study.reported.rows[time], members(change.level, study.reported, change.variable)
    ours, theirs = set(times[changed]), set(times[~changed])
    one_a_period = len(ours) == changed.sum()
    # Rows that each have a time of their own, as orders do, are no series.
    same_periods = 2 * len(ours & theirs) >= min(len(ours), len(theirs))
    return Finding("one_series", "alone", "care") if one_a_period and same_periods else None
