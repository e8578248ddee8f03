"""How each kind of mark in a plot looks."""

from __future__ import annotations

from typing import Any

import numpy as np

from reportgen.document import Mark
from reportgen.render.assets import GREY, INK, WARM
from reportgen.render.charts.axes import Extent
from reportgen.render.charts.canvas import Canvas

# After the accent. Each is dark enough for a label, and series differ in shape too, for colour blindness.
COLOURS = (WARM, "#17785a", "#8e3f8a", "#56616e", "#0f7f96")
MARKERS = "o^sDvP"
DASHES = ((), (4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2), (2.5, 1.2), (7, 2))
COLUMNS_ALPHA = 0.85
MOST_RINGED = 150  # more marked points than this are drawn as a cloud


def colour_of(mark: Mark, accent: str) -> str:
    if mark.kind == "marked":
        return "#c62f1e"
    if mark.kind in ("guide", "edge") or (mark.kind == "dots" and mark.series is None):
        return INK
    if mark.kind in ("points", "columns") and mark.series is None:
        return "#75818f"
    return (accent, *COLOURS)[(mark.series or 0) % 6]


def draw_mark(canvas: Canvas, mark: Mark, x: Extent, y: Extent, accent: str, dashed: bool) -> None:
    along = x(mark.x)
    colour = colour_of(mark, accent)
    count = len(along)
    if mark.kind == "band":
        canvas.area([*along, *along[::-1]], [*y(mark.y), *y(mark.y2)[::-1]], colour, 0.2)
    elif mark.kind == "ranges":
        ends = zip(along, y(mark.y), along, y(mark.y2), strict=True)
        canvas.segments(list(ends), colour, 4 if count < 15 else 1.5, alpha=0.45)
    elif mark.kind == "columns":
        heights = [float(y(0)), *np.repeat(y(mark.y), 2), float(y(0))]
        canvas.area(
            np.repeat(x(bin_edges(mark)), 2), heights, GREY if mark.series is None else colour, COLUMNS_ALPHA
        )
    elif mark.kind == "points" or (mark.kind == "marked" and count > MOST_RINGED):
        size, alpha = (3.8, 0.7) if count <= 100 else (2.8, 0.55) if count <= 400 else (2.2, 0.45)
        canvas.dots(along, y(mark.y), colour, size, MARKERS[(mark.series or 0) % 6], alpha)
    else:
        _draw_plain(canvas, mark, along, y(mark.y), colour, dashed)


def draw_key(canvas: Canvas, mark: Mark, x: float, y: float, accent: str) -> None:
    """A sample of the mark for a legend, 13 points wide."""
    colour = colour_of(mark, accent)
    if mark.kind in ("line", "guide"):
        _draw_plain(canvas, mark, [x, x + 13], [y, y], colour, dashed=True)
    elif mark.kind in ("band", "ranges", "columns"):
        canvas.segments(
            [(x, y, x + 13, y)], colour, 6, alpha=COLUMNS_ALPHA if mark.kind == "columns" else 0.35
        )
    else:
        _draw_plain(canvas, mark, [x + 9], [y], colour, dashed=False)


def bin_edges(mark: Mark) -> np.ndarray:
    half = (mark.x[1] - mark.x[0]) / 2 if len(mark.x) > 1 else 0.5
    return np.append(np.asarray(mark.x) - half, mark.x[-1] + half)


def _draw_plain(canvas: Canvas, mark: Mark, x: Any, y: Any, colour: str, dashed: bool) -> None:
    series = (mark.series or 0) % 6
    if mark.kind == "guide":
        canvas.line(x, y, colour, 1.0, dashes=DASHES[1])
    elif mark.kind == "line":
        width = 1.9 if len(x) < 120 else 1.1
        canvas.line(x, y, colour, width, dashes=DASHES[series if dashed else 0])
    elif mark.kind == "edge":
        canvas.dots(x, y, colour, 4.5, "X")
    elif mark.kind == "marked":  # a ring, which shows in greyscale too
        for shade, size in ((colour, 8.5), ("white", 6.3), (colour, 4.0)):
            canvas.dots(x, y, shade, size)
    else:
        canvas.dots(x, y, colour, 4.5 if mark.series is None else 6, MARKERS[series])
