"""Where the rows are: in this process, or on a Dask cluster. An engine only runs tasks on parts."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from reportgen.data.engines.source import Source
from reportgen.errors import ReportgenError
from reportgen.formulas.nodes import LAGS
from reportgen.progress import Progress
from reportgen.spec import Spec
from reportgen.spec.expressions import parse_expressions


def open_source(spec: Spec, frame: Any, progress: Progress) -> AbstractContextManager[Source]:
    if frame is None and spec.data.path is None and not spec.data.query:
        raise ReportgenError(
            f"{spec.origin.place('data')}: no data file is named. Add a line such as: data: homes.csv"
        )
    if spec.engine == "memory":
        from reportgen.data.engines.memory import read_into_memory

        return nullcontext(read_into_memory(spec, frame, progress, in_passes=not _needs_memory(spec)))
    if spec.data.query:
        raise ReportgenError(
            f"{spec.origin.place('engine')}: a query needs all its tables in one place, so Dask cannot run "
            "it. Remove 'engine', or save the query's result as Parquet and name that under data.path."
        )
    if frame is not None:
        raise ReportgenError(
            f"{spec.origin.place('engine')}: Dask reads files, not a DataFrame. Remove 'engine'."
        )
    if needs := _needs_memory(spec):
        raise ReportgenError(f"{spec.origin.place('engine')}: {needs}")
    from reportgen.data.engines.cluster import open_on_cluster

    return open_on_cluster(spec, progress)


def _needs_memory(spec: Spec) -> str | None:
    """Why passes over parts will not do, and what would."""
    parsed = parse_expressions(spec)
    nodes = [node for model in parsed.models for node in (model.outcome, model.terms)]
    nodes += [*parsed.derive.values(), *parsed.change.values(), *filter(None, [parsed.filter])]
    if spec.change and spec.change.group is None:
        needs, instead = "a roll-out needs", "first sum the files to one row for each subject and period"
    elif any(model.absorbed for model in parsed.models):
        needs, instead = "absorbed effects, after '|', need", "write C(COLUMN) for up to 2,000 levels"
    elif any(part.calls(*LAGS) for node in nodes for part in node.walk()):
        needs, instead = "lag() and diff() need", "store their values in the files"
    else:
        return None
    return f"{needs} all the rows in one place. Remove 'engine', or {instead}."
