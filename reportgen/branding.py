"""The spec's `title` and `report`, put into Results after the analysis. The logo travels inside the Style."""

from __future__ import annotations

import base64
import io
from dataclasses import replace
from typing import Any

from reportgen.errors import ReportgenError, located
from reportgen.messages import Message
from reportgen.results import Results, Style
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


def analysed_keys(spec: Spec) -> str:
    """All of the spec that an analysis depends on."""
    keys = spec.model_dump(exclude_unset=True, exclude={"title", "report"})
    return repr((keys, spec.report.private))


def branded(results: Results, spec: Spec, style: Style) -> Results:
    """The analyst's words are about the whole, and may be untrue of a group or of another outcome."""
    neutral = replace(style, headline=None, summary=None, next_steps=())
    untitled = spec.model_copy(update={"title": None})
    outcomes = [replace(each, results=branded(each.results, untitled, neutral)) for each in results.outcomes]
    groups = [
        replace(each, results=each.results and branded(each.results, spec, neutral))
        for each in results.groups
    ]
    since = results.since
    if since and since.now:
        since = replace(since, now=replace(since.now, name=style.date))
    return replace(
        results,
        title=spec.title or "",
        style=style,
        spec=_with_wording(results.spec, spec),
        since=since,
        outcomes=tuple(outcomes),
        groups=tuple(groups),
    )


def _with_wording(analysed: dict[str, Any], spec: Spec) -> dict[str, Any]:
    """The keys that results.json records, in the spec's own order."""
    wording = spec.shareable()
    keys = {}
    for key in Spec.model_fields:
        source = wording if key in ("title", "report") else analysed
        if key in source:
            keys[key] = source[key]
    return keys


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
