"""The one line that many readers will stop at. It must not stand alone where the rest undoes it."""

from __future__ import annotations

from reportgen.formatting import capital
from reportgen.results import Association, Effect
from reportgen.wording.associations import extremes, lead_effect, strongest
from reportgen.wording.card import all_verdicts
from reportgen.wording.phrases import Words

LITTLE = 0.05  # held-out R²


def headline_effect(words: Words) -> Effect | None:
    if words.results.answer:
        return words.results.answer.effect
    return next(map(lead_effect, strongest(words)), None)


def headline(words: Words) -> str:
    found = words.results.associations
    if (effect := headline_effect(words)) is None:
        if len(found) == 1:
            return f"We find no clear link between {words.label(found[0].variable)} and {words.outcome}"
        return f"We find no variable with a clear link of its own to {words.outcome}"
    association = next(each for each in found if each.variable == effect.change.variable)
    several = association.slopes or len(association.effects) > 1
    if several and not effect.amount.direction and words.is_clear(association.p_value):
        return capital(
            f"{words.outcome} varies with {words.label(association.variable)}, but no single figure "
            "sums it up"
        )
    opening, average = (
        "comparing like with like, " * (len(found) > 1),
        " on average" * bool(association.slopes),
    )
    caveat = _caveat(words, effect, association)
    finding = f"{opening}{words.change(effect.change)} goes with {words.difference(effect)}{average}"
    return capital(f"{finding}, but {caveat}" if caveat else finding)


def _caveat(words: Words, effect: Effect, association: Association) -> str | None:
    results, groups = words.results, words.results.model.patterns["clusters"]
    for other in results.answer.alternatives if results.answer else ():
        if other.kind == "cure" and other.effect.amount.direction * effect.amount.direction < 0:
            if groups.variable and groups.cure and groups.cure.formula == other.formula:
                return f"the link reverses once {words.label(groups.variable)} is allowed for"
            return "the link reverses in a better-fitting model"
    for slopes in association.slopes:
        if {-1, 1} <= {each.amount.direction for each in slopes.effects}:
            by = "" if slopes.by == association.variable else f" with {words.label(slopes.by)}"
            return f"this varies{by} {extremes(words, slopes)}"
    if results.model.patterns["curve"].variable == association.variable:
        return "one figure does not fit all cases"
    if problems := sum(verdict.status == "problem" for verdict in all_verdicts(words).values()):
        return f"the checks found {'a problem' if problems == 1 else 'problems'}"
    weak = not results.answer and results.validation and results.validation.held_out.r2 < LITTLE
    return "the model explains very little" if weak else None
