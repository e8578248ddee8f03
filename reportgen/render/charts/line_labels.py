"""Each line's name at its end, clear of the other names and lines."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.document import Mark
from reportgen.render.charts.axes import Extent
from reportgen.render.charts.canvas import LINE, Canvas, widest, wrapped
from reportgen.render.charts.marks import colour_of

GAP = 7.0
SHARE = 0.24  # of the chart's width, before a name wraps
MOST_LINES = 3


@dataclass
class LineLabel:
    mark: Mark
    lines: list[str]
    end: tuple[float, float]  # of its line, in the data's units
    left: float = 0.0
    middle: float = 0.0

    @property
    def width(self) -> float:
        return widest(self.lines, bold=True)

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + 1


def is_vertical(mark: Mark) -> bool:
    """As is a guide that marks a moment."""
    return mark.kind == "guide" and len(mark.x) > 1 and min(mark.x) == max(mark.x)


def line_labels(marks: Sequence[Mark], width: float, height: float) -> list[LineLabel]:
    """For all the named lines; or for none, if they would not fit beside a plot of this size."""
    labels = []
    for mark in marks:
        if not mark.label or mark.kind not in ("line", "guide") or is_vertical(mark):
            continue
        points = [point for point in zip(mark.x, mark.y, strict=False) if np.isfinite(point).all()]
        if points:
            labels.append(LineLabel(mark, wrapped(mark.label, width * SHARE, bold=True), max(points)))
    for label in labels:
        breaks_a_word = widest(label.mark.label.replace("-", "- ").split(" "), bold=True) > width * SHARE
        if breaks_a_word or len(label.lines) > MOST_LINES:
            return []
    return labels if sum(label.height for label in labels) <= height else []


def margin_for(labels: Sequence[LineLabel]) -> float:
    return max((label.width + GAP for label in labels), default=0.0)


def draw_line_labels(
    canvas: Canvas, labels: Sequence[LineLabel], marks: Sequence[Mark], x: Extent, y: Extent, accent: str
) -> None:
    inside: list[LineLabel] = []
    in_margin: list[LineLabel] = []
    for label in labels:
        label.left = float(x(label.end[0])) + GAP / 2
        label.middle = float(y(label.end[1]))
        if _is_clear(label, inside, marks, x, y):
            inside.append(label)
        else:
            label.left = x.end + GAP
            in_margin.append(label)
    _spread(in_margin, y.end, y.start)
    for label in labels:
        colour = colour_of(label.mark, accent)
        canvas.lines(label.left, label.middle, label.lines, "left", colour, bold=True)
        end_x, end_y = float(x(label.end[0])), float(y(label.end[1]))
        if abs(label.middle - end_y) > 4 or label.left - end_x > 30:
            canvas.line([end_x + 2, label.left - 2], [end_y, label.middle], colour, 0.5, dashes=(2, 3))


def _is_clear(
    label: LineLabel, placed: Sequence[LineLabel], marks: Sequence[Mark], x: Extent, y: Extent
) -> bool:
    """Whether it can stand within the plot, where a line ends early."""
    right = label.left + label.width
    if right > x.end or not y.end <= label.middle - label.height / 2 <= y.start - label.height:
        return False
    for other in placed:
        side_by_side = other.left > right or label.left > other.left + other.width
        if not side_by_side and abs(other.middle - label.middle) < (other.height + label.height) / 2:
            return False
    for mark in marks:
        if mark is label.mark or mark.kind not in ("line", "guide") or not len(mark.x):
            continue
        order = np.argsort(mark.x)
        along, heights = x(mark.x)[order], y(mark.y)[order]
        if is_vertical(mark) and label.left <= along[0] <= right:
            return False
        passing = np.interp(np.arange(label.left, right), along, heights, left=np.inf, right=np.inf)
        if np.any(np.abs(passing - label.middle) < label.height / 2 + 1):
            return False
    return True


def _spread(labels: list[LineLabel], top: float, bottom: float) -> None:
    """Push them apart, in the order of their lines, and then back inside the plot."""
    labels.sort(key=lambda label: label.middle)
    for label in labels:
        label.middle = max(label.middle, top + label.height / 2)
        top = label.middle + label.height / 2
    for label in reversed(labels):
        label.middle = min(label.middle, bottom - label.height / 2)
        bottom = label.middle - label.height / 2
