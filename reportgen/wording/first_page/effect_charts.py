"""The one chart that makes the case about one variable."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, product

from reportgen.document import Bar, Bars, Figure, Mark, Plot, Step, Waterfall
from reportgen.results import (
    Answer,
    Effect,
    EffectDetails,
    PlainFigures,
    PlainGroup,
    Range,
    Series,
    Shift,
    Slopes,
)
from reportgen.rounding import rounded_to_add_up
from reportgen.wording import numbers as show
from reportgen.wording.axes import axis_for, effect_axis, outcome_axis
from reportgen.wording.evidence_charts import what_is_drawn
from reportgen.wording.first_page.page import basis, with_right_range
from reportgen.wording.first_page.plain_figures import (
    MOST_BARS,
    MOST_LEVEL_BARS,
    about_level_bars,
    at_either_end,
    differ_from_plain,
    has_fair_levels,
    highest_and_lowest,
    level_bars,
)
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say
from reportgen.wording.verdict import reasons_of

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
    if details.plain and _suits_bars(words, answer, details, details.plain):
        return _levels(words, answer, details, details.plain)
    surest = sorted(answer.effects, key=lambda each: -each.sureness)[:MOST_BARS]
    drawn = [each for each in answer.effects if each in surest]
    bars = [effect_bar(words, words.comparison(each.change), each) for each in drawn]
    chart = Bars(effect_axis(words), tuple(bars))
    return Figure(say("effect.chart.estimates"), (chart,), subtitle=say("effect.chart.ranges"))


def _suits_bars(words: Phrases, answer: Answer, details: EffectDetails, plain: PlainFigures) -> bool:
    """With nothing held equal, a trend's bars would seem to belie the plain figures, unless they match."""
    is_bare_trend = answer.effect.change.kind != "level" and not details.held_constant
    if is_bare_trend and differ_from_plain(words, plain.groups):
        return False
    drawn = {group.level for group in highest_and_lowest(plain.groups, MOST_LEVEL_BARS)}
    if words.quoted_gaps and not words.quoted_gaps.levels <= drawn:
        return False
    return len(plain.groups) > 1 and has_fair_levels(words, plain)


def is_mixed(words: Phrases) -> bool:
    """Whether the widest gap of several is clear, though they are not clear together."""
    found = words.check("borderline")
    return bool(found and found.kind == "widest_gap")


def is_disputed(words: Phrases) -> bool:
    """Whether another way of calculating gives another answer."""
    return any(check.name == "borderline" or check.cured for check in reasons_of(words))


def effect_bar(words: Phrases, label: str, effect: Effect, strong: bool = True) -> Bar:
    return Bar(capital(label), words.measure(effect), words.size(effect, unit=False), strong)


def _from_face_value(words: Phrases, effect: Effect, alone: Effect, details: EffectDetails) -> Figure:
    start, text = words.measure(alone).estimate, words.size(alone, unit=False, like=effect)
    first = Bar(say("effect.chart.face_value"), Range(start, math.nan, math.nan), text)
    last = effect_bar(words, say("effect.chart.like_for_like"), with_right_range(words, effect))
    measure, title = what_is_drawn(words, effect.change), say("effect.chart.moves")
    steps = _steps(words, effect, start, [each for each in details.shifts if math.isfinite(each.size)])
    # In any one order, large parts of a percentage can pass through a fall of more than everything.
    if not steps or (words.in_percent and min(step.end for step in steps.values()) <= -1):
        return Figure(title, (Bars(effect_axis(words), (first, last)),), subtitle=measure)
    if movers := _movers(details.movers, steps):
        title = say(
            "effect.chart.movers" if len(steps) > len(movers) else "effect.chart.mover",
            movers=words.columns(movers),
        )
    if not words.exact:  # alone at the end of its range, the estimate would be taken for that end
        span = words.span(with_right_range(words, effect), unit=False)
        last = replace(last, text=say("effect.chart.with_range", size=last.text, span=span))
    return Figure(
        title, (Waterfall(effect_axis(words), first, tuple(steps.values()), last),), subtitle=measure
    )


def _movers(movers: tuple[str, ...], steps: dict[str | None, Step]) -> tuple[str, ...]:
    """None if a step that the title leaves out is, or would print, as large as one that it names."""
    named = [step for column, step in steps.items() if column in movers]
    others = [step for column, step in steps.items() if column not in movers]
    rivalled = any(
        other.text == step.text or abs(other.end - other.start) > abs(step.end - step.start)
        for step, other in product(named, others)
    )
    return () if rivalled else movers


def _steps(words: Phrases, effect: Effect, start: float, shifts: list[Shift]) -> dict[str | None, Step]:
    """By variable, with None for the rest together."""
    known = words.measure(effect)
    factor = 100 if known is effect.percent or words.yes_or_no else 1
    places = show.places_within(known, factor, words.measured.unit) + round(math.log10(factor))
    parts = _parts(shifts)
    printed = rounded_to_add_up(start, list(parts.values()), places)
    # A gap below zero that shrinks would otherwise be said to go up.
    one_sided = all(start * each > 0 for each in accumulate(parts.values(), initial=start))
    steps, at = {}, start
    for (column, size), shown in zip(parts.items(), printed, strict=True):
        label = say("effect.chart.rest", count=len(shifts) - len(parts) + 1)
        if column == effect.change.variable:
            label = say("effect.chart.own_shape")
        elif column:
            label = say("effect.chart.step", factor=words.label(column))
        text = show.estimate(abs(shown), known, words.measured, unit=False)
        if known is effect.percent:
            text = show.with_unit(show.within(100 * abs(shown), known, 100), say("phrases.unit.points"))
        way = "up" if shown > 0 else "down"
        if not shown:
            way = "unchanged"
        elif one_sided:
            way = "larger" if shown * start > 0 else "smaller"
        steps[column] = Step(label, at, at + size, say(f"effect.chart.{way}", size=show.unsigned(text)))
        at += size
    return steps


