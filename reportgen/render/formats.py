"""The output formats. Each is a module with `write(job) -> bytes`, loaded only when asked for."""

from __future__ import annotations

import importlib
import importlib.util
import json
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.errors import NoPangoError, ReportgenError, missing_extra, suggestion
from reportgen.render.seals import RESULTS, sealed

if TYPE_CHECKING:
    from reportgen.render.job import Job
    from reportgen.results import Results

# With the optional library that each needs.
FORMATS = {"html": None, "pdf": None, "docx": "docx", "xlsx": "xlsxwriter"}


@dataclass
class Rendered:
    files: dict[str, bytes] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    no_pango: str | None = None


def check_formats(formats: Sequence[str]) -> None:
    for name in formats:
        if name not in FORMATS:
            raise ReportgenError(f"'{name}' is not a format. {suggestion(name, FORMATS)}")
        if (library := FORMATS[name]) and not importlib.util.find_spec(library):
            raise missing_extra(f"The {name} format", "office")


def render(
    results: Results, formats: Sequence[str], templates: Path | None, in_groups: bool = False
) -> Rendered:
    from reportgen.render.job import Job
    from reportgen.wording.report import compose

    job, rendered = Job(replace(compose(results), in_groups=in_groups), templates), Rendered()
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        for name in dict.fromkeys(formats):
            try:
                rendered.files[f"report.{name}"] = sealed(_writer(name)(job))
            except NoPangoError as error:
                rendered.no_pango = str(error)
                if "html" not in formats:
                    rendered.files |= render(results, ["html"], templates, in_groups).files
    rendered.warnings = [str(each.message) for each in caught or () if each.category is UserWarning]
    rendered.files[RESULTS] = json.dumps(results.to_dict(), ensure_ascii=False, allow_nan=False).encode()
    return rendered


def warm_up(formats: Sequence[str]) -> None:
    """Load the libraries, fonts and templates of these formats by rendering a tiny report."""
    from reportgen.document import Axis, Document, Figure, Mark, Plot, Section
    from reportgen.render.job import Job
    from reportgen.results import Style

    importlib.import_module("reportgen.wording.report")
    figure = Figure("a", (Plot(Axis(), Axis(), (Mark("points", (0, 1), (0, 1)),), "a", "third"),))
    job = Job(Document("a", "", Style(), (Section("answer", "a", "a", (figure,)),)), None)
    for name in formats:
        _writer(name)(job)


def _writer(name: str) -> Callable[[Job], bytes]:
    return importlib.import_module(f"reportgen.render.{name}").write
