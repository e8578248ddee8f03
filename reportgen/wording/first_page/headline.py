"""The one line that many readers will stop at. It must not stand alone where the rest undoes it."""

from __future__ import annotations

from reportgen.phrasing import numbers as show
from reportgen.phrasing.answer import MOST_ARMS, caused, revenue_move
from reportgen.phrasing.associations import extremes, tells_apart
from reportgen.phrasing.grammar import agree, capital, listed
from reportgen.results import Association, Effect, Validation
from reportgen.wording.words import Words


def subject(words: Words) -> tuple[Association, tuple[Effect, ...]] | None:
    """The one variable that page 1 is about, if there is one, and its effects."""
    results = words.results
    if results.answer:
        return words.ranked[0], results.answer.arms
    if results.lead == "ranking" and len(results.associations) == 1 and results.associations[0].effects:
        return results.associations[0], results.associations[0].effects
    return None


def headline(words: Words) -> str:
    own, caveat = words.results.style.headline, next(filter(None, (c.caveat for c in words.reasons)), None)
    if words.unsafe:
        caveat = (
            words.reasons[0].caveat
            if words.reasons and words.reasons[0].caveat
            else "the checks found a problem"
        )
        return (
            f"{own.rstrip('.')}. But do not rely on it: {caveat}"
            if own
            else capital(_in_doubt(words, caveat))
        )
    if own:
        return own
    finding = _turns(words) or _finding(words)
    return capital(f"{finding}, but {caveat}" if caveat else finding)


def _in_doubt(words: Words, caveat: str) -> str:
    """It gives no figure, since a figure would be remembered."""
    association, effects = subject(words) or (None, ())
    if association is None or len(effects) > 1 or effects[0].change.partner:
        return f"no reliable {'predictions' if words.results.lead == 'accuracy' else 'answer'} yet: {caveat}"
    if not effects[0].direction:
        return (
            f"no link shows between {words.label(association.variable)} and {words.the_outcome}, but {caveat}"
        )
    outcome = f"{'a ' if words.yes_or_no else ''}{words.way(effects[0].direction)} {words.outcome}"
    return f"{words.change(effects[0].change)} seems to go with {outcome}, but {caveat}"


def _finding(words: Words) -> str:
    results = words.results
    if found := subject(words):
        association, effects = found
        return (
            _one_effect(words, association, effects[0])
            if len(effects) == 1
            else _arms(words, association, effects)
        )
    if results.lead == "accuracy" and results.validation:
        return _accuracy(words, results.validation)
    if not (top := [each.variable for each in words.strongest[:3]]):
        return f"we find no variable with a clear link of its own to {words.the_outcome}"
    if len(words.strongest) == 1:
        return f"only {words.label(top[0])} has a clear link of its own to {words.the_outcome}"
    return (
        f"{words.labels(top)} {agree(len(top) > 1, 'explains', 'explain')} the most about {words.the_outcome}"
    )


def _one_effect(words: Words, association: Association, effect: Effect) -> str:
    answer, change = words.results.answer, effect.change
    size = "" if effect.direction or words.exact else f": {words.between(effect)}"
    if change.partner:
        return _before_and_after(words, effect)
    if not effect.direction and association.clear and any(slopes.clear for slopes in association.slopes):
        return (
            f"{words.outcome_verb('varies', 'vary')} with {words.label(change.variable)}, "
            "and no single figure sums it up"
        )
    if answer and answer.randomised:
        if words.yes_or_no and effect.direction:
            size = f", from {show.percent(effect.base)} to {show.percent(effect.base + effect.estimate)}"
        return f"{words.change(change)} {caused(words, effect)}{size}"
    alike = answer and (answer.held_constant or words.results.model.absorbed)
    text = (
        f"{'comparing like with like, ' if alike else ''}{words.change(change)} goes with "
        f"{words.difference(effect)}"
    )
    if answer and answer.revenue and effect.direction:
        return f"{text}, so revenue {revenue_move(answer.revenue)}"
    return f"{text}{' on average' if association.slopes else ''}{size}"


def _before_and_after(words: Words, effect: Effect) -> str:
    change = effect.change
    ours, theirs = (words.level(change.variable, level) for level in (change.level, change.reference))
    if not effect.direction:
        return (
            f"we cannot tell whether the change moved {words.the_outcome} for {ours}: "
            f"the effect lies {words.between(effect)}"
        )
    moved = f"{'rose' if effect.direction > 0 else 'fell'} by {words.unsigned(effect)}"
    return f"after the change, {words.the_outcome} {moved} for {ours}, relative to {theirs}"


def _arms(words: Words, association: Association, effects: tuple[Effect, ...]) -> str:
    column, answer = association.variable, words.results.answer
    clear = sorted((each for each in effects if each.direction), key=lambda each: -abs(each.estimate))
    differs = f"{words.outcome_verb('differs', 'differ')} by {words.label(column)}"
    if not (association.clear and clear):
        return (
            differs
            if association.clear
            else f"we find no clear difference in {words.the_outcome} by {words.label(column)}"
        )
    if len(effects) > MOST_ARMS:
        return differs
    reference = words.level(column, clear[0].change.reference)
    unclear = listed([words.level(column, each.change.level) for each in effects if not each.direction])
    if answer and answer.randomised:
        parts = [f"{words.level(column, each.change.level)} {caused(words, each)}" for each in clear]
        parts[1:] = [part.replace(f" {words.the_outcome} by", " it by") for part in parts[1:]]
        return f"compared with {reference}, {listed(parts)}" + (
            f"; {unclear} made no clear difference" if unclear else ""
        )
    parts = [
        f"{words.unsigned(e)} {words.way(e.direction, counted=False)} for "
        f"{words.level(column, e.change.level)}"
        for e in clear
    ]
    return f"compared with {reference}, {words.outcome_verb('is', 'are')} {listed(parts)}" + (
        "; the rest are unproven" if unclear else ""
    )


def _accuracy(words: Words, found: Validation) -> str:
    if words.yes_or_no and found.held_out.auc > 0:
        return f"{tells_apart(words)} {show.percent(found.held_out.auc)} of the time"
    miss = show.usual_miss(found.held_out, words.measured)[1]
    outcome = words.outcome if words.is_rate else words.the_outcome  # a miss is a count
    return f"the model typically predicts {outcome} to within {show.gap(miss, words.measured)}"


def _turns(words: Words) -> str | None:
    """An average would hide effects in both directions."""
    association, effects = subject(words) or (None, ())
    if association is None or len(effects) > 1 or effects[0].change.partner:
        return None
    for slopes in association.slopes:
        if {-1, 1} <= {each.direction for each in slopes.effects}:
            change = words.change(effects[0].change)
            return (
                "no single figure sums it up: "
                f"the difference in {words.outcome} for {change} runs {extremes(words, slopes)}"
            )
    return None