def _parts(shifts: list[Shift]) -> dict[str | None, float]:
    """The largest by name, and the rest together."""
    if len(shifts) <= MOST_STEPS:
        return {shift.variable: shift.size for shift in shifts}
    named = sorted(shifts, key=lambda shift: -abs(shift.size))[: MOST_STEPS - 1]
    parts: dict[str | None, float] = {shift.variable: shift.size for shift in shifts if shift in named}
    return parts | {None: sum(shift.size for shift in shifts if shift not in named)}


def _levels(words: Phrases, answer: Answer, details: EffectDetails, plain: PlainFigures) -> Figure:
    form = basis(details.held_constant)
    change, several = answer.effect.change, len(answer.effects) > 1
    groups = highest_and_lowest(plain.groups, MOST_LEVEL_BARS)
    strong = groups if change.kind != "level" else at_either_end(words, groups)
    quoted = words.quoted_gaps
    if quoted and quoted.kind != "widest":
        marked = quoted.levels
        if quoted.kind == "reference":
            marked |= {gap.change.level for gap in answer.effects if gap.direction}
        strong = [group for group in groups if group.level in marked]
    if answer.conclusion == "negligible" and details.question != "price":
        title = say("effect.chart.negligible")
    elif change.kind != "level":
        title = _trend(words, answer, _is_steady(answer, groups))
    elif (
        is_mixed(words)
        or words.trend_in_order
        or (several and (is_disputed(words) or (answer.clear and not quoted)))
    ):
        title = say("effect.chart.levels.each")
    elif not answer.clear and not several and len(groups) > 2:  # as under `compare`
        title = say("effect.chart.levels.two_unclear", both=words.both(change))
    elif not answer.clear:
        title = say("effect.chart.levels.unclear")
    elif not quoted:
        title = say(f"effect.chart.levels.{WAYS[answer.effect.direction]}", **words.sides(change))
        strong = [group for group in groups if group.level == change.level]
    elif quoted.kind == "widest":
        title = say("effect.chart.levels.ends")
    else:
        largest = max(quoted.gaps, key=lambda gap: abs(gap.estimate))
        title = say(f"effect.chart.levels.{WAYS[largest.direction]}", **words.sides(largest.change))
    if form == "plain" and differ_from_plain(words, groups):
        form = "modelled"
    subtitle = about_level_bars(words, plain, form)
    bars = level_bars(words, plain.variable, groups, strong if answer.clear else [])
    return Figure(title, (Bars(outcome_axis(words, ""), bars),), subtitle=subtitle)


def _is_steady(answer: Answer, bands: Sequence[PlainGroup]) -> bool:
    """Whether each band's bar moves the way that the answer does."""
    heights = [answer.effect.direction * band.adjusted for band in bands]
    return heights == sorted(heights)


def _trend(words: Phrases, answer: Answer, steady: bool = True) -> str:
    if words.is_unproven_trend:
        return say("effect.unproven_trend.chart")
    way, focus = WAYS[answer.effect.direction], words.column(answer.variable)
    key = f"effect.chart.bands.{way}" if steady else "effect.chart.bands.unsteady"
    return say(key, outcome=words.first_page_quantity, focus=focus)


def _relation(words: Phrases, answer: Answer, data: Series, line: Series) -> Figure:
    focus, averaged = words.results.variables[answer.variable], data.name == "averages"
    marks = (
        Mark("dots" if averaged else "points", data.x, data.y),
        Mark(
            "line", line.x, [words.as_estimated(y) for y in line.y], series=0, label=say("effect.chart.model")
        ),
    )
    plot = Plot(axis_for(focus), outcome_axis(words), marks, width="full", zero=False, height=HEIGHT)
    label = words.label(answer.variable)
    bends = any(slopes.clear for each in words.results.associations for slopes in each.slopes)
    title = say("effect.chart.curve", focus=label)
    if not bends:
        title = _trend(words, answer)
    dots = say("effect.chart.dots_are_averages", rows=words.rows) if averaged else about_dots(words, data)
    return Figure(title, (plot,), subtitle=dots)


def about_dots(words: Phrases, dots: Series) -> str:
    whole = len(dots.x) >= words.results.data.used
    return say("effect.chart.dots_are_rows" if whole else "effect.chart.dots_are_some_rows", rows=words.rows)


def _varying(words: Phrases, slopes: Slopes) -> Figure:
    change, by = slopes.effects[0].change, words.column(slopes.by)
    focus, curve = words.column(change.variable), slopes.by == change.variable
    title = say(
        "effect.chart.curve" if curve else "effect.chart.differs",
        focus=focus,
        by=by,
        outcome=words.column(None),
    )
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
