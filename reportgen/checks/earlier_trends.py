"""For a difference in differences: whether the two groups were already moving apart."""

from __future__ import annotations

import math

import numpy as np

from reportgen.analysis.effects.levels import members
from reportgen.analysis.study import Sample
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.errors import ReportgenError
from reportgen.formulas.nodes import name
from reportgen.verdict import thresholds
from reportgen.verdict.rule import at_least

FEWEST_PERIODS = 2  # can show that the groups were parting
ENOUGH_PERIODS = 3  # can show that they were not


def check(context: Context) -> Finding | None:
    study, time, change = context.study, context.dependence.time, context.answers[0].change
    if not change.partner or study.model.exact:
        return None
    untested = Finding("earlier_trends", "untested", "noted") if study.plan.spec.change else None
    if not time:
        return untested
    is_earlier = members(change.partner.reference, study.reported, change.partner.variable)
    earlier, later = study.fit.sample.where(is_earlier), study.fit.sample.where(~is_earlier)
    # Two groups of people are no before and after, whatever else the table has that looks like a time.
    if not (study.plan.spec.change or np.nanmax(earlier[time]) <= np.nanmin(later[time])):
        return None
    periods = len(np.unique(earlier[time]))
    if periods < FEWEST_PERIODS:
        return untested
    group = study.formula.factors_of(change.variable)[0]
    apart = study.formula.adding((name(time),), (group, name(time)))
    before = Sample(earlier, study.fit).refit(apart)
    if before is None:
        return untested
    columns = before.model.design.columns_of_product(time, change.variable)
    try:
        p_value = before.model.test_columns(columns).p_value
    except ReportgenError:
        return untested
    if math.isnan(p_value):  # one row to a group and period leaves nothing to judge two periods by
        return untested
    is_sure, refit = p_value < thresholds.SIGNIFICANT, None
    if is_sure or study.is_clear(p_value):
        refit = context.refitter.refit(Way("trend", time, "by_group", formula=apart))
    # A weaker sign of a trend is enough, if allowing for it moves the answer.
    if not (is_sure or (refit and refit.harm != "none")):
        if periods < ENOUGH_PERIODS:
            return untested
        return Finding("earlier_trends", "alike", "none", featured=True)
    context.keep(refit)
    if refit is None:
        return Finding("earlier_trends", "apart", "care", time)
    harm = at_least("care", refit.harm) if is_sure else "care"
    return Finding("earlier_trends", "apart", harm, time, refit=refit, spec_lines=context.lines_for(refit))
