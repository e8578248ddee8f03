"""The report as one page that loads nothing from elsewhere."""

from __future__ import annotations

import base64
import re

from markupsafe import Markup

from reportgen.render.assets import FONTS
from reportgen.render.job import Job
from reportgen.render.page import render_page


def write(job: Job) -> bytes:
    fonts = {
        weight: f"data:font/ttf;base64,{base64.b64encode(path.read_bytes()).decode()}"
        for weight, path in FONTS.items()
    }
    return render_page(
        job, screen=True, fonts=fonts, picture=lambda chart: _inline(job.picture(chart))
    ).encode()


def _inline(svg: bytes) -> Markup:
    """In the page itself, where the report's font reaches it."""
    return Markup(re.sub("^<svg ", '<svg aria-hidden="true" ', svg.decode()))
