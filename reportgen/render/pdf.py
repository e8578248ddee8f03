"""HTML -> a tagged PDF, with WeasyPrint. It fetches nothing."""

from __future__ import annotations

import contextlib
import io
import logging
import re
import warnings
from functools import cache
from typing import Any

from reportgen.document import Chart, Document, Width
from reportgen.errors import NoPangoError, ReportgenError
from reportgen.render.assets import FAMILY, FONTS
from reportgen.render.job import Job
from reportgen.render.page import render_page
from reportgen.render.pango import install_line, look_in_homebrew

TAGGED = "pdf/ua-1"
MOST_BLOCKS = 7  # a first page with more is set close from the start, which saves laying it all out twice


@cache
def engine() -> tuple[Any, Any]:
    """WeasyPrint, and its fonts with ours loaded."""
    look_in_homebrew()
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it prints its own advice
            import weasyprint
            from weasyprint.text.fonts import FontConfiguration
    except OSError:
        raise NoPangoError(
            f"The PDF needs Pango, which is not installed. To install it: {install_line()}"
        ) from None
    fonts = FontConfiguration()
    faces = (
        f'@font-face {{font-family: "{FAMILY}"; font-weight: {w}; src: url("{p.as_uri()}")}}'
        for w, p in FONTS.items()
    )
    weasyprint.CSS(
        string="".join(faces),
        font_config=fonts,
        url_fetcher=weasyprint.URLFetcher(allowed_protocols={"file"}),
    )
    return weasyprint, fonts


class _MissingGlyphs(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.characters: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if ".notdef" in (message := record.getMessage()):
            self.characters.update(re.findall(r'"(.+?)"', message))


def _spilled(document: Document, pages: list[Any]) -> set[str]:
    """The sections that are meant for one page and took more. They are then set closer."""
    first, *others = document.sections
    keys = [first.key, *(section.key for section in others if section.has_health)]
    return {key for key in keys if sum(key in page.anchors for page in pages) > 1}


def write(job: Job) -> bytes:
    weasyprint, fonts = engine()
    charts: dict[str, bytes] = {}

    def picture(chart: Chart, width: Width | None = None) -> str:
        address = f"chart:{len(charts)}"
        charts[address] = job.picture(chart, "svg", width)
        return address

    class Fetcher(weasyprint.URLFetcher):  # type: ignore[name-defined]
        """Charts come from memory, which is quicker than parsing them as data URIs."""

        def fetch(self, url: str, headers: Any = None) -> Any:
            if url in charts:
                return weasyprint.urls.URLFetcherResponse(url, charts[url], {"Content-Type": "image/svg+xml"})
            return super().fetch(url, headers)

    fetcher = Fetcher(allowed_protocols={"data"}, fail_on_errors=True)

    def laid_out(tight: set[str]) -> Any:
        page = render_page(job, screen=False, picture=picture, tight=tight)
        return weasyprint.HTML(string=page, url_fetcher=fetcher).render(font_config=fonts, pdf_variant=TAGGED)

    first = job.document.sections[0]
    crowded = {first.key} if len(first.blocks) > MOST_BLOCKS else set()
    weasyprint.LOGGER.addHandler(missing := _MissingGlyphs())
    try:
        layout = laid_out(crowded)
        if spilled := _spilled(job.document, layout.pages) - crowded:
            layout = laid_out(crowded | spilled)
        pdf: bytes = layout.write_pdf(pdf_variant=TAGGED)
    except weasyprint.urls.FatalURLFetchingError as error:
        raise ReportgenError(
            f"report.templates: the PDF loads no file or address ({error}). Use a data: URI."
        ) from None
    finally:
        weasyprint.LOGGER.removeHandler(missing)
    if missing.characters:
        shown = " ".join(sorted(missing.characters)[:10])
        warnings.warn(
            f"No font on this system has {shown}, so the PDF shows boxes. Install one, such as Noto.",
            stacklevel=1,
        )
    return pdf
