"""The three large figures under the headline."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from reportgen.document import KeyFigure, KeyFigures
from reportgen.phrasing import numbers as show
from reportgen.phrasing.answer import revenue_figures, revenue_name
from reportgen.phrasing.grammar import capital
from reportgen.results import Answer, Effect
from reportgen.wording.first_page.headline import subject
from reportgen.wording.words import Words

FIGURES = 3


def key_figures(words: Words) -> KeyFigures:
    results, found = words.results, subject(words)
    figures = [*_effects(words), *_accuracy(words)]
    if not found or len(found[1]) != FIGURES:
        figures = figures[: FIGURES - 1]
    if words.unsafe and figures:
        figures = _in_doubt(words, figures[0], found[1] if found else ())
    mean = f"average {words.outcome}: {show.level(results.outcome.mean, results.outcome)}"
    if exposure := results.outcome.exposure:
        mean = f"{words.outcome}{words.per}: {words.mean(exposure.rate)}"
    rows = KeyFigure(f"{capital(words.rows)} analysed", f"{results.model.n:,}", mean)
    short = [replace(each, value=each.value.replace("percentage points", "points")) for each in figures]
    return KeyFigures((*short, rows)[:FIGURES])


def _in_doubt(words: Words, first: KeyFigure, effects: tuple[Effect, ...]) -> list[KeyFigure]:
    """The figure, greyed, and then the one that the cure gives."""
    label, cured = "As fitted, and not reliable", words.reasons[0].cured if words.reasons else None
    own = next((each for each in effects if cured and each.change == cured.effect.change), None)
    if not (cured and own):
        return [KeyFigure(label, first.value, first.label, doubtful=True)]
    fitted = KeyFigure(label, words.size(own), words.short_change(own.change), doubtful=True)
    return [fitted, _effect(words, cured.effect, capital(cured.description) + words.on_sample)]


def _effect(words: Words, effect: Effect, label: str | None = None) -> KeyFigure:
    label = label or words.short_change(effect.change)
    if words.exact:
        return KeyFigure(label, words.size(effect), "an exact fit")
    if not effect.direction:  # a single figure in large type would be taken for a finding
        return KeyFigure(
            label, words.span(effect), f"no clear difference; best guess {words.size(effect, unit=False)}"
        )
    return KeyFigure(label, words.size(effect), f"{words.range_name}: {words.span(effect, unit=False)}")


def _effects(words: Words) -> Iterator[KeyFigure]:
    answer, found = words.results.answer, subject(words)
    if found is None:
        if words.results.lead == "ranking" and words.strongest:
            yield _effect(words, words.strongest[0].lead)
        return
    effects = tuple(sorted(found[1], key=lambda each: (not each.direction, -abs(each.estimate))))
    if len(effects) > FIGURES:
        ordered = sorted(
            [each for each in effects if each.direction] or effects, key=lambda each: each.estimate
        )
        effects = tuple(dict.fromkeys([ordered[-1], ordered[0]]))
    of = f": {words.outcome}" if answer and answer.revenue else ""  # to tell it from the revenue beside it
    yield from (_effect(words, effect, words.short_change(effect.change) + of) for effect in effects)
    if answer:
        yield from _beside_the_answer(words, answer, effects)


def _beside_the_answer(words: Words, answer: Answer, effects: tuple[Effect, ...]) -> Iterator[KeyFigure]:
    if revenue := answer.revenue:
        size, span = revenue_figures(revenue)
        note = f"{words.range_name if revenue.direction else 'no clear change'}: {span}"
        yield KeyFigure(capital(revenue_name(words, answer)), size, note)
    if answer.randomised and effects[0].change.kind == "level" and not words.in_percent:
        reference = capital(words.level(answer.variable, effects[0].change.reference))
        yield KeyFigure(reference, show.level(effects[0].base, words.measured), f"average {words.outcome}")
    elif answer.alone and answer.moved and len(effects) == 1:
        yield KeyFigure(
            "At face value", words.size(answer.alone), "with nothing held constant", doubtful=True
        )


def _accuracy(words: Words) -> Iterator[KeyFigure]:
    found = words.results.validation
    if not found or words.exact or words.results.lead == "answer":
        return
    held = found.held_out
    if held.auc > 0:
        yield KeyFigure("Pairs ranked rightly", show.percent(held.auc), "a guess manages 50%")
        return
    (measure, miss), (_, guess) = (show.usual_miss(each, words.measured) for each in (held, found.guessing))
    explained = KeyFigure(
        "Variation explained", show.percent(max(held.r2, 0)), f"in {words.rows} the model had not seen"
    )
    missed = KeyFigure(
        f"{capital(measure)} miss",
        show.gap(miss, words.measured),
        f"against {show.gap(guess, words.measured)} for a guess",
    )
    yield from (missed, explained) if words.results.lead == "accuracy" else (explained, missed)
