"""Columns that come with types: pandas and polars frames, Arrow tables, and the cells of a workbook."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import ReportgenError
from reportgen.tables.cells import Cells, Raw, joined, text_cells
from reportgen.tables.names import tidy
from reportgen.tables.types.labels import label_of
from reportgen.tables.types.numbers import EXACT_UP_TO

_PER_DAY = {"s": 86_400, "ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}


def read_frame(frame: Any, source: str = "The DataFrame") -> Raw:
    if isinstance(frame, pd.DataFrame):
        # A named index is a column that was put aside, such as the date or the id.
        index = [
            (n, frame.index.get_level_values(i)) for i, n in enumerate(frame.index.names) if n is not None
        ]
        items = [(name, values) for name, values in index if name not in frame.columns] + list(frame.items())
        read = _from_pandas
    elif hasattr(frame, "iter_columns"):
        items, read = [(series.name, series) for series in frame.iter_columns()], _from_polars
    else:
        raise ReportgenError(f"The data must be a pandas or polars DataFrame, not a {type(frame).__name__}.")
    names = [tidy(" ".join(map(label_of, n if isinstance(n, tuple) else [n]))) for n, _ in items]
    columns = []
    for _, values in items:
        try:
            columns.append(read(values))
        except (pa.ArrowException, ValueError, OverflowError):  # say, bytes that are not text
            columns.append(None)
    return Raw(source, names, columns, np.arange(1, len(frame) + 1))


def from_objects(values: Sequence[object]) -> Cells:
    """Python values of any mix. Dates become text, which the date reader then reads."""
    numbers = np.full(len(values), np.nan)
    texts: list[str | None] = [None] * len(values)
    for position, value in enumerate(values):
        if isinstance(value, str):
            texts[position] = value
        elif isinstance(value, float | Real | Decimal) and not isinstance(value, bool):
            if isinstance(value, int) and abs(value) >= EXACT_UP_TO:
                texts[position] = str(value)
            else:
                numbers[position] = float(value)
        elif not (value is None or pd.isna(value) is True):
            texts[position] = (
                value.decode() if isinstance(value, bytes) else str(value).removesuffix(" 00:00:00")
            )
    return replace(text_cells(pa.array(texts, pa.large_string())).tidied(), numbers=numbers)


def from_arrow(array: pa.Array | pa.ChunkedArray, ordered: bool = False) -> Cells | None:
    """None for lists and other types that hold no single value. `ordered`: a dictionary's order is meant."""
    kind, types = array.type, pa.types
    if (
        types.is_integer(kind) and (pc.max(array).as_py() or 0) >= EXACT_UP_TO
    ):  # as text, since a float would merge long ids
        return from_arrow(array.cast(pa.string()))
    if types.is_decimal(kind):  # through text, which gives the nearest float
        return from_arrow(array.cast(pa.string()).cast(pa.float64()))
    if types.is_integer(kind) or types.is_floating(kind) or types.is_null(kind):
        return Cells(_floats(array))
    if types.is_date(kind):
        return from_arrow(array.cast(pa.timestamp("ms")))
    if types.is_timestamp(kind) or types.is_duration(kind):
        dated = types.is_timestamp(kind)
        local = pc.local_timestamp(array) if dated and kind.tz else array
        return Cells(_floats(local.cast(pa.int64())) / _PER_DAY[kind.unit], dated=dated)
    if types.is_nested(kind):
        return None
    if types.is_boolean(kind):
        array = pc.if_else(array, "True", "False")
    chunks = (array.chunks or [array.combine_chunks()]) if isinstance(array, pa.ChunkedArray) else [array]
    if not types.is_dictionary(kind):
        return joined([text_cells(chunk.cast(pa.large_string())) for chunk in chunks])
    pieces = [
        text_cells(pa.DictionaryArray.from_arrays(chunk.indices, _labels(chunk.dictionary)))
        for chunk in chunks
    ]
    return replace(joined(pieces), ordered=ordered or kind.ordered)


def _floats(array: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.require(array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False), requirements="W")


def _labels(levels: pa.Array) -> pa.Array:
    return levels.cast(pa.large_string()).fill_null("")


def _from_pandas(series: Any) -> Cells | None:
    kind = series.dtype
    if isinstance(kind, pd.CategoricalDtype):
        labels = [label_of(level).removesuffix(" 00:00:00") for level in kind.categories.tolist()]
        codes = series.array.codes.astype(np.int32)
        return Cells(codes=codes, texts=pa.array(labels, pa.large_string()), ordered=True).tidied()
    if isinstance(kind, np.dtype) and kind.kind in "fiu":
        numbers = series.to_numpy(np.float64, copy=True)
        if kind.kind == "f" or numbers.max(initial=0) < EXACT_UP_TO:
            return Cells(numbers)
    if isinstance(kind, pd.PeriodDtype):
        return from_arrow(pa.array(series.array.to_timestamp()))
    mixed = kind == np.dtype(object) and pd.api.types.infer_dtype(series) != "string"
    if mixed or isinstance(kind, pd.SparseDtype | pd.IntervalDtype):
        return from_objects(series.tolist())
    return from_arrow(pa.array(series.array, from_pandas=True))


def _from_polars(series: Any) -> Cells | None:
    kind = str(series.dtype)
    if kind in ("Object", "Int128", "UInt128"):  # Arrow has no such types
        return from_objects(series.to_list())
    if kind.startswith("Enum"):
        cells = Cells(codes=series.to_physical().cast(int).fill_null(-1).to_numpy(), ordered=True)
        return replace(cells, texts=_labels(series.dtype.categories.to_arrow())).tidied()
    return from_arrow((series.cast(str) if kind.startswith("Categorical") else series).to_arrow())
