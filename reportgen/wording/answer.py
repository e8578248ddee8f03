"""The two paragraphs that answer the question, and the sentences on why the figure moves."""

from __future__ import annotations

import math

from reportgen.formatting import capital, count, gap, listed
from reportgen.results import Answer, Effect, Results, Shift
from reportgen.wording.associations import (
    MANY,
    association_sentence,
    levels_sentence,
    strongest,
    varies_sentence,
)
from reportgen.wording.conclusion import conclusion
from reportgen.wording.phrases import Words, direction_word


def answer_text(results: Results) -> str:
    return " ".join(answer_paragraphs(Words(results)))


def answer_paragraphs(words: Words) -> list[str]:
    results = words.results
    first, second = _with_focus(words, results.answer) if results.answer else _without_focus(words)
    if results.by and not math.isnan(results.groups_p_value):
        differs = "differs" if words.is_clear(results.groups_p_value) else "does not clearly differ"
        first.append(f"Fitted group by group, the figure {differs} by {words.label(results.by)}.")
    return [" ".join(filter(None, first)), " ".join(filter(None, second))]


def _with_focus(words: Words, answer: Answer) -> tuple[list[str], list[str]]:
    effect, change, found = answer.effect, words.change(answer.effect.change), words.with_range(answer.effect)
    alike = f"Among {words.rows} alike in {words.labels(answer.held_constant)}"
    if answer.alone:
        first = [
            (f"At face value, {change} goes with {words.difference(answer.alone)}."),
            f"{alike}, we find {found}.",
        ]
    elif answer.held_constant:
        first = [f"{alike}, {change} goes with {found}."]
    else:
        first = [capital(f"{change} goes with {found}, with nothing else held constant.")]
    if words.logged and effect.amount.direction:
        first.append(f"That is about {words.size(effect, False).lstrip('+−')} for an average {words.row}.")
    if answer.alone:
        first.append(_gap_sentence(words, answer.alone, effect, answer.shifts))
    focus = words.results.associations[0]
    first += [varies_sentence(words, slopes) for slopes in focus.slopes[:2]]
    if len(focus.effects) > 1:
        first.append(levels_sentence(words, focus))
    held = conclusion(words)
    return first, [held.text if held else "", "This is an association: it does not prove cause and effect."]


def _without_focus(words: Words) -> tuple[list[str], list[str]]:
    variables = len(words.results.associations)
    first = [association_sentence(words, each, most_slopes=1) for each in strongest(words)[:3]]
    second = [
        "Each figure holds the model's other variables constant." * (variables > 1),
        f"Among {variables} variables some look clear by chance, so this page sets "
        "a higher bar." * (variables >= MANY),
        "These are associations: they do not prove cause and effect.",
    ]
    rows = count(words.results.model.n, words.rows)
    return first or [f"With {rows}, a link could exist and still be too weak to show."], second


def moved(before: Effect, after: Effect) -> bool:
    """By enough to matter, and by more than noise or enough to change the conclusion."""
    gap, size = abs(before.estimate - after.estimate), max(abs(before.estimate), abs(after.estimate))
    changed = before.amount.direction != after.amount.direction
    large = bool(before.amount.direction or after.amount.direction) and gap > 0.3 * size
    return gap > 0.15 * size and (gap > after.std_error or changed or large)


def main_shifts(shifts: tuple[Shift, ...], focus: str) -> list[Shift]:
    """The few added variables that together account for most of a change."""
    chosen: list[Shift] = []
    for shift in shifts[:3]:
        if shift.variable != focus and shift.share > 0.1 and sum(each.share for each in chosen) < 0.7:
            chosen.append(shift)
    return chosen


def travels_with(words: Words, shift: Shift, sized: bool = False) -> str | None:
    """'higher floor space', or '470 sq ft higher floor space', for a number that differs with the focus."""
    if math.isnan(shift.travels):
        return None
    variable = words.results.variables[shift.variable]
    size = f"{gap(abs(shift.travels), variable)} " * sized
    way = direction_word(variable, shift.travels)
    if way in ("earlier", "later"):
        return f"{variable.label} being {size}{way}"
    return f"{size}{way} {variable.label}"


def _gap_sentence(words: Words, before: Effect, after: Effect, shifts: tuple[Shift, ...]) -> str:
    if not (before.amount.direction or after.amount.direction):
        return ""
    if not moved(before, after):
        clearer = before.amount.direction != after.amount.direction
        return (
            ("Holding these constant changes the estimate little")
            + ", though it changes the range" * clearer
            + "."
        )
    if not (chosen := main_shifts(shifts, after.change.variable)):
        return ""
    names, several = words.labels([shift.variable for shift in chosen]), len(chosen) > 1
    part = "most" if sum(shift.share for shift in chosen) > 0.5 else "part"
    text = capital(f"{names} account{'s' * (not several)} for {part} of the change")
    if companions := list(filter(None, (travels_with(words, shift) for shift in chosen))):
        return f"{text}: {words.change(after.change)} also goes with {listed(companions)}."
    return (
        f"{text}, because {'they go' if several else 'it goes'} hand in hand with "
        f"{words.label(after.change.variable)}."
    )
