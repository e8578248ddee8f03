"""The axis along the foot of a chart. It is measured first, since the chart grows to hold its words."""

from __future__ import annotations

import math

import numpy as np

from reportgen.document import Axis
from reportgen.render.assets import GREY, MUTED
from reportgen.render.charts.axes import Extent, ticks
from reportgen.render.charts.canvas import LINE, SMALL, Canvas, widest, wrapped

GAP = 4.0
LONGEST_UPRIGHT = 100.0


class XAxis:
    def __init__(self, axis: Axis, x: Extent, width: float) -> None:
        self.x = x
        self.width = width
        self.label = wrapped(axis.label, width - 2, SMALL)
        self.upright = False
        found = ticks(axis, x.low, x.high, x.end - x.start, across=True)
        self.ticks = [(at, [text]) for at, text in found]
        if axis.names and found:
            self._fit_names(axis.names)

    def _fit_names(self, names: tuple[str, ...]) -> None:
        """Wrapped if every word fits its place, or else upright. Of very many, a sample or none."""
        room = (self.x.end - self.x.start) / len(names)
        words = " ".join(names).replace("-", "- ").split(" ")
        self.upright = widest(words, SMALL) > room - 3
        length = LONGEST_UPRIGHT if self.upright else room - 3
        self.ticks = [(i, wrapped(name, length, SMALL)) for i, name in enumerate(names)]
        if self.upright:
            needed = SMALL * max(len(lines) for _, lines in self.ticks)
            self.ticks = self.ticks[:: math.ceil(needed / room)]
            if (
                needed > room and self._ticks_height > LONGEST_UPRIGHT / 2
            ):  # a sample of them would say nothing
                self.ticks = []
                self.upright = False

    @property
    def _ticks_height(self) -> float:
        if self.upright:
            return max(widest(lines, SMALL) for _, lines in self.ticks) + 2
        return LINE * max((len(lines) for _, lines in self.ticks), default=0)

    @property
    def height(self) -> float:
        return GAP + self._ticks_height + LINE * len(self.label) + 2

    def draw(self, canvas: Canvas, y: float) -> None:
        places = [float(self.x(at)) for at, _ in self.ticks]
        if places:
            notches = [(place, y, place, y + 2.5) for place in places]
            canvas.segments([(self.x.start, y, self.x.end, y), *notches], GREY)
        for place, (_, lines) in zip(places, self.ticks, strict=True):
            if self.upright:
                for i, line in enumerate(lines):
                    across = place + (i - (len(lines) - 1) / 2) * SMALL
                    canvas.text(across, y + GAP, line, "right", MUTED, SMALL, upright=True)
            else:
                self._centred(canvas, place, y + GAP, lines)
        self._centred(canvas, (self.x.start + self.x.end) / 2, y + GAP + self._ticks_height + 1, self.label)

    def _centred(self, canvas: Canvas, x: float, top: float, lines: list[str]) -> None:
        half = widest(lines, SMALL) / 2
        inside = float(np.clip(x, half, self.width - half))
        canvas.lines(inside, top + LINE * len(lines) / 2, lines, "center", MUTED, SMALL)
