"""A surface to draw on in points, from the top left, and the room that text takes on it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.ft2font import LoadFlags

from reportgen.errors import printable
from reportgen.render.assets import FONTS, INK
from reportgen.render.charts.shapes import Area, Dots, Drawing, Label, Stroke

SIZE = 9.0
SMALL = 8.5  # for axes and legends
LINE = 10.5
_BREAK = re.compile(r" |(?<=\w)[-/_](?=\w)")


@cache
def _advance(character: str, bold: bool) -> float:
    """In ems. A character from another font is taken to be as wide as they come."""
    font = font_manager.get_font(FONTS[700 if bold else 400])
    font.set_size(100, 72)
    index = font.get_char_index(ord(character))
    return font.load_glyph(index, LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100 if index else 1.0


def width_of(text: str, size: float = SIZE, bold: bool = False) -> float:
    return size * sum(_advance(character, bold) for character in text)


def widest(lines: Iterable[str], size: float = SIZE, bold: bool = False) -> float:
    return max((width_of(line, size, bold) for line in lines), default=0.0)


def wrapped(text: str, width: float, size: float = SIZE, bold: bool = False) -> list[str]:
    """The whole text, in as many lines as it needs. A word is broken only if it is longer than a line."""
    lines = []
    rest = re.sub(r"[^\S\u00a0]+", " ", text).strip()
    while rest:
        ends = np.cumsum([_advance(character, bold) for character in rest[:400]])
        cut = max(int(np.searchsorted(ends, width / size + 1e-6)), 1)
        breaks = [found.end() for found in _BREAK.finditer(rest, 1, cut + 1)]
        breaks = breaks or [at + 1 for at, each in enumerate(rest[: cut + 1]) if each == "\u00a0"]
        if cut < len(rest) and breaks:
            cut = breaks[-1]
        lines.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    return lines


def height_of(lines: Sequence[str]) -> float:
    """With a little room below."""
    return LINE * len(lines) + 3 if lines else 0.0


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.drawing = Drawing(width, height)

    def title(self, lines: Sequence[str]) -> None:
        self.lines(0, LINE * len(lines) / 2, lines, bold=True)

    def text(
        self,
        x: float,
        y: float,
        text: str,
        align: str = "left",
        colour: str = INK,
        size: float = SIZE,
        bold: bool = False,
        upright: bool = False,
    ) -> None:
        """`y` is the middle of the line; or `x` is, where the text stands upright."""
        if upright:
            x += 0.32 * size
        else:
            y += 0.32 * size
        self.drawing.shapes.append(Label(x, y, printable(text), align, colour, size, bold, upright))

    def lines(
        self,
        x: float,
        y: float,
        lines: Sequence[str],
        align: str = "left",
        colour: str = INK,
        size: float = SIZE,
        bold: bool = False,
    ) -> None:
        """`y` is the middle of them all."""
        for i, line in enumerate(lines):
            self.text(x, y + (i - (len(lines) - 1) / 2) * LINE, line, align, colour, size, bold)

    def line(
        self,
        x: Sequence[float] | np.ndarray,
        y: Sequence[float] | np.ndarray,
        colour: str,
        width: float = 0.6,
        alpha: float = 1.0,
        dashes: tuple[float, ...] = (),
    ) -> None:
        self.drawing.shapes.append(Stroke(_points(x, y), colour, width, alpha, dashes))

    def segments(
        self,
        ends: Sequence[tuple[float, float, float, float]],
        colour: str,
        width: float = 0.6,
        alpha: float = 1.0,
    ) -> None:
        """Many strokes as one path."""
        if ends:
            x, y = (
                np.array([[(x1, y1), (x2, y2), (np.nan, np.nan)] for x1, y1, x2, y2 in ends]).reshape(-1, 2).T
            )
            self.line(x, y, colour, width, alpha)

    def dots(
        self, x: Any, y: Any, colour: str, size: float, marker: str = "o", alpha: float | None = None
    ) -> None:
        """With `alpha`, they are a cloud of data, which lies under all else."""
        if alpha:
            self.drawing.clouds.append(Dots(_points(x, y), colour, size, marker, alpha))
        else:
            self.drawing.shapes.append(Dots(_points(x, y), colour, size, marker))

    def area(self, x: Any, y: Any, colour: Any, alpha: float = 1.0) -> None:
        self.drawing.shapes.append(Area(_points(x, y), colour, alpha))


def _points(x: Any, y: Any) -> np.ndarray:
    return np.column_stack([x, y]).astype(float)
