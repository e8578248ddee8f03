"""The sentences that answer the question."""

from __future__ import annotations

from collections.abc import Sequence

from reportgen.phrasing import numbers as show
from reportgen.phrasing.associations import levels_sentence, varies_sentence
from reportgen.phrasing.grammar import agree, capital, listed
from reportgen.phrasing.phrases import Phrases
from reportgen.results import Answer, Association, Effect, Range

MOST_ARMS = 4  # named one by one
REVENUE_IN_DOUBT = "Do not count on a change in price to raise revenue, or to lower it."


def answer_sentences(say: Phrases, answer: Answer, focus: Association, absorbed: Sequence[str]) -> list[str]:
    effect, among = answer.effect, _among(say, answer, absorbed)
    if effect.change.partner:
        return _difference_in_differences(say, answer)
    if len(answer.arms) > 1:
        found = [capital(f"{among}, {_arms(say, answer, focus)}" if among else _arms(say, answer, focus))]
    elif answer.randomised:
        found = [capital(f"{say.change(effect.change)} {caused(say, effect)}{_its_range(say, effect)}.")]
    elif answer.alone and (answer.moved or answer.alone.direction != effect.direction):
        found = [
            f"At face value, {say.change(effect.change)} goes with {say.difference(answer.alone)}.",
            capital(f"{among}, the difference is {_size(say, effect)}."),
            _what_moved_it(say, answer),
        ]
    elif among:
        found = [capital(f"{among}, {say.change(effect.change)} goes with {say.with_range(effect)}.")]
    else:
        found = [
            capital(
                f"{say.change(effect.change)} goes with {say.with_range(effect)}, "
                "with nothing else held constant."
            )
        ]
    found += [
        _rivals(say, answer),
        _elasticity(say, answer),
        _both_levels(say, answer),
        _in_amounts(say, answer),
    ]
    if effect.change.together and focus.effects:
        found.append(f"Of that, {say.size(focus.effects[0])} comes in the first period.")
    found += [varies_sentence(say, slopes) for slopes in focus.slopes[:2] if slopes.clear]
    return list(filter(None, found))


def caused(say: Phrases, effect: Effect) -> str:
    """For a randomised focus: 'raised the score by 6.6'."""
    if not effect.direction:
        return f"made no clear difference to {say.the_outcome}"
    return f"{'raised' if effect.direction > 0 else 'lowered'} {say.the_outcome} by {say.unsigned(effect)}"


def _its_range(say: Phrases, effect: Effect) -> str:
    if say.exact:
        return ""
    return f" ({say.range_name}: {say.span(effect)})" if effect.direction else f": {say.between(effect)}"


def _size(say: Phrases, effect: Effect) -> str:
    return (
        say.size(effect) + _its_range(say, effect) if effect.direction or say.exact else say.between(effect)
    )


def _among(say: Phrases, answer: Answer, absorbed: Sequence[str]) -> str:
    alike = f"among {say.rows} alike in {say.labels(answer.held_constant)}" if answer.held_constant else ""
    if answer.randomised or not absorbed:
        return "" if answer.randomised else alike
    within = f"comparing each {say.label(absorbed[0])} with itself"
    if absorbed[1:]:
        within += f" over time, and allowing for {say.labels([*absorbed[1:], *answer.held_constant])}"
    elif answer.held_constant:
        within += f", and allowing for {say.labels(answer.held_constant)}"
    return within


def _arms(say: Phrases, answer: Answer, focus: Association) -> str:
    if len(answer.arms) > MOST_ARMS:
        return levels_sentence(say, focus)
    names = {arm: say.level(answer.variable, arm.change.level) for arm in answer.arms}
    clear, unclear = [arm for arm in names if arm.direction], [arm for arm in names if not arm.direction]
    opening = f"compared with {say.level(answer.variable, answer.effect.change.reference)}"
    if answer.randomised:
        each = [f"{names[arm]} {caused(say, arm)}{_its_range(say, arm)}" for arm in (*clear, *unclear)]
        return f"{opening}, {'; '.join(each)}."
    parts = [
        f"{say.unsigned(arm)} {say.way(arm.direction, counted=False)} for {names[arm]}{_its_range(say, arm)}"
        for arm in clear
    ]
    if unclear:
        size = f" ({say.between(unclear[0])})" if len(unclear) == 1 else ""
        parts.append(f"not clearly different for {listed([names[arm] for arm in unclear], last='or')}{size}")
    return (
        f"{'and ' if answer.held_constant else ''}{opening}, {say.outcome_verb('is', 'are')} {listed(parts)}."
    )


