"""An answer so near the edge that most of the other calculations reach another conclusion."""

from __future__ import annotations

import math

from reportgen.analysis.effects.changes import changes_for
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import Effect
from reportgen.verdict import thresholds
from reportgen.verdict.rule import Move


def check(context: Context) -> Finding | None:
    answer = context.answers[0]
    own = [each for each in context.associations if each.variable == answer.change.variable]
    if len(context.answers) > 1 and answer.direction and not any(each.clear for each in own):
        # The widest gap of several. With few clusters the joint test can miss one that Bonferroni's finds.
        others = max((len(each.effects) for each in own), default=0)
        pairs = others if _is_against_stated_reference(context, answer) else math.comb(others + 1, 2)
        survives = pairs > 1 and context.study.is_clear(answer.p_value * pairs)
        return Finding("borderline", "widest_gap", "care") if survives else None
    refits = [each for each in context.tried if each.after.change == answer.change]
    if any(refit.harm != "none" and refit.kind not in ("column", "scale", "cure") for refit in refits):
        return None  # its own check names the cause
    against = [refit for refit in refits if _contradicts(refit.move)]
    if 2 * len(against) <= len(refits) or any(refit.harm == "unsafe" for refit in against):
        return None
    kind = "unclear_otherwise" if against[0].move.before.direction else "clear_otherwise"
    if all(refit.kind == "column" for refit in against):  # whether that is a fair control is not known
        return Finding("borderline", f"{kind}_by_column", "care", against[0].variable)
    return Finding("borderline", kind, "care", facts={"count": len(against), "tried": len(refits)})


def _is_against_stated_reference(context: Context, gap: Effect) -> bool:
    """The spec then asks only for each level against that one."""
    column = gap.change.variable
    reference = changes_for(context.study, column)[0].reference
    return context.study.plan.states_reference(column) and reference in (
        gap.change.level,
        gap.change.reference,
    )


def _contradicts(move: Move) -> bool:
    """A refit that only widens the range, as a column much like the focus does, says nothing against it."""
    if move.before.direction == move.after.direction or not move.changes_conclusion:
        return False
    return bool(move.after.direction) or move.share > thresholds.SOME
