"""Results' plot data -> chart descriptions, with their labels and units."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reportgen import formatting as show
from reportgen.document import Axis, Bar, Bars, Figure, Mark, Plot, Width
from reportgen.results import Effect, Range, Scatter, Slopes, Variable
from reportgen.wording.phrases import Words

BAND_ROWS = 30
ROOMY = 21.0  # points from one bar to the next, where there are few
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
    pitch: float | None = None,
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
    return Bars(replace(axis, limits=limits), bars, width=width, pitch=pitch)


def solid(label: str, value: float, text: str, strong: bool = True) -> Bar:
    return Bar(label, Range(value, math.nan, math.nan), text, strong)


def bars_caption(words: Words) -> str:
    if words.exact:
        return "The fit is exact, so there are no ranges."
    return (
        f"Dots are estimates and lines their {words.range_name}s. "
        "A line that crosses zero means no clear difference."
    )


def band_caption(words: Words, plot: Plot) -> str:
    kinds = {mark.kind for mark in plot.marks}
    band = (
        f" {ENVELOPE}"
        if "band" in kinds
        else " Each bar holds the middle 80% of misses." * ("ranges" in kinds)
    )
    return f"Each dot is one {words.row}.{band}"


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
    pinned = [] if width == "third" else _pin_extremes(y, up((*scatter.band_low, *scatter.band_high)))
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
        if len(band_x) > 1 and len(x) >= BAND_ROWS:
            low, high, trend = map(up, (scatter.band_low, scatter.band_high, scatter.trend))
            # Levels have no order, so nothing joins them.
            joined = [Mark("band", band_x, low, high), Mark("line", band_x, trend)]
            marks += [Mark("ranges", band_x, low, high)] if along.names else joined
    if pinned:
        marks.append(Mark("edge", [x[i] for i in pinned], [y[i] for i in pinned], label="off the scale"))
    label = "Miss" if width == "third" else "Actual minus predicted"
    across = (
        Axis("Miss" if width == "third" else "Actual above or below predicted", "ratio")
        if scatter.logged
        else axis_for(outcome, label, difference=True)
    )
    return Plot(along, across, tuple(marks), title, width)


def _pin_extremes(misses: list[float], band: list[float]) -> list[int]:
    """Move the few wildest misses to the edge, lest they flatten the rest, and give their positions."""
    ordered, few = sorted(misses), len(misses) // 150
    low, high = min(ordered[few], 0, *band), max(ordered[-1 - few], 0, *band)
    low, high = low - 0.2 * (high - low), high + 0.2 * (high - low)
    if ordered[-1] - ordered[0] < 1.15 * (high - low):
        return []
    pinned = [i for i, miss in enumerate(misses) if not low <= miss <= high]
    for i in pinned:
        misses[i] = min(max(misses[i], low), high)
    return pinned


def slopes_figure(words: Words, slopes: Slopes, height: float | None = None) -> Figure:
    change, by = slopes.effects[0].change, words.label(slopes.by)
    label, curve = words.label(change.variable), slopes.by == change.variable
    places = {str(effect.at): words.value(slopes.by, effect.at, exact=True) for effect in slopes.effects}
    clear = words.is_clear(slopes.p_value)
    if curve:
        title = f"The link with {label} {'bends' if clear else 'has no clear bend'}"
    else:
        title = f"The link with {label} {'differs' if clear else 'does not clearly differ'} by {by}"
    marks = (
        Mark("line", line.x, line.y, series=i, label="" if curve else places[line.name])
        for i, line in enumerate(slopes.lines)
    )
    x, y = (
        axis_for(words.results.variables[change.variable]),
        axis_for(words.results.outcome, words.label(None)),
    )
    lines = Plot(x, y, tuple(marks), zero=False, height=height)
    rows = [("From " * curve + places[str(effect.at)], effect) for effect in slopes.effects[:12]]
    bars = effect_bars(words, rows, width="half", pitch=min(((height or 150) - 27) / len(rows), 40))
    bars = replace(bars, title="" if curve else show.capital(by))
    others = ", with other variables at typical values" * (len(words.results.associations) > 2 - curve)
    caption = (
        f"The first chart shows the model's predictions{others}; "
        f"the second, the figure for {words.change(change)}."
    )
    return Figure(title, (lines, bars), caption)


def same_scale(before: Plot, after: Plot) -> tuple[Plot, Plot]:
    """Where the two measure the same thing, so that smaller misses look smaller."""
    if before.y.scale != after.y.scale:
        return before, after
    values = [value for plot in (before, after) for mark in plot.marks for value in mark.y]
    y = replace(before.y, limits=(min(values), max(values)))
    return replace(before, y=y), replace(after, y=y)
