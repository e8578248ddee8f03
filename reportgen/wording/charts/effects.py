"""Charts of effects: estimates with their ranges, how a link varies, and what each variable explains."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from reportgen.document import Axis, Bar, Bars, Figure, Mark, Plot, Width
from reportgen.phrasing.grammar import capital, sentences
from reportgen.phrasing.numbers import percent
from reportgen.results import Effect, Range, Slopes
from reportgen.wording.charts.axis import axis_for
from reportgen.wording.words import Words

ROOMY = 21.0  # points from one bar to the next, where there are few


def pitch_for(height: float | None, bars: int) -> float | None:
    """The spacing at which so many bars fill a chart's height."""
    return min((height - 27) / bars, 36) if height else None


def effect_bars(
    words: Words,
    rows: Iterable[tuple[str, Effect]],
    *,
    strong: int | None = None,
    width: Width = "full",
    height: float | None = None,
    limits: tuple[float, float] | None = None,
) -> Bars:
    """Effects of one variable, so that they are in the same units.

    Without `strong`, the clear ones stand out.
    """
    bars = tuple(
        Bar(
            label,
            words.measure(e),
            words.size(e, unit=False),
            bool(e.direction) if strong is None else i == strong,
        )
        for i, (label, e) in enumerate(rows)
    )
    label = f"Difference in {words.the_outcome}"
    axis = (
        Axis(label, "percent", "%", True)
        if words.in_percent
        else axis_for(words.measured, label, difference=True)
    )
    return Bars(replace(axis, limits=limits), bars, width=width, pitch=pitch_for(height, len(bars)))


def solid(label: str, value: float, text: str, strong: bool = True) -> Bar:
    return Bar(label, Range(value, math.nan, math.nan), text, strong)


def bars_caption(words: Words) -> str:
    if words.exact:
        return "The fit is exact, so there are no ranges."
    return (
        f"Dots are estimates and lines their {words.range_name}s. "
        "A line that crosses zero means no clear difference."
    )


def slopes_figure(words: Words, slopes: Slopes, height: float | None = None) -> Figure:
    change, by = slopes.effects[0].change, words.label(slopes.by)
    label, curve = words.label(change.variable), slopes.by == change.variable
    places = {str(effect.at): words.value(slopes.by, effect.at, exact=True) for effect in slopes.effects}
    if curve:
        title = f"The link with {label} {'bends' if slopes.clear else 'has no clear bend'}"
    else:
        title = f"The link with {label} {'differs' if slopes.clear else 'does not clearly differ'} by {by}"
    marks = (
        Mark("line", line.x, line.y, series=i, label="" if curve else places.get(line.name, line.name))
        for i, line in enumerate(slopes.lines)
    )
    x, y = axis_for(words.variables[change.variable]), axis_for(words.measured, words.label(None))
    rows = [(("From " if curve else "") + places[str(effect.at)], effect) for effect in slopes.effects[:12]]
    bars = effect_bars(words, rows, width="half", height=height or 130)
    others = ", with other variables at typical values" if len(words.results.associations) > 2 - curve else ""
    return Figure(
        title,
        (
            Plot(x, y, tuple(marks), zero=False, height=height),
            replace(bars, title="" if curve else capital(by)),
        ),
        f"The first chart shows the model's predictions{others}; the second, "
        f"the figure for {words.change(change)}.",
    )


def shares_figure(words: Words, most: int = 8, height: float | None = None) -> Figure:
    shares, clear = words.results.shares, {each.variable for each in words.strongest}
    bars = tuple(
        solid(
            capital(words.labels(each.variables, 3)),
            each.r2,
            percent(each.r2),
            bool(clear & set(each.variables)),
        )
        for each in shares[:most]
    )
    axis = Axis(f"Share of the variation in {words.outcome}", "percent", "%")
    caption = sentences(
        "What overlapping variables explain in common is shared out between them.",
        "Grey ones show no clear link of their own." if not all(bar.strong for bar in bars) else None,
        f"The {most} largest are shown." if len(shares) > most else None,
    )
    return Figure(
        "How much each variable explains", (Bars(axis, bars, pitch=pitch_for(height, len(bars))),), caption
    )
