"""A pattern in the misses that is strong enough to spoil predictions, or a ranking of the variables."""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    for pattern in (context.model.patterns["clusters"], context.model.patterns["curve"]):
        cure = pattern.cure
        if (
            cure
            and cure.before
            and cure.after
            and cure.after.rmse < thresholds.BETTER_MODEL * cure.before.rmse
        ):
            facts = {"miss": cure.before.mean_miss, "cured_miss": cure.after.mean_miss}
            return Finding("misfit", "curable", "care", pattern.variable, facts, spec_lines=cure.spec_lines)
        if pattern.detected and pattern.variable and pattern.strength > 2 * thresholds.STRONG_PATTERN:
            return Finding("misfit", "regular", "care", pattern.variable)
    return None
