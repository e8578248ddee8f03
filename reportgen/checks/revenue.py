"""Whether what a price does to revenue can be believed."""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.questions.price import revenue_change
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    return _sales_rise(context) or _depends_on_a_refit(context)


def _sales_rise(context: Context) -> Finding | None:
    """More sales at a higher price are a sign that demand set the price, which a trial rules out."""
    effect = context.answers[0]
    explained = any(refit.harm == "unsafe" for refit in context.tried)
    if effect.estimate <= 0 or explained or context.study.plan.spec.randomised:
        return None
    return Finding("revenue", "sales_rise", "unsafe" if effect.direction else "care")


def _depends_on_a_refit(context: Context) -> Finding | None:
    """Near an elasticity of -1, a move that is too small to matter for sales can turn a gain into a loss."""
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
