"""A forecast as CSV that is fit for a spreadsheet."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from reportgen.currency import CURRENCY
from reportgen.forecast import Forecast

_FORMULA = re.compile(rf"\s*(?:[=@]|[-+](?!(?:[\d\s.,%]|{CURRENCY})*$))")


def as_csv(made: Forecast) -> bytes:
    frame = made.frame.copy()
    _, low, high = made.added
    if frame[low].dtype.kind == "f":
        width = (frame[high] - frame[low]).to_numpy()
        for name in made.added:
            frame[name] = _rounded(frame[name].to_numpy(), width)
    columns = [pa.array(_cells(column), from_pandas=True) for _, column in frame.items()]
    csv.write_csv(pa.table(columns, list(map(_as_text, frame.columns))), out := pa.BufferOutputStream())
    return out.getvalue().to_pybytes()


def _rounded(values: np.ndarray, width: np.ndarray) -> np.ndarray:
    """To four digits of the value or three of its range, whichever is finer, and never past the units."""
    with np.errstate(all="ignore"):
        own = 3 - np.floor(np.log10(np.abs(values)))
        # A range that is only rounding noise, as in a perfect fit, must not bring that noise back.
        places = np.fmax(own, np.minimum(2 - np.floor(np.log10(width)), own + 8))
        factor = 10 ** np.clip(places, 0, 22)
        return np.rint(values * factor) / factor + 0.0  # adding zero turns −0 into 0


def _cells(column: pd.Series) -> pd.Series:
    if column.dtype.kind == "M":
        return column.astype("string")
    return column if column.dtype.kind == "f" else column.map(_as_text, na_action="ignore")


def _as_text(cell: str) -> str:
    """So that a spreadsheet shows the cell, and does not run it. A signed amount is left alone."""
    return f"'{cell}" if _FORMULA.match(cell) else cell
