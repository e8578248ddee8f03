"""Charts of the misses."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from reportgen.document import Axis, Mark, Plot, Width
from reportgen.ratios import ratio_of
from reportgen.results import RowGroup, Scatter, Series
from reportgen.wording import numbers as show
from reportgen.wording.axes import axis_for
from reportgen.wording.diagnosis import group_name
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

BAND_ROWS = 30  # a band through fewer points is mostly noise


def miss_size(words: Phrases, size: float) -> str:
    """A miss on the scale of a level or a log model, with its sign."""
    model = words.results.model
    if model.logged:
        return show.percent(ratio_of(size * math.log(model.log_base)) - 1, signed=True)
    return show.gap(size, words.measured, signed=True)


def misses_caption(words: Phrases, scatter: Scatter) -> str:
    if scatter.binned:
        return say("misses.caption.binned", rows=words.rows) if scatter.x else ""
    return paragraph(
        say("misses.caption.points", rows=words.rows) if scatter.x else None,
        say("misses.caption.band") if _has_band(scatter) else None,
    )


def misses_plot(
    words: Phrases,
    scatter: Scatter,
    title: str = "",
    width: Width = "half",
    *,
    band: bool = True,
    trend: bool = True,
) -> Plot | None:
    """None where nothing may be drawn. With no points, the band stays in their place."""
    along = _along(words, scatter)
    if len(along.names) == 1:  # every group is too small to show, and the rest alone show nothing
        return None
    if scatter.outlines:
        marks = _outlines(words, scatter)
    elif scatter.binned:
        marks = [
            Mark("band", scatter.band_x, scatter.band_low, scatter.band_high),
            Mark("dots", scatter.x, scatter.y),
        ]
    else:
        marks = _points(words, scatter, width)
        if _has_band(scatter) and (band or not scatter.x):
            marks.append(Mark("band", scatter.band_x, scatter.band_low, scatter.band_high))
        if _has_band(scatter) and trend:
            marks.append(Mark("line", scatter.band_x, scatter.trend))
    if along.names:
        marks = [_by_level(mark) for mark in marks if mark.kind != "line"]
    if not any(len(mark.x) for mark in marks):
        return None
    up = _stretch(words, scatter)
    across = up if along.scale == "log" else 1.0
    marks = [_stretched(mark, across, up) for mark in marks]
    return Plot(along, _miss_axis(words, scatter, width), tuple(marks), title, width)


def histogram(words: Phrases, counts: Series, scatter: Scatter) -> Plot | None:
    """`scatter` is any of the same misses, and gives their scale."""
    if not any(counts.y):
        return None
    columns = _stretched(Mark("columns", counts.x, counts.y), _stretch(words, scatter), 1.0)
    return Plot(_miss_axis(words, scatter, "half"), Axis(numbered=False), (columns,))


def _has_band(scatter: Scatter) -> bool:
    return len(scatter.band_x) > 1 and not scatter.groups and not 0 < len(scatter.x) < BAND_ROWS


def _miss_axis(words: Phrases, scatter: Scatter, width: Width) -> Axis:
    model, short = words.results.model, width == "third"
    if scatter.logged:
        return Axis(say("misses.axis.short" if short else "misses.axis.ratio"), "ratio")
    if model.scale in ("root", "log1p") and not scatter.binned:
        return Axis(say("misses.axis.transformed", outcome=model.outcome), signed=True)
    label = say("misses.axis.short" if short else "misses.axis.amount")
    return axis_for(words.measured, label, difference=True)


def _stretch(words: Phrases, scatter: Scatter) -> float:
    """A spec's own log may be to another base, and the axes are in natural logs."""
    model = words.results.model
    return math.log(model.log_base) if scatter.logged and model.logged else 1.0


def _along(words: Phrases, scatter: Scatter) -> Axis:
    if scatter.variable is None and scatter.outlines:
        names = tuple(group_name(words, scatter.by, outline.group) for outline in scatter.outlines)
        return Axis(capital(words.labels(scatter.by)), names=names)
    if scatter.variable is None:
        axis = axis_for(words.measured, words.label(None))
        return Axis(axis.label, "log", axis.unit) if scatter.logged else axis
    variable = words.results.variables[scatter.variable]
    axis = axis_for(variable)
    if variable.kind == "number" and variable.whole and (variable.low, variable.high) == (0, 1):
        return Axis(axis.label, names=tuple(words.level(variable.name, level) for level in "01"))
    if variable.kind != "category":
        return axis
    return Axis(axis.label, names=tuple(words.level(variable.name, level) for level in scatter.labels))


def legend_name(words: Phrases, by: Sequence[str], group: RowGroup) -> str:
    """No axis names the groups' column, so a bare code such as 1 takes that name with it."""
    if len(by) == 1 and group.levels:
        return words.name(by[0], group.levels[0])
    if len(by) == 1 and not (math.isnan(group.low) and math.isnan(group.high)):
        return say("labels.level", label=words.label(by[0]), level=group_name(words, by, group))
    return group_name(words, by, group)


def _outlines(words: Phrases, scatter: Scatter) -> list[Mark]:
    marks = []
    for i, each in enumerate(scatter.outlines):
        series, label = 0, ""
        if scatter.variable:
            series, label = i, legend_name(words, scatter.by, each.group)
        if scatter.variable and len(each.x) > 1:
            marks.append(Mark("band", each.x, each.low, each.high, series=series))
            marks.append(Mark("line", each.x, each.middle, series=series, label=label))
        else:
            marks.append(Mark("ranges", each.x, each.low, each.high, series=series))
            marks.append(Mark("dots", each.x, each.middle, series=series, label=label))
    return marks


def _points(words: Phrases, scatter: Scatter, width: Width) -> list[Mark]:
    if not scatter.x:
        return []
    x, y = scatter.x, list(scatter.y)
    pinned = _pin_extremes(y, (*scatter.band_low, *scatter.band_high))

    def of(rows: list[int]) -> tuple[list[float], list[float]]:
        return [x[i] for i in rows], [y[i] for i in rows]

    marks = [] if scatter.groups else [Mark("points", x, y)]
    for series, group in enumerate(scatter.row_groups):
        if members := [i for i, code in enumerate(scatter.groups) if code == series]:
            label = legend_name(words, scatter.by, group)
            marks.append(Mark("points", *of(members), series=series, label=label))
    if pinned:
        marks.append(Mark("edge", *of(pinned), label="" if width == "third" else say("misses.off_the_scale")))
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


def _by_level(mark: Mark) -> Mark:
    """Levels have no order, so no band joins them. One level's dots are spread, lest they hide each other."""
    if mark.kind == "band":
        return replace(mark, kind="ranges")
    if mark.kind == "points":
        return replace(mark, x=[at + (i * 0.618 % 1 - 0.5) * 0.6 for i, at in enumerate(mark.x)])
    return mark


def _stretched(mark: Mark, across: float, up: float) -> Mark:
    return replace(
        mark, x=[v * across for v in mark.x], y=[v * up for v in mark.y], y2=[v * up for v in mark.y2]
    )
