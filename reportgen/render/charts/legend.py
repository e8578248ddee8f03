"""A key above a plot, for the marks that cannot be labelled where they are."""

from __future__ import annotations

from collections.abc import Sequence

from reportgen.document import Mark
from reportgen.render.charts.canvas import LINE, SMALL, Canvas, widest, wrapped
from reportgen.render.charts.marks import draw_key

KEY, GAP = 16.0, 10.0


class Legend:
    def __init__(self, marks: Sequence[Mark], width: float) -> None:
        self.entries: list[tuple[float, float, Mark, list[str]]] = []
        self.height = 0.0
        left = top = 0.0
        for mark in marks:
            lines = wrapped(mark.label, width - KEY - 1, SMALL)
            needed = KEY + widest(lines, SMALL)
            if left + needed > width:
                left, top = 0.0, self.height
            self.entries.append((left, top, mark, lines))
            self.height = max(self.height, top + LINE * len(lines) + 1)
            left += needed + GAP

    def draw(self, canvas: Canvas, y: float, accent: str) -> None:
        for left, top, mark, lines in self.entries:
            draw_key(canvas, mark, left, y + top + LINE / 2, accent)
            canvas.lines(left + KEY, y + top + LINE * len(lines) / 2, lines, size=SMALL)
