"""One row for each label: an estimate with its range, or a solid bar."""

from __future__ import annotations

import math
from dataclasses import replace

from reportgen.document import Bar, Bars
from reportgen.render.assets import CHART_WIDTHS, GREY, INK, MUTED
from reportgen.render.charts import rows as layout
from reportgen.render.charts.canvas import LINE, SMALL, Canvas, height_of, widest, wrapped
from reportgen.render.charts.x_axis import XAxis

ASIDE_SHARE = 0.2


def draw_bars(chart: Bars, accent: str) -> Canvas:
    width = CHART_WIDTHS[chart.width]
    entries = _entries(chart, width)
    rows = [row for row, _ in entries]
    ranged = any(not math.isnan(bar.value.low) for bar in chart.bars)
    if ranged:  # at the end of its range an estimate would be taken for that end, so they form a column
        highest = max(row.high for row in rows)
        rows = [replace(row, high=highest, leftward=False) for row in rows]
    asides = [wrapped(bar.aside if bar else "", width * ASIDE_SHARE) for _, bar in entries]
    over_asides = wrapped(chart.columns[1], width * ASIDE_SHARE, SMALL)
    aside_width = max([widest(over_asides, SMALL), *map(widest, asides)])
    edge = layout.label_edge(rows, chart.x, chart.width)
    right = width - aside_width - (12 if aside_width else 0)
    x = layout.extent_of(rows, chart.x, edge + layout.GAP, right)
    over_bars = wrapped(chart.columns[0], x.end - x.start, SMALL)

    # A solid bar's figure says all there is to say. The ends of a range are read from the axis.
    axis = XAxis(replace(chart.x, numbered=chart.x.numbered and ranged), x, width)
    title = wrapped(chart.title, width, bold=True)
    pitch = chart.pitch or layout.pitch_for(chart.width, len(rows), thin=ranged)
    heights = [max(row.height(pitch), LINE * len(aside)) for row, aside in zip(rows, asides, strict=True)]
    header = max(height_of(over_bars), height_of(over_asides))
    top = height_of(title) + header
    header_middle = top - header / 2
    if header and chart.bars and chart.bars[0].heading:  # the first heading shares the header's line
        top -= header
        heights[0] = max(heights[0], header)
        header_middle = top + heights[0] / 2
    bottom = top + sum(heights) + 1

    canvas = Canvas(width, bottom + axis.height)
    canvas.title(title)
    canvas.lines(x.start + 3, header_middle, over_bars, "left", MUTED, SMALL)
    canvas.lines(width - 1, header_middle, over_asides, "right", MUTED, SMALL)
    axis.draw(canvas, bottom)
    placed = []
    rule = []
    for row, (_, bar), aside, height in zip(rows, entries, asides, heights, strict=True):
        y = top + height / 2
        layout.draw_words(canvas, row, edge, x, y, INK, bold=bool(bar and bar.strong))
        canvas.lines(width - 1, y, aside, "right", MUTED)
        if bar:
            placed.append((bar, y))
            rule.append((float(x(0)), top, float(x(0)), top + height))
        top += height
    for strong, colour in ((False, GREY), (True, accent)):
        layout.draw_values(
            canvas, [(bar.value, y) for bar, y in placed if bar.strong == strong], x, colour, pitch
        )
    if ranged or any(row.low < 0 for row in rows):
        canvas.segments(rule, MUTED, 0.7)
    return canvas


def _entries(chart: Bars, width: float) -> list[tuple[layout.Row, Bar | None]]:
    """A heading is a row with no bar."""
    entries: list[tuple[layout.Row, Bar | None]] = []
    for bar in chart.bars:
        if bar.heading:
            entries.append((layout.row_of(bar.heading, "", (), width, leftward=False, bold=True), None))
        leftward = bar.value.estimate < 0 and not chart.x.limits
        entries.append(
            (layout.row_of(bar.label, bar.text, layout.ends_of(bar.value), width, leftward, bold=False), bar)
        )
    return entries
