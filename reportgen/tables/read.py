"""A file or a DataFrame in, a typed table out."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from pyarrow import csv

from reportgen.errors import ReportgenError, suggestion
from reportgen.tables.labels import label_of, sort_labels
from reportgen.tables.names import find_column, tidy
from reportgen.tables.table import Header, Request, Table


def read_table(request: Request, frame: Any = None) -> Table:
    first = 1
    if frame is None:
        frame, first = (
            csv.read_csv(request.path, convert_options=csv.ConvertOptions(strings_can_be_null=True)),
            2,
        )
    if not isinstance(frame, pd.DataFrame):
        frame = frame.to_pandas()
    names = [tidy(str(name)) for name in frame.columns]
    for name in request.used:
        if find_column(name, names) is None:
            raise ReportgenError(f"The data has no column '{name}'. {suggestion(name, names)}")
    types = {find_column(name, names): kind for name, kind in request.types.items()}
    columns, headers = {}, {}
    for name, (_, series) in zip(names, frame.items(), strict=True):
        if series.dtype.kind in "iuf" and types.get(name) != "category":
            columns[name], headers[name] = series.to_numpy(dtype=float, na_value=np.nan), Header("number")
            continue
        column = pd.Categorical(series).rename_categories(label_of)
        if not isinstance(series.dtype, pd.CategoricalDtype):
            column = column.reorder_categories(sort_labels(column.categories))
        columns[name], headers[name] = column, Header("category")
    return Table(columns, headers, np.arange(len(frame)) + first)
