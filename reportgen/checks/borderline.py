"""An answer so near the edge that most of the other calculations reach another conclusion."""

from __future__ import annotations

import math
from collections.abc import Sequence

from reportgen.analysis.effects.gaps import widest_gap
from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Refit
from reportgen.results import Effect
from reportgen.verdict import thresholds
from reportgen.verdict.rule import Move


def check(context: Context) -> Finding | None:
    answer = context.answers[0]
    own = [each for each in context.associations if each.variable == answer.change.variable]
    if len(context.answers) > 1 and answer.direction and not any(each.clear for each in own):
        # The widest gap of several. With few clusters the joint test can miss one that Bonferroni's finds.
        survives = any(_widest_gap_survives(context.study, each.effects) for each in own)
        return Finding("borderline", "widest_gap", "care") if survives else None
    refits = [each for each in context.tried if each.after.change == answer.change]
    if any(refit.harm != "none" and refit.kind not in ("column", "scale", "cure") for refit in refits):
        return None  # its own check names the cause
    refits = [refit for refit in refits if not _reshapes_the_focus(context.study, refit)]
    is_considered = context.study.plan.considered is not None
    if refit := _of_a_majority([each for each in refits if each.kind != "column" or is_considered]):
        return Finding("borderline", _kind(refit), "care", refit=refit)
    if refit := _of_a_majority([each for each in refits if each.kind == "column"]):
        # An unused column may be no fair control, so this is for the analyst.
        return Finding("borderline", f"{_kind(refit)}_by_column", "noted", refit.variable, refit=refit)
    return None


def _of_a_majority(refits: Sequence[Refit]) -> Refit | None:
    """The first that reaches another conclusion, if most of them do."""
    against = [refit for refit in refits if _contradicts(refit.move)]
    if 2 * len(against) <= len(refits) or any(refit.harm == "unsafe" for refit in against):
        return None
    return against[0]


def _kind(refit: Refit) -> str:
    return "unclear_otherwise" if refit.move.before.direction else "clear_otherwise"


def _widest_gap_survives(study: Study, effects: Sequence[Effect]) -> bool:
    """Bonferroni's correction: for all pairs, or for those with the reference if the spec states one."""
    widest = widest_gap(study, effects) if len(effects) > 1 else None
    if widest is None:
        return False
    change, pairs = widest.change, math.comb(len(effects) + 1, 2)
    has_reference = effects[0].change.reference in (change.level, change.reference)
    if has_reference and study.plan.states_reference(change.variable):
        pairs = len(effects)
    return study.is_clear(widest.p_value * pairs)


def _reshapes_the_focus(study: Study, refit: Refit) -> bool:
    """A curve can average to little, and still be a clear link."""
    focus = refit.after.change.variable
    return refit.kind == "cure" and refit.formula.factors_of(focus) != study.formula.factors_of(focus)


def _contradicts(move: Move) -> bool:
    """A refit that only widens the range, as a column much like the focus does, says nothing against it."""
    if move.before.direction == move.after.direction or not move.changes_conclusion:
        return False
    return bool(move.after.direction) or move.share > thresholds.SOME
