"""The one chart that makes the case about one variable."""

from __future__ import annotations

import math

from reportgen.document import Bar, Bars, Figure, Mark, Plot, Step, Waterfall
from reportgen.results import Answer, Effect, EffectDetails, PlainFigures, Range, Series, Shift, Slopes
from reportgen.wording import numbers as show
from reportgen.wording.axes import axis_for, effect_axis, outcome_axis
from reportgen.wording.evidence_charts import what_is_drawn
from reportgen.wording.first_page.page import basis
from reportgen.wording.first_page.plain_figures import (
    MOST_BARS,
    at_either_end,
    highest_and_lowest,
    level_bars,
)
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

HEIGHT = 240.0  # of a plot on page 1, in points
MOST_STEPS = 5
WAYS = {1: "higher", -1: "lower", 0: "unclear"}


def effect_figure(words: Phrases, answer: Answer, details: EffectDetails) -> Figure | None:
    results, single = words.results, len(answer.effects) == 1
    association = next(each for each in results.associations if each.variable == answer.variable)
    varying = [each for each in association.slopes if each.clear]
    if single and varying and not results.relation:
        return _varying(words, varying[0])
    if single and details.alone and details.moved and details.question == "effect":
        return _from_face_value(words, answer.effect, details.alone, details)
    if single and results.relation:
        return _relation(words, answer, *results.relation)
    if details.plain and len(details.plain.groups) > 1:
        return _levels(words, answer, details, details.plain)
    bars = [effect_bar(words, words.comparison(each.change), each) for each in answer.effects[:MOST_BARS]]
    return Figure(say("effect.chart.estimates"), (Bars(effect_axis(words), tuple(bars)),))


def effect_bar(words: Phrases, label: str, effect: Effect, strong: bool = True) -> Bar:
    return Bar(capital(label), words.measure(effect), words.size(effect, unit=False), strong)


def _from_face_value(words: Phrases, effect: Effect, alone: Effect, details: EffectDetails) -> Figure:
    start, text = words.measure(alone).estimate, words.size(alone, unit=False, like=effect)
    first = Bar(say("effect.chart.face_value"), Range(start, math.nan, math.nan), text)
    last = effect_bar(words, say("effect.chart.like_for_like"), effect)
    measure, title = what_is_drawn(words, effect.change), say("effect.chart.moves")
    steps = _steps(words, effect, start, [each for each in details.shifts if math.isfinite(each.size)])
    if not steps:
        return Figure(title, (Bars(effect_axis(words), (first, last)),), subtitle=measure)
    if details.movers:
        title = say(
            "effect.chart.movers" if len(steps) > 1 else "effect.chart.mover",
            movers=words.columns(details.movers),
        )
    subtitle = paragraph(measure, say("effect.chart.steps"))
    return Figure(title, (Waterfall(effect_axis(words), first, steps, last),), subtitle=subtitle)


def _steps(words: Phrases, effect: Effect, start: float, shifts: list[Shift]) -> tuple[Step, ...]:
    """Each size is the gap between two rounded places, so that the sizes as printed add up."""
    known = words.measure(effect)
    factor = 100 if known is effect.percent or words.yes_or_no else 1
    places = show.places_within(known, factor, words.measured.unit) + round(math.log10(factor))
    steps, at = [], start
    for label, size in _parts(words, effect, shifts, least=10.0**-places):
        shown = abs(round(at + size, places) - round(at, places))
        text = show.estimate(shown, known, words.measured, unit=False)
        if known is effect.percent:
            text = say("effect.chart.points", size=show.within(100 * shown, known, 100))
        if shown:
            way = "up" if size > 0 else "down"
            steps.append(Step(label, at, at + size, say(f"effect.chart.{way}", size=show.unsigned(text))))
        at += size
    return tuple(steps)


def _parts(words: Phrases, effect: Effect, shifts: list[Shift], least: float) -> list[tuple[str, float]]:
    """The largest by name, and the rest together."""
    largest = sorted(
        (shift for shift in shifts if abs(shift.size) >= least), key=lambda shift: -abs(shift.size)
    )
    named = largest[: MOST_STEPS - 1] if len(shifts) > MOST_STEPS else largest
    if len(shifts) - len(named) == 1:
        named = shifts
    parts = []
    for shift in (shift for shift in shifts if shift in named):
        label = capital(words.label(shift.variable))
        if shift.variable == effect.change.variable:
            label = say("effect.chart.own_shape")
        parts.append((label, shift.size))
    if rest := [shift.size for shift in shifts if shift not in named]:
        parts.append((say("effect.chart.rest", count=len(rest)), sum(rest)))
    return parts


