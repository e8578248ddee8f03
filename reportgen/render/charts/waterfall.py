"""From one figure to another: an arrow for each step between them."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from reportgen.document import Waterfall
from reportgen.render.assets import CHART_WIDTHS, GREY, INK, MUTED
from reportgen.render.charts import rows as layout
from reportgen.render.charts.canvas import LINE, SMALL, Canvas, height_of, wrapped
from reportgen.render.charts.x_axis import XAxis

ARROWHEAD = 7.0


def draw_waterfall(chart: Waterfall, accent: str) -> Canvas:
    width = CHART_WIDTHS[chart.width]
    rows = _rows(chart, width)
    edge = layout.label_edge(rows, chart.x, chart.width)
    x = layout.extent_of(rows, chart.x, edge + 2 * layout.GAP, width)
    axis = XAxis(replace(chart.x, numbered=False), x, width)  # every row has its figure
    title = wrapped(chart.title, width, bold=True)
    pitch = layout.pitch_for(chart.width, len(rows))
    heights = np.array([row.height(pitch) for row in rows])
    top = height_of(title)
    middles = top + heights.cumsum() - heights / 2
    bottom = top + float(heights.sum())

    canvas = Canvas(width, bottom + LINE / 2 + axis.height)
    canvas.title(title)
    reached = x([chart.first.value.estimate, *(step.end for step in chart.steps)])
    canvas.segments(list(zip(reached, middles[:-1], reached, middles[1:], strict=True)), GREY)
    layout.draw_values(canvas, [(chart.first.value, middles[0])], x, INK, pitch)
    layout.draw_words(canvas, rows[0], edge, x, middles[0], INK, bold=True)
    for step, row, y in zip(chart.steps, rows[1:-1], middles[1:-1], strict=True):
        _arrow(canvas, float(x(step.start)), float(x(step.end)), y, layout.thickness(pitch))
        layout.draw_words(canvas, row, edge, x, y, MUTED, bold=False)
    canvas.line(x([0, 0]), [top, bottom], MUTED, 0.7)
    canvas.text(float(x(0)), bottom + LINE / 2, "0", "center", MUTED, SMALL)
    layout.draw_values(canvas, [(chart.last.value, middles[-1])], x, accent, pitch)
    layout.draw_words(canvas, rows[-1], edge, x, middles[-1], accent, bold=True)
    axis.draw(canvas, bottom + LINE / 2)
    return canvas


def _rows(chart: Waterfall, width: float) -> list[layout.Row]:
    """All the figures stand on one side of zero: the side that the marks take."""
    leftward = chart.first.value.estimate + chart.last.value.estimate < 0
    first, last = (
        layout.row_of(bar.label, bar.text, layout.ends_of(bar.value), width, leftward, bold=True)
        for bar in (chart.first, chart.last)
    )
    steps = [
        layout.row_of(step.label, step.text, (step.start, step.end), width, leftward, bold=False)
        for step in chart.steps
    ]
    return [first, *steps, last]


def _arrow(canvas: Canvas, start: float, end: float, y: float, thickness: float) -> None:
    neck = end - math.copysign(min(ARROWHEAD, abs(end - start)), end - start)
    shaft = 0.32 * thickness
    head = 0.5 * thickness
    across = [start, neck, neck, end, neck, neck, start]
    canvas.area(across, y + np.array([-shaft, -shaft, -head, 0, head, shaft, shaft]), GREY)
