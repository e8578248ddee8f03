"""Parquet and Feather files."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from reportgen.tables.cells import Cells, Raw
from reportgen.tables.memory import require_memory
from reportgen.tables.names import tidy, wanted_names
from reportgen.tables.readers.frames import from_arrow


def read_parquet(path: Path, groups: Sequence[int] | None = None, only: Collection[str] | None = None) -> Raw:
    """The given row groups, one column at a time so that only one is ever held twice."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(path) as file:
        schema, metadata = file.schema_arrow, file.metadata
    sizes = [metadata.row_group(group).num_rows for group in range(metadata.num_row_groups)]
    groups = range(len(sizes)) if groups is None else groups
    first, size = sum(sizes[: min(groups, default=0)]) + 1, sum(sizes[group] for group in groups)
    names = column_names(schema)
    chosen = wanted_names(only, names)
    require_memory(size * (len(chosen) + 2) * 8, path.name)
    texts = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
    columns: list[Cells | None] = []
    with pq.ParquetFile(path, metadata=metadata, read_dictionary=texts) as file:
        for name, field in zip(names, schema, strict=True):
            if not name or pa.types.is_nested(field.type) or name not in chosen:
                columns.append(None)
            else:
                array = file.read_row_groups(groups, [field.name], use_threads=False).column(0)
                columns.append(_cells(array, field, schema))
    return Raw(path.name, names, columns, np.arange(first, first + size))


def read_feather(path: Path) -> Raw:
    from pyarrow import feather

    require_memory(path.stat().st_size * 2, path.name)
    table = feather.read_table(path, memory_map=False)
    table.validate(full=True)  # Feather is raw memory, so damage would otherwise be followed blindly
    names = column_names(table.schema)
    columns = [
        _cells(array, field, table.schema) for field, array in zip(table.schema, table.columns, strict=True)
    ]
    return Raw(path.name, names, columns, np.arange(1, len(table) + 1))


def column_names(schema: pa.Schema) -> list[str]:
    return ["" if name.startswith("__index_level_") else tidy(name) for name in schema.names]


def _cells(array: pa.ChunkedArray, field: pa.Field, schema: pa.Schema) -> Cells | None:
    # pandas and R save a category's levels in its order; other writers save them as they met them.
    ordered = pa.types.is_dictionary(field.type) and not {b"pandas", b"r"}.isdisjoint(schema.metadata or ())
    try:
        return from_arrow(array, ordered)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):  # say, bytes that are not text
        return None
