"""Whether a prediction's range holds on rows that the model has not seen, and stays within what can occur."""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import Harm
from reportgen.verdict import thresholds

FEWEST_ROWS = 50


def check(context: Context) -> Finding | None:
    study, found = context.study, context.validation
    if found and study.model.n >= FEWEST_ROWS:
        short = study.confidence - found.coverage
        if short > thresholds.SHORT_COVERAGE:
            harm: Harm = "unsafe" if short > thresholds.FAR_SHORT_COVERAGE else "care"
            return Finding(
                "ranges", "narrow", harm, facts={"covered": found.coverage, "meant": study.confidence}
            )
    stretched = [each for each in context.scenarios if each.outside or each.unlikely]
    is_forecast = all(each.outside == (study.plan.roles.time,) for each in stretched)
    doubts = {
        "other_times" if is_forecast else "stretched": [each.name for each in stretched],
        "impossible": [each.name for each in context.scenarios if each.impossible],
        "unprecedented": [each.name for each in context.scenarios if each.unprecedented],
    }
    for kind, names in doubts.items():
        if names:
            return Finding("ranges", kind, "care", facts={"count": len(names)}, levels=tuple(names))
    return None
