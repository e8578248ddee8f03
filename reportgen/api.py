"""The Python interface. Heavy libraries load only when a call needs them."""

from __future__ import annotations

import html
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from reportgen.errors import ReportgenError
from reportgen.results import Results
from reportgen.runtime import few_collections
from reportgen.spec import Spec, load_spec

if TYPE_CHECKING:
    import pandas as pd

SpecSource: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Report(Results):
    """Results that can save and show themselves."""

    templates: Path | None = None
    inputs: tuple[Path, ...] = ()  # never to be overwritten

    @few_collections()
    def save(self, folder: str | os.PathLike[str], formats: Iterable[str] = ("html", "pdf")) -> list[Path]:
        """Write results.json and the report in each format. Nothing is replaced until all are whole."""
        from reportgen.render.output import save

        formats = [formats] if isinstance(formats, str) else list(formats)
        return save(self, Path(folder), formats, templates=self.templates, inputs=self.inputs).written

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table of the report, with its numbers unrounded."""
        import pandas as pd

        from reportgen.wording.report import compose

        return {t.name: pd.DataFrame(t.values(), columns=t.header) for t in compose(self).tables}

    def __repr__(self) -> str:
        from reportgen.wording.summary import plain_summary

        return plain_summary(self)

    def _repr_html_(self) -> str:
        from reportgen.render.formats import render

        # In a frame, so that the report's styles and the notebook's leave each other alone.
        page = html.escape(render(self, ["html"], self.templates).files["report.html"].decode())
        return f'<iframe title="Report" srcdoc="{page}" style="width:100%;height:900px;border:0"></iframe>'


@few_collections()
def analyze(
    spec: SpecSource, data: Any = None, *, against: Results | str | os.PathLike[str] | None = None
) -> Report:
    """Fit, check and explain. `data`, a pandas or polars DataFrame or a path, replaces the spec's own.

    `against` is an earlier report or its results.json, to say what has changed since.
    """
    checked, frame = _inputs(spec, data)
    earlier = against if against is None or isinstance(against, Results) else load(against)
    from reportgen.pipeline import run

    return _report(run(checked, frame, earlier=earlier), templates=checked.templates, inputs=checked.inputs)


@few_collections()
def predict(spec: SpecSource, new_data: Any, data: Any = None) -> pd.DataFrame:
    """The rows of `new_data`, a DataFrame or a path, with `prediction`, `low`, `high` and `note`."""
    checked, frame = _inputs(spec, data)
    from reportgen.forecast import forecast

    return forecast(
        checked, Path(new_data) if isinstance(new_data, str | os.PathLike) else new_data, frame
    ).frame


@few_collections()
def to_statsmodels(spec: SpecSource, data: Any = None) -> Any:
    """statsmodels' own fitted results for the reported model, on the rows that the report uses."""
    checked, frame = _inputs(spec, data)
    from reportgen.handover.fitting import fit_in_statsmodels

    return fit_in_statsmodels(checked, frame)


def load(path: str | os.PathLike[str]) -> Report:
    """Open a results.json, to save it in another format without the data."""
    from reportgen.results.stored import damaged, read_results
    from reportgen.wording.report import compose

    results = read_results(Path(path))
    try:  # parts that are each well formed may still not fit together
        for each in (results, *(group.results for group in results.groups if group.results)):
            compose(each)
    except (ValueError, LookupError, TypeError, ArithmeticError, StopIteration):
        raise damaged(Path(path)) from None
    return _report(results)


def _inputs(spec: SpecSource, data: Any) -> tuple[Spec, Any]:
    if not isinstance(spec, str | os.PathLike | Mapping):
        raise ReportgenError(f"The spec must be a path or a dict, not a {type(spec).__name__}.")
    checked = load_spec(spec)
    return (checked.reading(Path(data)), None) if isinstance(data, str | os.PathLike) else (checked, data)


def _report(results: Results, **files: Any) -> Report:
    return Report(**{each.name: getattr(results, each.name) for each in fields(Results)}, **files)
