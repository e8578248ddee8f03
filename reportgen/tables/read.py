"""A file or a DataFrame in, a typed table out."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reportgen.errors import ReportgenError
from reportgen.tables.cells import Cells, Raw
from reportgen.tables.layout import build, settle_styles, survey, unmarked
from reportgen.tables.memory import too_large
from reportgen.tables.readers import format_of, is_pattern, reading
from reportgen.tables.readers.columnar import read_feather, read_parquet
from reportgen.tables.readers.delimited import read_delimited
from reportgen.tables.readers.frames import read_frame
from reportgen.tables.readers.labelled import read_labelled
from reportgen.tables.readers.workbooks import read_workbook
from reportgen.tables.table import Request, Table

_READERS: dict[str, Callable[[Path, Request], Raw]] = {
    "text": read_delimited,
    "workbook": read_workbook,
    "parquet": lambda path, _: read_parquet(path),
    "feather": lambda path, _: read_feather(path),
    "stata": partial(read_labelled, stata=True),
    "spss": partial(read_labelled, stata=False),
}


def read_table(request: Request, frame: Any = None) -> Table:
    """Every usable column of `frame`, a pandas or polars DataFrame, or else of the file at `request.path`."""
    raw = _read_file(request) if frame is None else read_frame(frame)
    try:
        raw = unmarked(raw, request)
        styles = settle_styles([survey(raw, request)], request)
        return build(raw, styles, styles.columns)
    except MemoryError:
        raise too_large(raw.source) from None


def read_as_stored(request: Request, frame: Any = None) -> pd.DataFrame:
    """The same rows with every column, usable or not, and no guess about its cells: for passing them on."""
    raw = _read_file(request) if frame is None else read_frame(frame)
    kept = [(name, cells) for name, cells in zip(raw.names, raw.columns, strict=True) if cells is not None]
    series = [pd.Series(_as_stored(cells), name=name) for name, cells in kept if name or cells.filled().any()]
    return pd.concat(series, axis=1)


def _as_stored(cells: Cells) -> Any:
    if cells.codes is None or not len(cells.texts):
        numbers = cells.values(np.full(len(cells.texts), np.nan))
        return pd.to_datetime(np.round(numbers * 86_400), unit="s") if cells.dated else numbers
    if cells.numbers is None:
        return pd.Categorical.from_codes(cells.codes, cells.texts.to_pylist())
    return pd.Categorical([cells.shown(i) or None for i in range(len(cells))])


def _read_file(request: Request) -> Raw:
    path = request.path
    if path is None:
        raise ReportgenError("There is no data. Name a file under data.path, or pass a DataFrame.")
    with reading(path):
        if path.is_dir() or (is_pattern(path) and not path.exists()):
            raise ReportgenError(
                f"'{path.name}' is a folder or a pattern. To read many files, set `engine: dask`."
            )
        return _READERS[format_of(path)](path, request)
