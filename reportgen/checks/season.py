"""A focus and an outcome that both follow the seasons, which links them whatever the truth."""

from __future__ import annotations

import numpy as np

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.formulas.nodes import call, name
from reportgen.verdict.rule import at_most

FEWEST_DAYS = 700  # each month is then seen twice, so that it is not just a stretch of time
FEWEST_ROWS = 48
SAME = 1e-6  # margins


def check(context: Context) -> Finding | None:
    study, plan, time = context.study, context.study.plan, context.dependence.time
    if not (time and plan.focus) or plan.spec.randomised or plan.spec.change:
        return None
    if plan.headers[time].kind != "date" or time in plan.sources(study.formula.inputs):
        return None
    dates = study.fit.sample[time]
    if len(dates) < FEWEST_ROWS or np.nanmax(dates) - np.nanmin(dates) < FEWEST_DAYS:
        return None
    formula = study.formula.adding((call("C", call("month", name(time))),))
    refit = context.refitter.refit(Way("trend", time, "season", formula=formula))
    if refit is None or refit.move.margins < SAME:  # the model has the month under another name
        return None
    context.keep(refit)
    if refit.harm == "none":
        return None
    # The season may be how the focus works, as with a thaw, so neither figure is plainly the wrong one.
    harm = at_most("care", refit.harm)
    return Finding("season", "moves", harm, time, refit=refit, spec_lines=context.lines_for(refit))
