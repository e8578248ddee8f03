"""The spec's `report` key -> the Style that travels in Results, with the logo inside it."""

from __future__ import annotations

import base64
import io

from reportgen.errors import ReportgenError, located
from reportgen.messages import Message
from reportgen.results import Style
from reportgen.spec import Spec

LOGO_PIXELS = (900, 240)
MAX_LOGO_PIXELS = 50_000_000


def style_of(spec: Spec) -> Style:
    report = spec.report
    if spec.templates and not spec.templates.is_dir():
        place = spec.origin.place("report", "templates")
        raise ReportgenError(
            f"{place}: there is no folder '{report.templates}' beside the spec. Check the path."
        )
    with located(spec.origin.place("report", "logo")):
        logo = _logo(spec) if report.logo else None
    return Style(
        author=report.author,
        rows=report.rows if "rows" in report.model_fields_set else Message("labels.rows", report.rows),
        paper=report.paper,
        accent=report.accent,
        logo=logo,
        notes=dict(report.notes.items()),
        length=report.length,
        private=report.private,
        headline=report.headline,
        summary=report.summary,
        next_steps=report.next_steps,
        date=report.date,
    )


def _logo(spec: Spec) -> str:
    """Redrawn as a small PNG, so that no other file, and no camera's metadata, can ride along in a report."""
    from PIL import Image

    try:
        with Image.open(spec.origin.folder / str(spec.report.logo), formats=("PNG", "JPEG")) as image:
            if image.width * image.height > MAX_LOGO_PIXELS:
                raise ValueError
            small = image.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise ReportgenError(
            f"cannot read '{spec.report.logo}' as a PNG or JPEG of up to 50 megapixels."
        ) from None
    small.thumbnail(LOGO_PIXELS)
    small.save(png := io.BytesIO(), "PNG")
    return "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
