"""The one chart that makes the case."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Figure
from reportgen.phrasing.grammar import capital, sentences
from reportgen.results import Answer, Effect, Rung, Slopes
from reportgen.wording.charts.effects import bars_caption, effect_bars, shares_figure, slopes_figure
from reportgen.wording.charts.misses import misses_caption, misses_plot
from reportgen.wording.charts.outcome import (
    accuracy_figure,
    before_and_after_figure,
    over_time_figure,
    relation_figure,
    within_groups_plot,
)
from reportgen.wording.first_page.headline import subject
from reportgen.wording.words import Words

BAR = 12.5  # the least height of one, in points


def chart(words: Words, height: float) -> Figure | None:
    results, answer, most = words.results, words.results.answer, max(int((height - 27) / BAR), 4)
    if answer and (answer.groups_over_time or answer.before_after):
        return before_and_after_figure(words, answer, height)
    if results.lead == "accuracy" and results.validation and not words.exact:
        return accuracy_figure(words, results.validation, height)
    if not (found := subject(words)):
        return shares_figure(words, min(most, 8), height) if len(results.shares) > 1 else None
    if answer and (doubt := _doubt(words, answer, height)):
        return doubt
    if len(found[1]) > 1:
        return _arms(words, found[1], most, height)
    if slopes := featured_slopes(words):
        return slopes_figure(words, slopes, height)
    if results.over_time and found[1][0].change.together:
        return over_time_figure(words, *results.over_time, height)
    if answer and len(results.models) > 1 and sum(bool(rung.effect) for rung in results.ladder) > 1:
        return _ladder(words, most, height)
    if results.relation:
        return relation_figure(words, *results.relation, height)
    return _other_ways(words, found[1][0], most, height)


def _other_ways(words: Words, effect: Effect, most: int, height: float) -> Figure:
    """The answer between its face value and the refits that the verdict rests on."""
    answer = words.results.answer
    face = [("At face value", answer.alone)] if answer and answer.alone else []
    own = "Like with like" if face and answer and not answer.randomised else "As reported"
    others = (
        sorted(answer.alternatives[1:], key=lambda each: not each.matters)
        if answer and not words.sampled
        else []
    )
    rows = [(f"…{each.description}", each.effect) for each in others if each.effect.change == effect.change]
    rows = [*face, (own, effect), *rows][: min(most, 8)]
    title = (
        "The figure, fitted in several ways"
        if len(rows) > 1
        else f"The figure for {words.change(effect.change)}"
    )
    return Figure(title, (effect_bars(words, rows, strong=len(face), height=height),), bars_caption(words))


def featured_slopes(words: Words) -> Slopes | None:
    """Where the spec has no ladder, the way in which the answer varies makes the better picture."""
    answer = words.results.answer
    if (
        not answer
        or len(words.results.models) > 1
        or len(answer.arms) > 1
        or words.unsafe
        or answer.effect.change.partner
    ):
        return None
    return next((slopes for slopes in words.ranked[0].slopes if slopes.lines), None)


def _doubt(words: Words, answer: Answer, height: float) -> Figure | None:
    """Under an unsafe verdict, the picture is of its cause."""
    if not (words.unsafe and words.reasons):
        return None
    check, results = words.reasons[0], words.results
    if check.name == "unusual_rows" and results.relation:
        return relation_figure(words, *results.relation, height)
    cures = [c.cured for c in words.reasons if c.cured and c.cured.effect.change == answer.effect.change]
    rows = [("As fitted", answer.effect), *((capital(each.description), each.effect) for each in cures[:3])]
    bars = effect_bars(words, rows, strong=1, height=height)
    if answer.within_groups:
        groups = within_groups_plot(words, answer, height)
        caption = (
            f"The lines join plain averages: of all the {words.rows}, "
            f"and within the main groups of {words.label(check.variable)}."
        )
        return Figure(check.title, (groups, replace(bars, width="half")), caption)
    if check.name == "drift" and results.over_time:
        return over_time_figure(words, *results.over_time, height)
    if cures:
        return Figure(check.title, (bars,), bars_caption(words))
    curve = results.model.patterns["curve"].chart
    if check.name != "bend" or not curve:
        return None
    return Figure(
        check.title,
        (replace(misses_plot(words, curve, width="full"), height=height),),
        misses_caption(words, curve),
    )


def _arms(words: Words, effects: tuple[Effect, ...], most: int, height: float) -> Figure:
    change, ordered = effects[0].change, sorted(effects, key=lambda effect: -effect.estimate)
    shown = ordered if len(ordered) <= most else ordered[: most // 2] + ordered[-(most // 2) :]
    rows = [(capital(words.level(change.variable, effect.change.level)), effect) for effect in shown]
    some = f"The highest and lowest of {len(ordered)} are shown." if len(shown) < len(ordered) else None
    title = f"Each against {words.level(change.variable, change.reference)}"
    return Figure(title, (effect_bars(words, rows, height=height),), sentences(bars_caption(words), some))


def _ladder(words: Words, most: int, height: float) -> Figure:
    rungs = [rung for rung in words.results.ladder if rung.effect]
    if len(rungs) > most:  # the section on the ladder lists them all
        rungs = [
            rung
            for i, rung in enumerate(rungs)
            if i < most // 2 or i > len(rungs) - most // 2 or rung.reported
        ]
    rows = [(_rung_label(words, rung), rung.effect) for rung in rungs if rung.effect]
    strong = next((i for i, rung in enumerate(rungs) if rung.reported), None)
    title = (
        "How the figure settles: each model holds more constant"
        if all(rung.test for rung in rungs[1:])
        else "The figure in each model"
    )
    return Figure(title, (effect_bars(words, rows, strong=strong, height=height),), bars_caption(words))


def _rung_label(words: Words, rung: Rung) -> str:
    """'Model 3' tells the reader nothing, so a model with no name is known by what it adds."""
    if rung.named:
        return rung.name
    if rung is words.results.ladder[0]:
        return capital(words.labels(rung.added, 2)) + (" alone" if len(rung.added) == 1 else "")
    return f"Adding {words.labels(rung.added, 3)}" if rung.added and rung.test else rung.name
