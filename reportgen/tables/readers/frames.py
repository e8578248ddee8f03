"""Columns that come with types: pandas and polars frames, Arrow arrays, and lists of Python values."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import ReportgenError
from reportgen.tables.cells import Cells, RawTable, joined, text_cells
from reportgen.tables.names import tidy
from reportgen.tables.table import Header
from reportgen.tables.types.labels import label_of
from reportgen.tables.types.numbers import EXACT_UP_TO, as_double

_NUMBERS = (float, np.floating, np.integer, Decimal)
_PER_DAY = {"s": 86_400, "ms": 86_400e3, "us": 86_400e6, "ns": 86_400e9}


def read_frame(frame: Any, source: str = "The DataFrame") -> RawTable:
    if isinstance(frame, pd.DataFrame):
        # A named index is a column that was put aside, such as the date or the id.
        index = [name for name in frame.index.names if name is not None and name not in frame.columns]
        series = [*map(frame.index.get_level_values, index), *(column for _, column in frame.items())]
        read = _from_pandas
    elif hasattr(frame, "iter_columns"):
        series, read = list(frame.iter_columns()), _from_polars
    else:
        raise ReportgenError(f"The data must be a pandas or polars DataFrame, not a {type(frame).__name__}.")
    levels = [column.name if isinstance(column.name, tuple) else [column.name] for column in series]
    names = [tidy(" ".join(map(label_of, name))) for name in levels]
    columns = list(map(read, series))
    return RawTable(source=source, names=names, columns=columns, rows=np.arange(1, len(frame) + 1))


def from_objects(values: Sequence[Any]) -> Cells:
    """Python values of any mix. Dates become text, which the date reader then reads."""
    if set(map(type, values)) == {float}:
        return Cells(numbers=np.array(values, float))
    numbers = np.full(len(values), np.nan)
    texts: list[str | None] = [None] * len(values)
    for position, value in enumerate(values):
        if isinstance(value, str):
            texts[position] = value
        elif isinstance(value, _NUMBERS) or (type(value) is int and abs(value) < EXACT_UP_TO):
            numbers[position] = value
        elif pd.isna(value) is not True:
            text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
            texts[position] = text.removesuffix(" 00:00:00")
    return replace(text_cells(pa.array(texts, pa.large_string())).tidied(), numbers=numbers)


def from_arrow(array: pa.Array | pa.ChunkedArray, ordered: bool = False) -> Cells | None:
    """None for lists and other types that hold no single value. `ordered`: a dictionary's order is meant."""
    kind, types = array.type, pa.types
    if types.is_integer(kind) and (pc.max(array).as_py() or 0) >= EXACT_UP_TO:
        return from_arrow(array.cast(pa.string()))  # a float would merge long ids
    if types.is_decimal(kind):  # through text, which gives the nearest float
        return from_arrow(array.cast(pa.string()).cast(pa.float64()))
    if types.is_integer(kind) or types.is_floating(kind) or types.is_null(kind):
        return Cells(numbers=_floats(array))
    if types.is_date(kind):
        return from_arrow(array.cast(pa.timestamp("ms")))
    if types.is_timestamp(kind):
        return Cells(numbers=_days(pc.local_timestamp(array)), stated=Header("date"))
    if types.is_duration(kind):
        return Cells(numbers=_days(array), stated=Header("number", unit="days"))
    if types.is_boolean(kind):
        return from_arrow(pc.if_else(array, "True", "False"))
    try:
        cells = joined([text_cells(chunk) for chunk in pa.chunked_array(array).chunks or [pa.nulls(0)]])
    except pa.ArrowException:  # lists, or bytes that are not text
        return None
    return replace(cells, stated=Header("category")) if ordered or getattr(kind, "ordered", False) else cells


def _floats(array: pa.Array | pa.ChunkedArray) -> np.ndarray:
    values = np.require(array.cast(pa.float64(), safe=False), requirements="W")
    return as_double(values) if array.type == pa.float32() else values


def _days(array: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return _floats(array.cast(pa.int64())) / _PER_DAY[array.type.unit]


def _from_pandas(series: Any) -> Cells | None:
    kind = series.dtype
    if isinstance(kind, pd.CategoricalDtype):
        labels = [label_of(level).removesuffix(" 00:00:00") for level in kind.categories.tolist()]
        codes = series.array.codes.astype(np.int32)
        return Cells(codes=codes, texts=pa.array(labels, pa.string()), stated=Header("category")).tidied()
    if isinstance(kind, pd.PeriodDtype):
        return from_arrow(pa.array(series.array.to_timestamp()))
    mixed = kind == np.dtype(object) and pd.api.types.infer_dtype(series) != "string"
    if mixed or isinstance(kind, pd.SparseDtype | pd.IntervalDtype) or kind.kind == "c":
        return from_objects(series.tolist())
    return from_arrow(pa.array(series.array, from_pandas=True))


def _from_polars(series: Any) -> Cells | None:
    if str(series.dtype) in ("Object", "Int128", "UInt128"):  # Arrow has no such types
        return from_objects(series.to_list())
    return from_arrow(series.to_arrow(), ordered=str(series.dtype).startswith("Enum"))
