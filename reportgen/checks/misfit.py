"""A pattern in the misses that is strong enough to spoil predictions, or a ranking of the variables."""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import Harm
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    study = context.study
    for pattern in (context.model.patterns["clusters"], context.model.patterns["curve"]):
        cure, column = pattern.cure, pattern.variable
        curable = (
            cure
            and cure.before
            and cure.after
            and cure.after.rmse < thresholds.BETTER_MODEL * cure.before.rmse
        )
        strong = pattern.detected and column and pattern.strength > 2 * thresholds.STRONG_PATTERN
        if curable or strong:
            kind = "regular" if column in study.formula.inputs else "unused" if column else "unnamed"
            # An unused column may be a result of the outcome, and would then seem to help.
            harm: Harm = (
                "noted" if kind == "unused" and column not in (study.plan.considered or ()) else "care"
            )
            # A shape on the scale of odds or of logs of counts need not show in the misses themselves.
            plain = pattern.shape in ("bowl", "arch") and study.model.family.least_squares
            if kind == "regular" and (plain or pattern.shape == "interaction"):
                kind = str(pattern.shape)
            partner = (pattern.partner,) if pattern.partner else ()
            lines = cure.spec_lines if cure and curable else None
            return Finding("misfit", kind, harm, column, others=partner, spec_lines=lines)
    return None