def _difference_in_differences(say: Phrases, answer: Answer) -> list[str]:
    effect, change = answer.effect, answer.effect.change
    ours, theirs = (say.level(change.variable, level) for level in (change.level, change.reference))
    found = []
    if answer.before_after:
        moves = [" to ".join(say.mean(y) for y in series.y) for series in answer.before_after]
        subject = f"{'typical' if say.in_percent else 'average'} {say.outcome}"
        if say.per:
            subject = say.the_outcome + say.per
        found.append(
            f"From before to after, {subject} went from {moves[0]} for {ours}, "
            f"and from {moves[1]} for {theirs}."
        )
    alike = f", among {say.rows} alike in {say.labels(answer.held_constant)}," if answer.held_constant else ""
    return [*found, f"The difference between the two changes{alike} is {_size(say, effect)}."]


def _what_moved_it(say: Phrases, answer: Answer) -> str:
    if not answer.movers or not (answer.effect.direction or (answer.alone and answer.alone.direction)):
        return ""
    verb = agree(len(answer.movers) > 1, "accounts", "account")
    return capital(f"{say.labels(answer.movers)} {verb} for most of the gap between those two figures.")


def _rivals(say: Phrases, answer: Answer) -> str:
    if not (effect := answer.rivals) or len(answer.arms) > MOST_ARMS:
        return ""
    first, second = (
        say.level(answer.variable, each) for each in (effect.change.level, effect.change.reference)
    )
    if not effect.direction:
        return f"Between {first} and {second} there is no clear difference."
    return (
        f"Set against {second}, {first} is clearly {say.way(effect.direction, counted=False)}: "
        f"{say.sized(effect)}."
    )


def revenue_name(say: Phrases, answer: Answer) -> str:
    return f"revenue ({say.label(answer.variable)} times {say.outcome})"


def _elasticity(say: Phrases, answer: Answer) -> str:
    if not (elasticity := answer.elasticity):
        return ""
    at = "" if answer.effect.change.kind == "percent" else " at the average price"
    text = f"That is an elasticity of {show.within(elasticity.estimate, elasticity).lstrip('+')}{at}"
    if not (revenue := answer.revenue):
        return f"{text}."
    return f"{text}, so {revenue_name(say, answer)} {revenue_phrase(revenue)}."


def revenue_figures(revenue: Range) -> tuple[str, str]:
    """The change, and its range."""
    size, low, high = (
        show.percent_change(end, revenue) for end in (revenue.estimate, revenue.low, revenue.high)
    )
    return size, f"{low} to {high}"


def revenue_move(revenue: Range) -> str:
    if not revenue.direction:
        return "shows no clear change"
    return f"{'rises' if revenue.direction > 0 else 'falls'} by {revenue_figures(revenue)[0].lstrip('+−')}"


def revenue_phrase(revenue: Range) -> str:
    return f"{revenue_move(revenue)} ({revenue_figures(revenue)[1]})"


def _both_levels(say: Phrases, answer: Answer) -> str:
    """Three points is little beside 60%, and much beside 6%."""
    effect = answer.effect
    if (
        not (say.yes_or_no or answer.randomised)
        or len(answer.arms) > 1
        or not effect.direction
        or say.in_percent
    ):
        return ""
    start, end = (
        show.level(value, say.measured) for value in (effect.base, effect.base + effect.amount.estimate)
    )
    return f"On average, that is about {end} against {start}." if start != end else ""


def _in_amounts(say: Phrases, answer: Answer) -> str:
    effect = answer.effect
    if (
        not (say.in_percent and effect.direction and effect.amount.direction)
        or len(answer.arms) > 1
        or answer.revenue
    ):
        return ""
    if say.per:
        return f"That is about {say.difference(effect, False)}."
    return f"For an average {say.row}, {say.size(effect)} means about {say.difference(effect, False)}."
