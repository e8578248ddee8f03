"""What to do next, the most useful first. Every step follows from the verdict."""

from __future__ import annotations

from collections.abc import Iterator

from reportgen.phrasing.answer import REVENUE_IN_DOUBT
from reportgen.wording.first_page.headline import subject
from reportgen.wording.words import Words

STEPS = 3
WORTH_IT = 0.97  # of the average miss
SHORT = 70  # letters of a cure's description


def next_steps(words: Words) -> list[str]:
    mend = [
        check.advice
        for check in words.reasons
        if check.advice and (check.status == "problem" or not words.unsafe)
    ]
    if words.unsafe:
        return (
            [*mend[: STEPS - 1], "Until then, make no decision on the figures as fitted."]
            if mend
            else ["Ask the analyst to build the report again."]
        )
    noted = [
        check.advice
        for check in words.results.checks
        if check.featured and check.advice and check.advice not in mend
    ]
    # Where a refit gives a second figure, the first one's range is not the one to plan on.
    use = [] if any(check.cured and check.advice for check in words.reasons) else [_how_to_use(words)]
    return [*mend[: STEPS - 1], *use, *noted, *([] if mend else _improvements(words))][:STEPS]


def _how_to_use(words: Words) -> str:
    answer, found = words.results.answer, subject(words)
    if words.results.lead == "accuracy":
        return (
            "Use the predictions to rank cases like those in the data."
            if words.yes_or_no
            else "Quote each prediction with its range, and only for cases like those in the data."
        )
    if not found:
        if not words.strongest:
            return "Read nothing into any single figure here, since none stands clear of chance."
        return "Look first at the variables that explain most, but do not take them for proven causes."
    effects = found[1]
    span = f"the range, {words.span(effects[0])}," if len(effects) == 1 else "the ranges"
    if not any(effect.direction for effect in effects):
        anywhere = f"anywhere from {words.span(effects[0])}" if len(effects) == 1 else "anywhere in its range"
        return f"Do not count on a difference, or on there being none: the true figure could be {anywhere}."
    if answer and answer.revenue and not answer.revenue.direction:
        return REVENUE_IN_DOUBT
    if answer and (answer.randomised or answer.effect.change.partner):
        return f"Plan on {span} and not on a single estimate."
    return f"Use {span} to compare {words.rows}. A deliberate change might do more or less than that."


def _improvements(words: Words) -> Iterator[str]:
    """They leave the answer as it is, and so are offered, not urged."""
    results = words.results
    clusters = results.model.patterns["clusters"]
    opening = (
        "For closer predictions"
        if results.lead == "accuracy"
        else f"If you also need to predict single {words.rows}"
    )
    cure = results.suggested
    if cure and cure.before and cure.after and cure.after.mean_miss < WORTH_IT * cure.before.mean_miss:
        refit = (
            f"refit with {cure.description}"
            if len(cure.description) < SHORT
            else "use this report's suggested model"
        )
        yield f"{opening}, ask the analyst to {refit}."
    elif results.model.other_scale_fits_better:
        yield f"{opening}, ask the analyst to refit in {'amounts' if words.in_percent else 'percentages'}."
    if clusters.detected and clusters.variable is None:
        yield f"Find out what divides the {words.rows} into groups, and record it."
