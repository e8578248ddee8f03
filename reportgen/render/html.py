"""The report as one page that loads nothing from elsewhere."""

from __future__ import annotations

import base64
import re

from markupsafe import Markup

from reportgen.document import Bars, Chart, Plot, Waterfall, Width
from reportgen.render.assets import FONTS
from reportgen.render.job import Job
from reportgen.render.page import render_page


def write(job: Job) -> bytes:
    fonts = {
        weight: f"data:font/ttf;base64,{base64.b64encode(path.read_bytes()).decode()}"
        for weight, path in FONTS.items()
    }

    def picture(chart: Chart, width: Width | None = None) -> Markup:
        """In the page itself, where the report's font reaches it."""
        return Markup(re.sub("^<svg ", '<svg aria-hidden="true" ', job.picture(chart, "svg", width).decode()))

    return render_page(job, screen=True, fonts=fonts, picture=picture, fits_a_phone=_fits_a_phone).encode()


def _fits_a_phone(chart: Chart) -> bool:
    """Whether it can be drawn narrow with nothing lost. Otherwise it scrolls."""
    return isinstance(chart, Bars | Waterfall) or (isinstance(chart, Plot) and len(chart.x.names) <= 5)
