"""A chart's description -> a drawing -> SVG or PNG."""

from __future__ import annotations

import warnings
from typing import Literal

from reportgen.document import Bars, Chart, Plot, Waterfall
from reportgen.render.charts.bars import draw_bars
from reportgen.render.charts.heatmap import draw_heatmap
from reportgen.render.charts.plot import draw_plot
from reportgen.render.charts.raster import png
from reportgen.render.charts.svg import svg
from reportgen.render.charts.waterfall import draw_waterfall


def draw(chart: Chart, accent: str, kind: Literal["svg", "png"] = "svg") -> bytes:
    if isinstance(chart, Plot):
        canvas = draw_plot(chart, accent)
    elif isinstance(chart, Bars):
        canvas = draw_bars(chart, accent)
    elif isinstance(chart, Waterfall):
        canvas = draw_waterfall(chart, accent)
    else:
        canvas = draw_heatmap(chart, accent)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the PDF has its own warning
        return svg(canvas.drawing) if kind == "svg" else png(canvas.drawing)
