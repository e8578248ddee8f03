"""Charts of the misses."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from reportgen.document import Axis, Mark, Plot, Width
from reportgen.phrasing.grammar import sentences
from reportgen.results import PatternName, RowGroup, Scatter
from reportgen.wording.charts.axis import axis_for
from reportgen.wording.diagnosis import group_name
from reportgen.wording.phrases import Phrases
from reportgen.wording.words import Words

BAND_ROWS = 30
THUMBNAIL_POINTS = 150


def misses_caption(words: Words, scatter: Scatter) -> str:
    if scatter.outlines and scatter.binned:
        return "Each mark is a group's average miss, with the margin that chance would give it."
    if scatter.outlines:
        return "Each group is drawn in outline: its average miss, and the middle 80% of its misses."
    if scatter.binned:
        return (
            f"Each dot is the average miss of many {words.rows}. By chance alone, "
            "about 1 in 20 falls outside the band."
        )
    along_levels = scatter.variable and words.variables[scatter.variable].kind == "category"
    band = (
        "Each bar holds the middle 80% of misses."
        if along_levels
        else "The band holds the middle 80% of misses, and the line is their average."
    )
    return sentences(
        f"Each dot is one {words.row}." if scatter.x else None, band if _has_band(scatter) else None
    )


def _has_band(scatter: Scatter) -> bool:
    return len(scatter.band_x) > 1 and not scatter.groups and not 0 < len(scatter.x) < BAND_ROWS


def misses_plot(words: Words, scatter: Scatter, title: str = "", width: Width = "half") -> Plot:
    along = _along(words, scatter)
    marks = (
        _outlines(words, scatter)
        if scatter.outlines
        else _bins(scatter)
        if scatter.binned
        else _points(words, scatter, width)
    )
    if along.names:  # levels have no order, so nothing joins them
        marks = [
            replace(mark, kind="ranges") if mark.kind == "band" else mark
            for mark in marks
            if mark.kind != "line"
        ]
        marks = [replace(mark, x=_spread_out(mark.x)) if mark.kind == "points" else mark for mark in marks]
    label = "Miss" if width == "third" else "Actual minus predicted"
    if scatter.logged:
        across = Axis("Miss" if width == "third" else "Actual above or below predicted", "ratio")
        # A spec's own log may be to another base, and these axes are in natural logs.
        stretch = math.log(words.log_base) if words.results.model.logged else 1.0
        marks = [_stretched(mark, stretch if along.scale == "log" else 1.0, stretch) for mark in marks]
    elif words.results.model.scale in ("root", "log1p") and not scatter.binned:
        across = Axis(f"Miss in {words.results.model.outcome}", signed=True)
    else:
        across = axis_for(words.measured, label, difference=True)
    return Plot(along, across, tuple(marks), title, width)


def thumbnail(words: Words, scatter: Scatter, name: PatternName) -> Plot:
    """Only the marks that show this pattern."""
    plot = misses_plot(words, scatter, width="thumbnail")
    hidden = {"fan": ("line",), "curve": ("band",), "clusters": ("band", "line")}[name]
    every = -(-len(scatter.x) // THUMBNAIL_POINTS) or 1
    marks = [
        replace(mark, x=mark.x[::every], y=mark.y[::every]) if mark.kind == "points" else mark
        for mark in plot.marks
        if mark.kind != "edge" and (mark.kind not in hidden or scatter.binned or not scatter.x)
    ]
    return replace(plot, marks=tuple(marks))


def _name(words: Words, scatter: Scatter, group: RowGroup) -> str:
    return group_name(Phrases(words.results), scatter.by, group)


def _along(words: Words, scatter: Scatter) -> Axis:
    if scatter.variable is None and scatter.outlines:
        return Axis(names=tuple(_name(words, scatter, outline.group) for outline in scatter.outlines))
    if scatter.variable is None:
        axis = axis_for(words.measured, words.label(None))
        return Axis(axis.label, "log", axis.unit) if scatter.logged else axis
    variable = words.variables[scatter.variable]
    axis = axis_for(variable)
    names = tuple(variable.labels.get(level, level) for level in scatter.labels)
    return Axis(axis.label, names=names) if variable.kind == "category" else axis


def _outlines(words: Words, scatter: Scatter) -> list[Mark]:
    marks = []
    for i, each in enumerate(scatter.outlines):
        if scatter.variable and len(each.x) > 1:
            marks += [
                Mark("band", each.x, each.low, each.high, series=i),
                Mark("line", each.x, each.middle, series=i, label=_name(words, scatter, each.group)),
            ]
        else:
            series, label = (i, _name(words, scatter, each.group)) if scatter.variable else (0, "")
            marks += [
                Mark("ranges", each.x, each.low, each.high, series=series),
                Mark("dots", each.x, each.middle, series=series, label=label),
            ]
    return marks


def _bins(scatter: Scatter) -> list[Mark]:
    return [
        Mark("band", scatter.band_x, scatter.band_low, scatter.band_high),
        Mark("dots", scatter.x, scatter.y),
    ]


def _points(words: Words, scatter: Scatter, width: Width) -> list[Mark]:
    x, y = scatter.x, list(scatter.y)
    pinned = _pin_extremes(y, (*scatter.band_low, *scatter.band_high)) if y else []
    marks = [Mark("points", x, y)]
    if scatter.groups:
        members = [
            [i for i, group in enumerate(scatter.groups) if group == g]
            for g in range(len(scatter.row_groups))
        ]
        marks = [
            Mark(
                "points",
                [x[i] for i in inside],
                [y[i] for i in inside],
                series=g,
                label=_name(words, scatter, scatter.row_groups[g]),
            )
            for g, inside in enumerate(members)
            if inside
        ]
    if _has_band(scatter):
        marks += [
            Mark("band", scatter.band_x, scatter.band_low, scatter.band_high),
            Mark("line", scatter.band_x, scatter.trend),
        ]
    if pinned:
        marks.append(
            Mark(
                "edge",
                [x[i] for i in pinned],
                [y[i] for i in pinned],
                label="" if width == "third" else "off the scale",
            )
        )
    return marks


def _pin_extremes(misses: list[float], band: Sequence[float]) -> list[int]:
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


def _spread_out(places: Sequence[float]) -> list[float]:
    """So that the dots of one level do not hide each other."""
    return [at + (i * 0.618 % 1 - 0.5) * 0.6 for i, at in enumerate(places)]


def _stretched(mark: Mark, across: float, up: float) -> Mark:
    return replace(
        mark, x=[v * across for v in mark.x], y=[v * up for v in mark.y], y2=[v * up for v in mark.y2]
    )


def same_scale(before: Plot, after: Plot) -> tuple[Plot, Plot]:
    """Where the two measure the same thing, so that smaller misses look smaller."""
    values = [value for plot in (before, after) for mark in plot.marks for value in (*mark.y, *mark.y2)]
    if before.y.scale != after.y.scale or not values:
        return before, after
    y = replace(before.y, limits=(min(values), max(values)))
    return replace(before, y=y), replace(after, y=y)
