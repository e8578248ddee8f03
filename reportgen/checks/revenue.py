"""Whether a refit changes what a price does to revenue.

Near an elasticity of -1, a move that is too small to matter for sales can turn a gain into a loss.
"""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.questions.price import revenue_change
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    for refit in sorted(context.tried, key=lambda each: -each.move.margins):
        # Another scale asks another question, and a move that does harm has its own check.
        if refit.kind == "scale" or refit.harm != "none":
            continue
        if refit.move.sureness < thresholds.SURE or refit.move.margins < thresholds.OUTSIDE:
            continue
        before = revenue_change(context.study, refit.before)
        after = revenue_change(context.study, refit.after)
        if before and after and before.direction != after.direction:
            facts = {"revenue_low": after.low, "revenue_high": after.high}
            lines = context.lines_for(refit) if refit.formula != context.study.formula else None
            return Finding("revenue", "depends", "care", refit.variable, facts, refit, spec_lines=lines)
    return None
