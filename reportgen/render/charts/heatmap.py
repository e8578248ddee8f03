"""Correlations, each pair once. The figure is in every cell, so colour is only a help."""

from __future__ import annotations

import numpy as np
from matplotlib.colors import to_rgb

from reportgen.document import Heatmap
from reportgen.render.assets import CHART_WIDTHS, INK, MUTED, WARM
from reportgen.render.charts.canvas import Canvas, height_of, widest, wrapped


def draw_heatmap(chart: Heatmap, accent: str) -> Canvas:
    width, count = CHART_WIDTHS[chart.width], len(chart.labels)
    labels = [wrapped(f"{i + 1}. {label}", width * 0.35) for i, label in enumerate(chart.labels)]
    left = max(map(widest, labels)) + 8
    cell = min((width - left) / (count - 1), 60)
    heights = [height_of(lines) for lines in labels]
    canvas = Canvas(width, sum(heights) + 2)
    for i, (lines, height) in enumerate(zip(labels, heights, strict=True)):
        y = sum(heights[:i]) + height / 2
        canvas.lines(0, y, lines)
        if i < count - 1:  # each column's number sits where the variable would meet itself
            canvas.text(left + cell * (i + 0.5), y + 1, str(i + 1), "center", MUTED)
        for j, value in enumerate(chart.values[i][:i]):
            colour = 1 - abs(value) * (1 - np.array(to_rgb(accent if value > 0 else WARM)))
            x0, x1, y0, y1 = (
                left + cell * j + 0.5,
                left + cell * (j + 1) - 0.5,
                y - height / 2 + 0.5,
                y + height / 2 - 0.5,
            )
            canvas.area([x0, x1, x1, x0], [y0, y0, y1, y1], np.clip(colour, 0, 1) * 0.97)
            text = f"{round(value, 2) + 0:.2f}".replace("-", "−")
            canvas.text((x0 + x1) / 2, y, text, "center", "#ffffff" if abs(value) > 0.68 else INK, 8)
    return canvas
