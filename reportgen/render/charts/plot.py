"""Points, lines and bands on two axes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reportgen.document import Plot
from reportgen.render.assets import CHART_WIDTHS, INK, MUTED, RULE
from reportgen.render.charts.axes import Extent, limits, ticks
from reportgen.render.charts.canvas import LINE, SMALL, Canvas, height_of, widest, wrapped
from reportgen.render.charts.legend import Legend
from reportgen.render.charts.line_labels import draw_line_labels, is_vertical, line_labels, margin_for
from reportgen.render.charts.marks import bin_edges, draw_mark
from reportgen.render.charts.x_axis import XAxis

HEIGHTS = {"full": 155.0, "phone": 190.0, "half": 138.0, "third": 116.0}  # in points
LEAST_SHARE = 0.55  # of that height is for the marks. Where words would take more, the chart grows


def draw_plot(plot: Plot, accent: str) -> Canvas:
    width = CHART_WIDTHS[plot.width]
    wanted = plot.height or HEIGHTS[plot.width]
    title = wrapped(plot.title, width, bold=True)
    y_label = wrapped(plot.y.label, width, SMALL)
    labels = line_labels(plot.marks, width, LEAST_SHARE * wanted)
    moments = [mark for mark in plot.marks if mark.label and is_vertical(mark)]
    moment = moments[0] if len(moments) == 1 else None  # the names of several could collide
    over_moment = wrapped(moment.label, width / 2, SMALL) if moment else []
    named = {label.mark.label for label in labels}
    legend = Legend(
        [mark for mark in plot.marks if mark.label and mark.label not in named and mark is not moment], width
    )
    above = height_of(y_label) + legend.height + height_of(over_moment) + 2

    low, high = limits(plot.y, _heights(plot), plot.zero)
    rules = ticks(plot.y, low, high, wanted - above - 25, across=False)
    left = widest((text for _, text in rules), SMALL) + 5
    x = Extent(*limits(plot.x, _places(plot), False), left, width - 2 - margin_for(labels))
    axis = XAxis(plot.x, x, width)
    top = height_of(title) + above
    bottom = top + max(wanted - above - axis.height, LEAST_SHARE * wanted)
    y = Extent(low, high, bottom, top)

    canvas = Canvas(width, bottom + axis.height)
    canvas.title(title)
    canvas.lines(0, height_of(title) + LINE * len(y_label) / 2, y_label, colour=MUTED, size=SMALL)
    legend.draw(canvas, height_of(title) + height_of(y_label), accent)
    canvas.segments([(left, float(y(at)), x.end, float(y(at))) for at, _ in rules], RULE, 0.4)
    for at, text in rules:
        canvas.text(left - 4, float(y(at)), text, "right", MUTED, SMALL)
    axis.draw(canvas, bottom)
    if plot.zero and plot.y.numbered:
        canvas.line([x.start, x.end], y([0, 0]), MUTED, 0.7)
    # Dashes tell lines apart where no name at the end does, or where one may lie on another.
    ends = np.sort(y([label.end[1] for label in labels if label.mark.kind == "line"]))
    dashed = any(mark.kind == "line" for _, _, mark, _ in legend.entries) or bool(np.any(np.diff(ends) < 1.5))
    for mark in plot.marks:
        draw_mark(canvas, mark, x, y, accent, dashed)
    draw_line_labels(canvas, labels, plot.marks, x, y, accent)
    if moment:
        half = widest(over_moment, SMALL) / 2
        middle = float(np.clip(x(moment.x[0]), half, width - half))
        canvas.lines(middle, top - height_of(over_moment) / 2, over_moment, "center", INK, SMALL)
    return canvas


def _places(plot: Plot) -> Iterator[float]:
    for mark in plot.marks:
        yield from bin_edges(mark) if mark.kind == "columns" else mark.x


def _heights(plot: Plot) -> Iterator[float]:
    for mark in plot.marks:
        yield from (*mark.y, *mark.y2)
        if mark.kind == "columns":
            yield 0.0
