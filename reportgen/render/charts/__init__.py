"""A chart's description -> SVG or PNG, with matplotlib."""

from __future__ import annotations

import warnings
from typing import Literal

import matplotlib

from reportgen.document import Bars, Chart, Plot, Waterfall
from reportgen.render.charts.bars import draw_bars
from reportgen.render.charts.heatmap import draw_heatmap
from reportgen.render.charts.plot import draw_plot
from reportgen.render.charts.waterfall import draw_waterfall


def draw(chart: Chart, accent: str, kind: Literal["svg", "png"] = "svg") -> bytes:
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()  # the user's own matplotlibrc is for their charts, not ours
        matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "reportgen"})
        # In an SVG the text stays text, and whatever shows it finds a font for other scripts.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        if isinstance(chart, Plot):
            canvas = draw_plot(chart, accent)
        elif isinstance(chart, Bars):
            canvas = draw_bars(chart, accent)
        elif isinstance(chart, Waterfall):
            canvas = draw_waterfall(chart, accent)
        else:
            canvas = draw_heatmap(chart, accent)
        return canvas.svg() if kind == "svg" else canvas.png()
