"""Points, lines and bands on two axes."""

from __future__ import annotations

from typing import Any

import numpy as np

from reportgen.document import Axis, Mark, Plot
from reportgen.render.assets import CHART_WIDTHS, FAINT, INK, MUTED, RULE, WARM
from reportgen.render.charts.axes import TICK_SIZE, Extent, Ticks, limits, ticks
from reportgen.render.charts.canvas import LINE, Canvas, width_of, wrapped

# In points. A chart and its heading move to the next page together, so must take under a third of one.
HEIGHTS = {"full": 142.0, "phone": 170.0, "half": 142.0, "third": 122.0, "thumbnail": 32.0}
# Each series differs in shape or dash as well as colour, for greyscale and colour blindness.
COLOURS = ("#e08a00", "#1b2430", "#56b4e9", "#a0a8b1", "#b0508f")
MARKERS = "o^sDvP"
DASHES = ("solid", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)), (0, (2.5, 1.2)), (0, (7, 2)))


def draw_plot(plot: Plot, accent: str) -> Canvas:
    width = CHART_WIDTHS[plot.width]
    if plot.width == "thumbnail":
        return _thumbnail(plot, width, accent)
    legend = _legend_rows([mark for mark in plot.marks if mark.label], width)
    height = (plot.height or HEIGHTS[plot.width]) + (12 if plot.title else 0)
    canvas, top = Canvas(width, height), 0.0
    for line in wrapped(plot.title, width, 1, bold=True):
        canvas.text(0, top + 5, line, bold=True)
        top += 12
    for line in wrapped(plot.y.label, width, 1, TICK_SIZE):
        canvas.text(0, top + 5, line, colour=MUTED, size=TICK_SIZE)
        top += 12
    for row in legend:
        for at, mark, label in row:
            across = [at, at + 13] if mark.kind in ("line", "guide") else [at + 9]
            _draw(canvas, mark, across, [top + 5] * len(across), accent, key=True)
            canvas.text(at + 16, top + 5, label, size=TICK_SIZE)
        top += 11
    bottom = height - 25
    low, high = limits(plot.y, (v for mark in plot.marks for v in (*mark.y, *mark.y2)), plot.zero)
    y, rules = Extent(low, high, bottom, top + 4), ticks(plot.y, low, high, bottom - top, across=False)
    left = max((width_of(text, TICK_SIZE) for _, text in rules), default=0) + 5
    x = Extent(*limits(plot.x, (v for mark in plot.marks for v in mark.x), False), left, width - 3)
    canvas.segments([(left, float(y(at)), x.end, float(y(at))) for at, _ in rules], RULE, 0.5)
    for at, text in rules:
        canvas.text(left - 4, float(y(at)), text, "right", MUTED, TICK_SIZE)
    draw_x_axis(canvas, plot.x, x, bottom, width)
    _draw_marks(canvas, plot, x, y, accent)
    return canvas


def _thumbnail(plot: Plot, width: float, accent: str) -> Canvas:
    height = HEIGHTS[plot.width]
    x = Extent(*limits(plot.x, (v for mark in plot.marks for v in mark.x), False), 1, width - 1)
    y = Extent(*limits(plot.y, (v for mark in plot.marks for v in (*mark.y, *mark.y2)), True), height - 1, 1)
    _draw_marks(canvas := Canvas(width, height), plot, x, y, accent, shrink=0.55)
    return canvas


def _draw_marks(canvas: Canvas, plot: Plot, x: Extent, y: Extent, accent: str, shrink: float = 1.0) -> None:
    if plot.zero:
        canvas.line([x.start, x.end], y([0, 0]), MUTED, 0.7 * shrink)
    for mark in plot.marks:
        along, colour = x(mark.x), _colour(mark, accent)
        if mark.kind == "band":
            canvas.area([*along, *along[::-1]], [*y(mark.y), *y(mark.y2)[::-1]], colour, 0.16)
            if mark.series is None:
                canvas.line([*along, np.nan, *along], [*y(mark.y), np.nan, *y(mark.y2)], colour, 0.8 * shrink)
        elif mark.kind == "ranges":
            ends = zip(along, y(mark.y), along, y(mark.y2), strict=True)
            canvas.segments(list(ends), colour, (2.5 if len(mark.x) < 15 else 1.2) * shrink)
        else:
            _draw(canvas, mark, along, y(mark.y), accent, shrink=shrink)


def draw_x_axis(canvas: Canvas, axis: Axis, x: Extent, bottom: float, width: float) -> Ticks:
    marked = ticks(axis, x.low, x.high, x.end - x.start, across=True)
    notches = [(float(x(at)), bottom, float(x(at)), bottom + 2.5) for at, _ in marked]
    canvas.segments([(x.start, bottom, x.end, bottom), *notches], FAINT, 0.5)
    for at, text in marked:
        half = width_of(text, TICK_SIZE) / 2
        canvas.text(float(np.clip(x(at), half, width - half)), bottom + 8.5, text, "center", MUTED, TICK_SIZE)
    for line in wrapped(axis.label, width - 2, 1, TICK_SIZE):
        half = width_of(line, TICK_SIZE) / 2
        canvas.text(
            float(np.clip((x.start + x.end) / 2, half, width - half)),
            bottom + 9 + LINE,
            line,
            "center",
            MUTED,
            TICK_SIZE,
        )
    return marked


def _legend_rows(marks: list[Mark], width: float) -> list[list[tuple[float, Mark, str]]]:
    rows: list[list[tuple[float, Mark, str]]] = []
    x = width
    for mark in marks:
        label = "".join(wrapped(mark.label, width / 2 - 26, 1, TICK_SIZE))
        needed = 24 + width_of(label, TICK_SIZE)
        if x + needed - 8 > width:
            rows.append([])
            x = 0
        rows[-1].append((x, mark, label))
        x += needed
    return rows


def _colour(mark: Mark, accent: str) -> str:
    return (accent, *COLOURS)[(mark.series or 0) % 6]


def _draw(
    canvas: Canvas, mark: Mark, x: Any, y: Any, accent: str, key: bool = False, shrink: float = 1.0
) -> None:
    series, count, colour = (mark.series or 0) % 6, len(mark.x), _colour(mark, accent)
    if mark.kind == "guide":
        canvas.line(x, y, INK, 0.8, linestyle=DASHES[4])
    elif mark.kind == "line":
        canvas.line(
            x, y, WARM if mark.series is None else colour, 1.5 * shrink**0.5, linestyle=DASHES[series]
        )
    elif mark.kind == "edge":
        canvas.dots(x, y, INK, 4.5, "X")
    elif mark.kind == "dots" or key:
        canvas.dots(
            x,
            y,
            INK if mark.series is None else colour,
            (4 if mark.series is None else 6) * shrink,
            MARKERS[series],
        )
    else:
        size, alpha = (3.6, 0.85) if count <= 100 else (2.8, 0.6) if count <= 400 else (2.2, 0.45)
        colour, alpha = ("#5f6b78", alpha * 0.85) if mark.series is None else (colour, min(alpha + 0.15, 0.9))
        canvas.dots(x, y, colour, size * shrink, MARKERS[series], alpha)
