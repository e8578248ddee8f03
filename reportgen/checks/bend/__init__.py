"""A link that bends or differs between groups, so that one figure does not sum it up."""

from __future__ import annotations

from reportgen.checks.bend.along_itself import along_itself, hidden_bend
from reportgen.checks.bend.with_another import with_another
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    if not context.answers:
        return None
    study, answer = context.study, context.answers[0]
    focus = answer.change.variable
    for pattern in study.findings(study.formula).structure:
        if focus not in (pattern.variable, pattern.partner):
            continue
        strong = pattern.strength > thresholds.STRONG_PATTERN
        if pattern.partner:
            other = pattern.partner if pattern.variable == focus else str(pattern.variable)
            found = with_another(study, answer, other, strong)
        else:
            found = along_itself(study, answer, pattern.shape, strong)
        if found:
            return found
    return hidden_bend(study, answer)
