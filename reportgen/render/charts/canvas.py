"""A matplotlib figure to draw on in points, from the top left.

Artists go straight on the figure: an Axes, with its ticks and its layout pass, costs several times
as much as all that these charts draw.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import LoadFlags
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from PIL import Image

from reportgen.errors import printable
from reportgen.render.assets import FAMILY, FONTS, INK
from reportgen.render.charts.svg import lean

SIZE = 9.0
SMALL = 8.5  # for axes and legends
LINE = 10.5
DPI = 216
# Hebrew and Arabic run from the right, and the scripts of India and South-East Asia join and reorder letters.
_SHAPED = re.compile("[\u0590-\u109f\u1780-\u17ff\ufb1d-\ufdff\ufe70-\ufefc]")
_BREAK = re.compile(r" |(?<=\w)[-/_](?=\w)")

for _font in FONTS.values():
    font_manager.fontManager.addfont(_font)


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
        if cut < len(rest) and breaks:
            cut = breaks[-1]
        lines.append(rest[:cut].rstrip())
        rest = rest[cut:].lstrip()
    return lines


@cache
def _family_with(character: str) -> str | None:
    """Our font, or else one of the system's that has the character."""
    if font_manager.get_font(FONTS[400]).get_char_index(ord(character)):
        return FAMILY
    fonts = [font for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name]
    fonts.sort(
        key=lambda font: (font.name != "DejaVu Sans", font.name)
    )  # matplotlib's own is on every system
    return next(
        (f.name for f in fonts if font_manager.get_font(f.fname).get_char_index(ord(character))), None
    )


def _families_for(text: str) -> list[str]:
    return list(dict.fromkeys([FAMILY, *filter(None, map(_family_with, text))]))


def height_of(lines: Sequence[str]) -> float:
    """With a little room below."""
    return LINE * len(lines) + 3 if lines else 0.0


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure((width / 72, height / 72), dpi=DPI, frameon=False)
        self.figure.set_layout_engine("none")
        self.transform = (
            Affine2D().scale(1 / 72, -1 / 72).translate(0, height / 72) + self.figure.dpi_scale_trans
        )
        self.clouds: list[Line2D] = []

    def title(self, lines: Sequence[str]) -> None:
        self.lines(0, LINE * len(lines) / 2, lines, bold=True)

    def _add(self, artist: Any) -> None:
        artist.set_transform(self.transform)
        self.figure.add_artist(artist).set_zorder(1)  # in the order of drawing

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
        text = printable(text)
        font = FontProperties(family=[FAMILY], size=size, weight="bold" if bold else "normal")
        artist = Text(x, y + 0.32 * size, text, color=colour, ha=align, fontproperties=font, parse_math=False)
        if upright:
            artist.set(position=(x + 0.32 * size, y), rotation=90, rotation_mode="anchor")
        if _SHAPED.search(text) and all(map(_family_with, text)):
            # WeasyPrint sets SVG text a letter at a time, left to right. Outlines keep matplotlib's layout.
            artist.set_fontfamily(_families_for(text))
            artist.set_path_effects([Normal()])
        self._add(artist)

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
        **style: Any,
    ) -> None:
        self._add(Line2D(x, y, color=colour, linewidth=width, solid_capstyle="butt", **style))

    def segments(
        self, ends: Sequence[tuple[float, float, float, float]], colour: str, width: float = 0.6, **style: Any
    ) -> None:
        """Many strokes as one path."""
        if ends:
            x, y = (
                np.array([[(x1, y1), (x2, y2), (np.nan, np.nan)] for x1, y1, x2, y2 in ends]).reshape(-1, 2).T
            )
            self.line(x, y, colour, width, **style)

    def dots(
        self, x: Any, y: Any, colour: str, size: float, marker: str = "o", alpha: float | None = None
    ) -> None:
        """With `alpha`, they are a cloud of data, which lies under all else."""
        dots = Line2D(
            x,
            y,
            linestyle="none",
            marker=marker,
            markersize=size,
            color=colour,
            markeredgewidth=0,
            alpha=alpha,
        )
        self._add(dots)
        if alpha:
            dots.set_zorder(0)
            self.clouds.append(dots)

    def area(self, x: Any, y: Any, colour: Any, alpha: float = 1.0) -> None:
        self._add(Polygon(np.column_stack([x, y]), facecolor=colour, linewidth=0, alpha=alpha))

    def svg(self) -> bytes:
        backdrop = self._clouds_as_jpeg() if self.clouds else None
        blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        FigureCanvasSVG(self.figure).print_svg(out := io.BytesIO(), metadata=blank)
        return lean(out.getvalue(), backdrop)

    def _clouds_as_jpeg(self) -> bytes:
        """Thousands of vector dots are slow to draw, and WeasyPrint would encode a PNG twice over."""
        renderer = FigureCanvasAgg(self.figure).get_renderer()
        for cloud in self.clouds:
            cloud.draw(renderer)
            cloud.remove()
        dots = Image.fromarray(np.asarray(renderer.buffer_rgba()))
        page = Image.new("RGB", dots.size, "white")
        page.paste(dots, mask=dots)
        page.save(out := io.BytesIO(), "JPEG", quality=82, subsampling=0)
        return out.getvalue()

    def png(self) -> bytes:
        for text in self.figure.findobj(Text):
            text.set_fontfamily(_families_for(text.get_text()))
        FigureCanvasAgg(self.figure).print_png(out := io.BytesIO(), pil_kwargs={"compress_level": 3})
        return out.getvalue()
