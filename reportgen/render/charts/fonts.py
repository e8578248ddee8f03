"""The fonts in which matplotlib sets a chart's text."""

from __future__ import annotations

from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties

from reportgen.render.assets import FAMILY, FONTS
from reportgen.render.charts.shapes import Label

for _font in FONTS.values():
    font_manager.fontManager.addfont(_font)


@cache
def family_with(character: str) -> str | None:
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


def font_for(label: Label) -> FontProperties:
    families = list(dict.fromkeys([FAMILY, *filter(None, map(family_with, label.text))]))
    weight = "bold" if label.bold else "normal"
    return FontProperties(
        family=families, style="normal", variant="normal", weight=weight, stretch="normal", size=label.size
    )
