"""The ordinary engine: the whole table is one part."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from reportgen.data.engines.queried import query_tables
from reportgen.data.engines.source import Source
from reportgen.data.parts import InMemory, unpacked
from reportgen.data.request import request_for
from reportgen.data.rows import Rows
from reportgen.data.selection import select
from reportgen.progress import Progress
from reportgen.spec import Spec
from reportgen.tables import read_table
from reportgen.tables.readers import sha256_of


def read_into_memory(spec: Spec, frame: Any, progress: Progress, in_passes: bool) -> Source:
    """`in_passes`: all work goes through `Parts.map`, which unpacks the unused columns that it asks for."""
    request = replace(request_for(spec), packs_unused=in_passes)
    progress("Reading the data")
    table = query_tables(spec, frame, progress) if spec.data.query else read_table(request, frame)
    rows = Rows(table.columns, table.rows)
    # A query's result has no digest: the same files give other rows under another query.
    path = request.path if frame is None else None
    name, digest = (path.name, sha256_of(path)) if path else ("the data", None)
    return Source(
        name=name,
        sha256=digest,
        headers=table.headers,
        notes=table.notes,
        set_aside=table.set_aside,
        conventions=table.conventions,
        parts=lambda plan: InMemory(select(unpacked(rows, plan.named), plan), progress),
    )
