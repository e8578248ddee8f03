"""The ways in which a cell says that its value is missing."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.tables.cells import Cells
from reportgen.tables.matching import among
from reportgen.tables.names import tidy
from reportgen.tables.types.dates import read_dates
from reportgen.tables.types.labels import as_flag, label_of
from reportgen.tables.types.numbers import read_numbers

_ANYWHERE = frozenset(
    {"NA", "N/A", "n/a", "N/a", "n.a.", "N.A.", "NaN", "nan", "NaT", "<NA>", "NULL", "null", r"\N"}
    | {"?", ".", "..", "...", "…", "-", "--", "---", "–", "—"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
# Among words these could be sodium or a name; among numbers and dates they cannot.
MARKERS = _ANYWHERE | {"na", "Na", "NAN", "Nan", "Null", "n.a", "missing", "Missing", "MISSING", ":"}


def markers_among(labels: Collection[str], na_is_missing: bool) -> set[str]:
    """Which of a category's labels mean missing. `na_is_missing`: the file's numbers use NA that way."""
    markers = {label for label in labels if label in _ANYWHERE}
    others = [label for label in labels if label not in markers]
    if "+" in others:
        markers -= {"-", "--"}
    # Beside such codes NA is Namibia or North America.
    codes = all(label.isupper() and label.isalpha() and len(label) <= 5 for label in others)
    places = any(len(label) == 2 or label in ("EMEA", "APAC") for label in others)
    if codes and places and not na_is_missing and as_flag(others) is None:
        markers.discard("NA")
    return markers


def without_markers(cells: Cells, missing: Sequence[str | float]) -> Cells:
    """`cells` with the spec's own markers emptied, whether they match as text or by value."""
    if not missing:
        return cells
    spelled = pa.array([tidy(label_of(marker)).lower() for marker in missing])
    values = read_dates(spelled)["day-first"] if cells.dated else read_numbers(spelled)["."]
    with np.errstate(over="ignore"):  # Stata and Parquet may hold -99.9 in single precision
        values = np.append(values, [] if cells.dated else values.astype(np.float32))
    if cells.numbers is not None:
        cells = replace(cells, numbers=np.where(np.isin(cells.numbers, values), np.nan, cells.numbers))
    if cells.codes is None:
        return cells
    point, comma = cells.as_numbers.values()
    marked = among(pc.utf8_lower(cells.texts), spelled.to_pylist())
    marked |= np.isin(np.where(np.isnan(point), comma, point), values)
    return cells.renamed(pc.if_else(marked, None, cells.texts)) if marked.any() else cells
