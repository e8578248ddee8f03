"""Where the rows are: in this process, or on a Dask cluster. An engine only runs tasks on parts."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from reportgen.engines.source import Source
from reportgen.errors import ReportgenError
from reportgen.progress import Progress
from reportgen.spec import Spec


def open_source(spec: Spec, frame: Any, progress: Progress) -> AbstractContextManager[Source]:
    if frame is None and spec.data.path is None:
        raise ReportgenError(
            f"{spec.origin.place('data')}: no data file is named. Add a line such as: data: homes.csv"
        )
    if spec.engine == "memory":
        from reportgen.engines.memory import read_into_memory

        return nullcontext(read_into_memory(spec, frame, progress))
    if frame is not None:
        raise ReportgenError(
            f"{spec.origin.place('engine')}: Dask reads files, not a DataFrame. Remove 'engine'."
        )
    from reportgen.engines.cluster import open_on_cluster

    return open_on_cluster(spec, progress)