def _levels(words: Phrases, answer: Answer, details: EffectDetails, plain: PlainFigures) -> Figure:
    form, focus = basis(details.held_constant), words.set_off(answer.variable)
    change = answer.effect.change
    groups = highest_and_lowest(plain.groups, MOST_BARS)
    strong = groups if change.kind != "level" else at_either_end(words, groups)
    if answer.conclusion == "negligible" and details.question != "price":
        title = say("effect.chart.negligible")
    elif change.kind != "level":
        title = say(f"effect.chart.bands.{_slope(answer.effect)}", outcome=words.outcome, focus=focus)
    elif not answer.clear:
        title = say("effect.chart.levels.unclear")
    elif len(answer.effects) == 1:
        title = say(f"effect.chart.levels.{WAYS[answer.effect.direction]}", **words.sides(change))
        strong = [group for group in groups if group.level == change.level]
    elif not (details.widest and details.widest.direction):  # the highest figure is too rough to lean on
        title = say(f"effect.chart.levels.{WAYS[answer.effect.direction]}", **words.sides(change))
        strong = [group for group in groups if group.level in (change.level, change.reference)]
    else:
        title = say("effect.chart.levels.ends")
    subtitle = paragraph(
        say(f"effect.chart.bars.{form}", outcome=words.charted, focus=focus),
        say("effect.chart.some_levels", count=MOST_BARS // 2) if len(groups) < len(plain.groups) else None,
    )
    bars = level_bars(words, plain.variable, groups, strong if answer.clear else [])
    return Figure(title, (Bars(outcome_axis(words, ""), bars),), subtitle=subtitle)


def _slope(effect: Effect) -> str:
    if effect.direction:
        return WAYS[effect.direction]
    return "unclear_rise" if effect.estimate > 0 else "unclear_fall"


def _relation(words: Phrases, answer: Answer, data: Series, line: Series) -> Figure:
    focus, averaged = words.results.variables[answer.variable], data.name == "averages"
    marks = (
        Mark("dots" if averaged else "points", data.x, data.y),
        Mark("line", line.x, line.y, series=0, label=say("effect.chart.model")),
    )
    plot = Plot(axis_for(focus), outcome_axis(words), marks, width="full", zero=False, height=HEIGHT)
    label = words.label(answer.variable)
    bends = any(slopes.clear for each in words.results.associations for slopes in each.slopes)
    title = say("effect.chart.curve", focus=label)
    if not bends:
        title = say(f"effect.chart.bands.{_slope(answer.effect)}", outcome=words.outcome, focus=label)
    dots = say(
        "effect.chart.dots_are_averages" if averaged else "effect.chart.dots_are_rows", rows=words.rows
    )
    return Figure(title, (plot,), subtitle=dots)


def _varying(words: Phrases, slopes: Slopes) -> Figure:
    change, by = slopes.effects[0].change, words.label(slopes.by)
    focus, curve = words.label(change.variable), slopes.by == change.variable
    title = say("effect.chart.curve" if curve else "effect.chart.differs", focus=focus, by=by)
    places = {str(each.at): words.level(slopes.by, each.at) for each in slopes.effects}
    if not slopes.lines:
        bars = [
            effect_bar(words, places[str(e.at)], e, bool(e.direction)) for e in slopes.effects[:MOST_BARS]
        ]
        subtitle = paragraph(what_is_drawn(words, change), say("effect.chart.ranges"))
        return Figure(title, (Bars(effect_axis(words), tuple(bars)),), subtitle=subtitle)
    marks = []
    for i, line in enumerate(slopes.lines):
        marks.append(Mark("line", line.x, line.y, series=i, label="" if curve else places.get(line.name, "")))
    x = axis_for(words.results.variables[change.variable])
    plot = Plot(x, outcome_axis(words), tuple(marks), width="full", zero=False, height=HEIGHT)
    subtitle = say("effect.chart.model_line" if curve else "effect.chart.model_lines", by=by)
    return Figure(title, (plot,), subtitle=subtitle)
