"""What bars and waterfalls share: a label at the left of each row, and its figure at the end of its mark."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.document import Axis, Width
from reportgen.render.assets import CHART_WIDTHS, GREY, INK
from reportgen.render.charts.axes import Extent
from reportgen.render.charts.canvas import LINE, Canvas, widest, wrapped
from reportgen.results import Range

GAP = 6.0
LABEL_SHARE, TEXT_SHARE = 0.36, 0.28  # of the chart's width, before they wrap
SHARED_TEXT = 48.0  # the room for figures at the end of a scale that charts share
# In points: the height that the rows fill, and the most that one of them takes.
FILLED = {"full": (220.0, 34.0), "phone": (190.0, 25.0), "half": (105.0, 30.0)}
CLOSEST = 13.0


@dataclass(frozen=True)
class Row:
    label: list[str]
    text: list[str]
    low: float
    high: float
    leftward: bool  # the figure stands at the low end
    bold: bool

    def height(self, pitch: float) -> float:
        return max(pitch, LINE * max(len(self.label), len(self.text)) + 2.5)


def row_of(label: str, text: str, ends: Sequence[float], width: float, leftward: bool, bold: bool) -> Row:
    """It spans zero too, so that the rule there never runs through its figure."""
    known = [0.0, *(end for end in ends if abs(end) < 1e300)]
    label_lines = wrapped(label, width * LABEL_SHARE, bold=bold)
    text_lines = wrapped(text, width * TEXT_SHARE, bold=True)
    return Row(label_lines, text_lines, min(known), max(known), leftward, bold)


def ends_of(value: Range) -> tuple[float, float, float]:
    return value.low, value.estimate, value.high


def pitch_for(width: Width, rows: int, thin: bool = False) -> float:
    """Ranges are `thin`, and need less room than solid bars."""
    height, most = FILLED.get(width, FILLED["half"])
    if thin:
        height *= 0.65
    return float(np.clip(height / max(rows, 1), CLOSEST, most))


def label_edge(rows: Sequence[Row], axis: Axis, width: Width) -> float:
    if axis.limits:  # a chart that shares its scale must be as wide as the other
        return CHART_WIDTHS[width] * LABEL_SHARE + 1
    return max((widest(row.label, bold=row.bold) for row in rows), default=0.0) + 1


def extent_of(rows: Sequence[Row], axis: Axis, left: float, right: float) -> Extent:
    """The largest scale at which every mark, with its figure, lies between `left` and `right`."""
    lows = [(0.0, 0.0)]
    highs = [(0.0, 0.0)]
    for row in rows:
        room = widest(row.text, bold=True) + GAP + 1
        lows.append((row.low, room if row.leftward else 3.0))
        highs.append((row.high, 3.0 if row.leftward else room))
    if axis.limits and np.isfinite(axis.limits).all():
        lows.append((axis.limits[0], 3.0))
        highs.append((axis.limits[1], SHARED_TEXT))
    scales = [
        max(right - left - before - after, 10.0) / (high - low)
        for low, before in lows
        for high, after in highs
        if high > low
    ]
    scale = min(scales, default=right - left)
    zero = left + max(before - scale * low for low, before in lows)
    return Extent((left - zero) / scale, (right - zero) / scale, left, right)


def draw_words(canvas: Canvas, row: Row, edge: float, x: Extent, y: float, colour: str, bold: bool) -> None:
    """The colour and the weight are the figure's."""
    canvas.lines(edge, y, row.label, "right", INK, bold=row.bold)
    if row.leftward:
        canvas.lines(float(x(row.low)) - GAP, y, row.text, "right", colour, bold=bold)
    else:
        canvas.lines(float(x(row.high)) + GAP, y, row.text, "left", colour, bold=bold)


def draw_values(
    canvas: Canvas, values: Sequence[tuple[Range, float]], x: Extent, colour: str, pitch: float
) -> None:
    """Each at its height: a solid bar, or a dot on its range."""
    bars, ranges, dots = [], [], []
    for value, y in values:
        low, estimate, high = x(np.clip(ends_of(value), x.low, x.high))
        if math.isnan(value.low):
            bars.append((float(x(0)), y, estimate, y))
        else:
            ranges.append((low, y, high, y))
            dots.append((estimate, y))
    canvas.segments(bars, colour, thickness(pitch))
    canvas.segments(ranges, colour, min(pitch / 4, 4.5), alpha=1.0 if colour == GREY else 0.4)
    if dots:
        across, down = zip(*dots, strict=True)
        canvas.dots(across, down, "#6b7785" if colour == GREY else colour, min(pitch / 2, 8.0))


def thickness(pitch: float) -> float:
    return min(0.66 * pitch, 20.0)
