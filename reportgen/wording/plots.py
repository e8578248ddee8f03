"""Results' plot data -> chart descriptions, with their labels and units."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reportgen import formatting as show
from reportgen.document import Axis, Bar, Bars, Mark, Plot, Width
from reportgen.results import Effect, Range, Scatter, Series, Variable
from reportgen.wording.phrases import Words

ENVELOPE = "The band holds the middle 80% of misses, and the line is their average."


def axis_for(variable: Variable, label: str | None = None, difference: bool = False) -> Axis:
    label = show.capital(label or variable.label)
    if variable.kind == "share":
        return Axis(
            label + " (percentage points)" * difference, "percent", None if difference else "%", difference
        )
    if variable.kind == "date" and not difference:
        return Axis(label, "date")
    unit = show.gap_unit(variable) if difference else variable.unit
    if show.is_attached(unit):
        return Axis(label, unit=unit, signed=difference)
    scale = "year" if show.is_year(variable) and not difference else "plain"
    return Axis(f"{label} ({unit})" if unit else label, scale, signed=difference)  # type: ignore[arg-type]


def effect_bars(
    words: Words,
    rows: Iterable[tuple[str, Effect]],
    strong: int | None = None,
    as_percent: bool | None = None,
    width: Width = "full",
    roomy: bool = False,
    limits: tuple[float, float] | None = None,
) -> Bars:
    """Without `strong`, the effects that are clear stand out."""
    as_percent = words.logged if as_percent is None else as_percent
    bars = tuple(
        Bar(
            label,
            words.measure(e, as_percent),
            words.size(e, as_percent, unit=False),
            bool(e.amount.direction) if strong is None else i == strong,
        )
        for i, (label, e) in enumerate(rows)
    )
    label = f"Difference in {words.outcome}"
    axis = (
        Axis(label, "percent", "%", True)
        if as_percent
        else axis_for(words.results.outcome, label, difference=True)
    )
    return Bars(replace(axis, limits=limits), bars, width=width, roomy=roomy)


def solid(label: str, value: float, text: str, strong: bool = True) -> Bar:
    return Bar(label, Range(value, math.nan, math.nan), text, strong)


def bars_caption(words: Words) -> str:
    if words.exact:
        return "The fit is exact, so there are no ranges."
    return f"Dots are estimates and lines their {words.range_name}s. A line that crosses zero means no clear difference."


def residual_plot(words: Words, scatter: Scatter, title: str = "", width: Width = "half") -> Plot:
    outcome = words.results.outcome
    # A log twin of a level model is in natural logs; the spec's own may be in another base.
    stretch = math.log(words.results.model.log_base) if scatter.logged and words.logged else 1.0

    def up(values: Sequence[float]) -> list[float]:
        return [value * stretch for value in values]

    x, band_x = scatter.x, scatter.band_x
    if scatter.variable:
        along = axis_for(words.results.variables[scatter.variable])
        if words.results.variables[scatter.variable].kind == "category":
            along = Axis(along.label, names=scatter.labels)
            x = tuple(at + (i * 0.618 % 1 - 0.5) * 0.6 for i, at in enumerate(x))  # spread out, to be seen
    else:
        along = axis_for(outcome, words.label(None))
        if scatter.logged:
            along, x, band_x = Axis(along.label, "log", along.unit), tuple(up(x)), tuple(up(band_x))
    y = up(scatter.y)
    if scatter.groups:
        members = [
            [i for i, group in enumerate(scatter.groups) if group == g] for g in range(len(scatter.labels))
        ]
        marks = [
            Mark("points", [x[i] for i in inside], [y[i] for i in inside], series=g, label=scatter.labels[g])
            for g, inside in enumerate(members)
            if inside
        ]
    else:
        marks = [Mark("points", x, y)]
        if len(band_x) > 1 and len(x) >= 20:
            low, high, trend = map(up, (scatter.band_low, scatter.band_high, scatter.trend))
            # Levels have no order, so nothing joins them.
            joined = [Mark("band", band_x, low, high), Mark("line", band_x, trend)]
            marks += [Mark("ranges", band_x, low, high)] if along.names else joined
    label = "Miss" if width == "third" else "Actual minus predicted"
    across = (
        Axis("Miss" if width == "third" else "Actual above or below predicted", "ratio")
        if scatter.logged
        else axis_for(outcome, label, difference=True)
    )
    return Plot(along, across, tuple(marks), title, width)


def lines_plot(
    words: Words, column: str, lines: Sequence[Series], labels: Sequence[str], width: Width = "half"
) -> Plot:
    marks = (
        Mark("line", line.x, line.y, series=i, label=label)
        for i, (line, label) in enumerate(zip(lines, labels, strict=True))
    )
    y = axis_for(words.results.outcome, words.label(None))
    return Plot(axis_for(words.results.variables[column]), y, tuple(marks), width=width, zero=False)


def same_scale(before: Plot, after: Plot) -> tuple[Plot, Plot]:
    """Where the two measure the same thing, so that smaller misses look smaller."""
    if before.y.scale != after.y.scale:
        return before, after
    values = [value for plot in (before, after) for mark in plot.marks for value in mark.y]
    y = replace(before.y, limits=(min(values), max(values)))
    return replace(before, y=y), replace(after, y=y)
