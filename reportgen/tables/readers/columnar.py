"""Parquet and Feather files."""

import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from reportgen.tables.cells import Cells, RawTable
from reportgen.tables.memory import require_memory
from reportgen.tables.names import names_to_pack, own_names, tidy
from reportgen.tables.readers.frames import from_arrow
from reportgen.tables.table import Request


def read_parquet(
    path: Path, request: Request, groups: slice = slice(None), only: Collection[str] | None = None
) -> RawTable:
    """The given row groups, a column to a thread, so that few are ever held twice."""
    import pyarrow.parquet as pq

    schema = pq.read_schema(path)
    names = _names(schema)
    chosen = own_names(only, names)
    metadata = pq.read_metadata(path)
    wanted = range(metadata.num_row_groups)[groups]
    size = sum(metadata.row_group(group).num_rows for group in wanted)
    require_memory(size * (len(chosen) + 2) * 8, path.name)
    to_pack = names_to_pack(request, names, size)

    def read_column(name: str, field: pa.Field) -> Cells | None:
        if name not in chosen or pa.types.is_nested(field.type):
            return None
        encoded = [field.name] if field.type in (pa.string(), pa.large_string()) else None
        with pq.ParquetFile(path, metadata=metadata, read_dictionary=encoded) as file:  # one for each thread
            array = file.read_row_groups(wanted, [field.name], use_threads=False).column(0)
        cells = from_arrow(array, _is_ordered(field, schema))
        return cells.packed() if cells is not None and name in to_pack else cells

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        columns = list(pool.map(read_column, names, schema))
    return RawTable(source=path.name, names=names, columns=columns, rows=np.arange(size) + 1)


def read_feather(path: Path, request: Request) -> RawTable:
    from pyarrow import feather

    require_memory(path.stat().st_size * 2, path.name)
    table = feather.read_table(path, memory_map=False)
    table.validate(full=True)  # Feather is raw memory, so damage would otherwise be followed blindly
    schema = table.schema
    columns = [from_arrow(table.column(i), _is_ordered(field, schema)) for i, field in enumerate(schema)]
    return RawTable(source=path.name, names=_names(schema), columns=columns, rows=np.arange(len(table)) + 1)


def row_group_runs(path: Path, most_rows: int, most_bytes: int) -> list[tuple[int, int]]:
    """Where each run of a Parquet file's row groups starts and stops. A row group is never split."""
    import pyarrow.parquet as pq

    metadata = pq.read_metadata(path)
    groups = [metadata.row_group(position) for position in range(metadata.num_row_groups)]
    shares = [max(group.num_rows / most_rows, group.total_byte_size / most_bytes) for group in groups]
    per_run = max(int(1 / max([*shares, 1e-9])), 1)
    return list(pairwise([*range(0, len(groups), per_run), len(groups)]))


def _names(schema: pa.Schema) -> list[str]:
    return ["" if name.startswith("__index_level_") else tidy(name) for name in schema.names]


def _is_ordered(field: pa.Field, schema: pa.Schema) -> bool:
    """pandas and R save a category's levels in its order; other writers save them as they met them."""
    return pa.types.is_dictionary(field.type) and not {b"pandas", b"r"}.isdisjoint(schema.metadata or ())
