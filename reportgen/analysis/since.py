"""What changed since an earlier build."""

from __future__ import annotations

import math

from scipy import special

from reportgen.analysis.effects.contrasts import effect_of
from reportgen.analysis.shared_rows import shared_rows
from reportgen.analysis.study import Study
from reportgen.data.engines.source import Source
from reportgen.errors import ReportgenError
from reportgen.results import (
    Answer,
    Association,
    Change,
    Check,
    Data,
    Effect,
    Model,
    Movement,
    Period,
    Results,
    SinceLast,
    Variable,
)
from reportgen.results.verdict import corrected

MOST_EFFECTS = 12


def earlier_changes(earlier: Results) -> tuple[Change, ...]:
    return tuple(effect.change for each in earlier.associations for effect in each.effects[:1])


def since_last(
    earlier: Results,
    study: Study,
    model: Model,
    answer: Answer | None,
    found: tuple[Association, ...],
    checks: tuple[Check, ...],
    data: Data,
    source: Source,
) -> SinceLast:
    if (earlier.outcome.name, earlier.model.scale) != (study.variables.outcome.name, model.scale):
        raise ReportgenError(
            f"--against: the earlier build is of {earlier.model.outcome} "
            f"({earlier.model.family}), and this one of "
            f"{model.outcome} ({model.family}), so their figures do not compare. "
            "Name a build of the same spec."
        )
    movements = []
    for each in found:
        if each.effects and not (answer and each.surest.change == answer.effect.change):
            movements.append(_movement(earlier, study, each.surest, checks))
    answered = _movement(earlier, study, answer.effect, checks) if answer else None
    return SinceLast(
        samples=shared_rows(earlier, study, data, source),
        rows=earlier.n,
        grade=earlier.verdict.grade,
        formula=earlier.model.formula,
        same_model=earlier.model.formula == model.formula,
        answer=answered,
        then=_period(earlier.style.date, earlier.data, earlier.outcome, study, data),
        now=_period(None, data, study.variables.outcome, study, data),  # `branded` names it
        effects=tuple(each for each in movements if each and each != answered)[:MOST_EFFECTS],
    )


def _period(name: str | None, data: Data, outcome: Variable, study: Study, later: Data) -> Period:
    mean = outcome.mean
    if study.formula.is_rate:  # an earlier release kept no rate
        mean = (
            outcome.exposure.rate / outcome.exposure.amount * study.plan.rate_per
            if outcome.exposure
            else math.nan
        )
    if data.treated:  # the outcome's figures are those of the untreated rows alone
        mean = math.nan
    first, last = data.span if data.time == later.time else (math.nan, math.nan)
    return Period(name, first, last, mean)


def _movement(earlier: Results, study: Study, effect: Effect, checks: tuple[Check, ...]) -> Movement | None:
    """Where the step or the reference has changed, the earlier comparison is made again on this model."""
    before = _counterpart(earlier, effect.change)
    if before is None:
        return None
    after = effect if before.change == effect.change else _made_again(study, before.change, effect.change)
    if after is None:
        return None
    before, after = corrected(before, earlier.checks), corrected(after, checks)
    margin = special.ndtri((1 + study.confidence) / 2) * math.hypot(before.std_error, after.std_error)
    return Movement(before=before, after=after, changed=bool(abs(after.estimate - before.estimate) > margin))


def _counterpart(earlier: Results, change: Change) -> Effect | None:
    """The same comparison in the earlier build, or else its main one of the same variable."""
    effects = [earlier.answer.effect, *earlier.answer.effects] if earlier.answer else []
    for each in earlier.associations:
        if each.effects:
            effects += [each.surest, *each.effects]
    alike = [effect for effect in effects if _variables(effect.change) == _variables(change)]
    return min(alike, key=lambda effect: effect.change != change, default=None)


def _variables(change: Change) -> tuple[str, str | None]:
    return change.variable, change.partner.variable if change.partner else None


def _made_again(study: Study, old: Change, new: Change) -> Effect | None:
    """None where the variable has become another kind of thing, or no longer has those levels."""
    if (old.kind == "level") != (new.kind == "level") or old.subject != new.subject:
        return None
    shown = study.variables[old.variable].levels
    if old.kind == "level" and shown and not old.subject and not {old.level, old.reference} <= shown.keys():
        return None
    return effect_of(study.reported, old)
