"""The output formats. Each is a module with `write(job) -> bytes`, loaded only when asked for."""

from __future__ import annotations

import importlib
import importlib.util
import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from reportgen.errors import NoPangoError, ReportgenError, missing_extra, suggestion
from reportgen.render.files import no_temporary_files
from reportgen.render.seals import RESULTS, sealed

if TYPE_CHECKING:
    from reportgen.render.job import Job, Pictures
    from reportgen.results import Results


class Needs(NamedTuple):
    library: str
    extra: str  # which installs it


FORMATS: dict[str, Needs | None] = {
    "html": None,
    "pdf": None,
    "docx": Needs("docx", "office"),
    "xlsx": Needs("xlsxwriter", "office"),
    "pptx": Needs("pptx", "office"),
}


@dataclass
class Rendered:
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    no_pango: str | None = None


def check_formats(formats: Sequence[str]) -> None:
    for name in formats:
        if name not in FORMATS:
            raise ReportgenError(f"'{name}' is not a format. {suggestion(name, FORMATS)}")
        if (needs := FORMATS[name]) and not importlib.util.find_spec(needs.library):
            raise missing_extra(f"The {name} format", needs.extra)


def output_names() -> list[str]:
    return [RESULTS, *(f"report.{name}" for name in FORMATS)]


def render(
    results: Results,
    formats: Sequence[str],
    templates: Path | None,
    in_groups: bool = False,
    drawn: Pictures | None = None,
) -> Rendered:
    from reportgen.render.job import Job
    from reportgen.wording.report import compose

    job, rendered = Job(replace(compose(results), in_groups=in_groups), templates, drawn or {}), Rendered()
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        for name in dict.fromkeys(formats):
            try:
                rendered.files |= sealed(f"report.{name}", _written(name, job))
            except NoPangoError as error:
                rendered.no_pango = str(error)
                if "html" not in formats:
                    rendered.files |= render(results, ["html"], templates, in_groups).files
    rendered.warnings = [str(each.message) for each in caught or () if each.category is UserWarning]
    rendered.files[RESULTS] = json.dumps(results.to_dict(), ensure_ascii=False, allow_nan=False).encode()
    return rendered


def draw_charts(results: Results) -> Pictures:
    """All that the HTML and the PDF need."""
    from reportgen.render.job import Job
    from reportgen.wording.report import compose

    _written("html", job := Job(compose(results), None))
    return job.drawn


def warm_up(formats: Sequence[str], charts: bool = True) -> None:
    """Load the libraries, fonts and templates of these formats by rendering a tiny report."""
    from reportgen.document import Axis, Document, Figure, Mark, Plot, Section
    from reportgen.render.job import Job
    from reportgen.results import Style

    importlib.import_module("reportgen.wording.report")
    figure = Figure("a", (Plot(Axis(), Axis(), (Mark("points", (0, 1), (0, 1)),), "a", "third"),))
    job = Job(Document("a", "", Style(), (Section("answer", "a", "a", (figure,) if charts else ()),)), None)
    for name in formats:
        _written(name, job)


def _written(name: str, job: Job) -> bytes:
    try:
        return importlib.import_module(f"reportgen.render.{name}").write(job)
    except OSError as error:  # a format returns its bytes, so these can only be its libraries' own files
        raise no_temporary_files(error) from None
