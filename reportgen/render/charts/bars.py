"""One row for each label: an estimate with its range, or a solid bar."""

from __future__ import annotations

import math

import numpy as np

from reportgen.document import Bars
from reportgen.render.assets import CHART_WIDTHS, FAINT, INK, MUTED, RULE
from reportgen.render.charts.axes import Extent, limits
from reportgen.render.charts.canvas import LINE, Canvas, width_of, wrapped
from reportgen.render.charts.plot import draw_x_axis
from reportgen.results import Range


def draw_bars(chart: Bars, accent: str) -> Canvas:
    width, top = CHART_WIDTHS[chart.width], 14.0 if chart.title else 0.0
    labels = [wrapped(bar.label, width * 0.42, 4 if chart.width == "phone" else 2) for bar in chart.bars]
    pitch = chart.pitch or (13.5 if len(labels) < 10 else 11.5)
    heights = np.array([max(LINE * len(lines) + 1.5, pitch) for lines in labels])
    middles, bottom = top + heights.cumsum() - heights / 2, top + float(heights.sum()) + 2
    canvas = Canvas(width, bottom + 25)
    for line in wrapped(chart.title, width, 1, bold=True):
        canvas.text(0, 5, line, bold=True)
    x = _extent(chart, labels, width)
    marked = draw_x_axis(canvas, chart.x, x, bottom, width)
    canvas.segments([(float(x(at)), top, float(x(at)), bottom) for at, _ in marked], RULE, 0.5)
    for strong, colour in ((False, FAINT), (True, accent)):
        rows = [(bar.value, y) for bar, y in zip(chart.bars, middles, strict=True) if bar.strong == strong]
        _draw_values(canvas, rows, x, colour, thickness=0.58 * float(heights.min()), dot=6 if strong else 5)
    canvas.line(x([0, 0]), [top, bottom], MUTED, 0.7)
    for bar, lines, y in zip(chart.bars, labels, middles, strict=True):
        for i, line in enumerate(lines):
            canvas.text(0, y + (i - (len(lines) - 1) / 2) * LINE, line)
        canvas.text(width - 1, y, bar.text, "right", INK if bar.strong else MUTED, bold=bar.strong)
    return canvas


def _extent(chart: Bars, labels: list[list[str]], width: float) -> Extent:
    """Between the labels and the values."""
    left = max(width_of(line) for lines in labels for line in lines or [""]) + 8
    right = max(width_of(bar.text, bold=True) for bar in chart.bars) + 8
    if chart.x.limits:  # a chart that shares its scale must be as wide as the other
        left, right = width * 0.42 + 6, max(right, 42)
    ends = (end for bar in chart.bars for end in (bar.value.estimate, bar.value.low, bar.value.high))
    return Extent(*limits(chart.x, ends, zero=True), left, width - right)


def _draw_values(
    canvas: Canvas, rows: list[tuple[Range, float]], x: Extent, colour: str, *, thickness: float, dot: float
) -> None:
    solid = [(float(x(0)), y, float(x(v.estimate)), y) for v, y in rows if math.isnan(v.low)]
    ranged = [(v, y) for v, y in rows if not math.isnan(v.low)]
    canvas.segments(solid, colour, thickness)
    canvas.segments([(float(x(v.low)), y, float(x(v.high)), y) for v, y in ranged], colour, 1.8)
    if ranged:
        canvas.dots(x([v.estimate for v, _ in ranged]), [y for _, y in ranged], colour, dot)
