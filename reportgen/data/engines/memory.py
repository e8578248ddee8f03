"""The ordinary engine: the whole table is one part."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any

from reportgen.data.engines.source import Source
from reportgen.data.parts import InMemory
from reportgen.data.request import request_for
from reportgen.data.rows import Rows
from reportgen.data.selection import select
from reportgen.progress import Progress
from reportgen.spec import Spec
from reportgen.tables import read_table


def read_into_memory(spec: Spec, frame: Any, progress: Progress) -> Source:
    request = request_for(spec)
    path = request.path if frame is None else None
    progress("Reading the data")
    table = read_table(request, frame)
    rows = Rows(table.columns, table.rows)
    name, digest = (path.name, _sha256(path)) if path else ("the data", None)
    return Source(
        name=name,
        sha256=digest,
        headers=table.headers,
        notes=table.notes,
        set_aside=table.set_aside,
        conventions=table.conventions,
        parts=lambda plan: InMemory(select(rows, plan), progress),
    )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
