"""Cells and a settled style in, a column out; or an error that names the first cell at fault."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import ReportgenError
from reportgen.tables.cells import Cells
from reportgen.tables.matching import among, matches
from reportgen.tables.table import Column
from reportgen.tables.types.dates import dates_from_numbers
from reportgen.tables.types.inference import Style
from reportgen.tables.types.labels import as_flag, label_of, label_order
from reportgen.tables.types.missing import MARKERS
from reportgen.tables.types.numbers import is_currency, units_of

Refuse = Callable[[np.ndarray, str], None]


def convert(cells: Cells, style: Style, name: str, source: str, rows: np.ndarray) -> Column:
    if style.header.kind == "category":
        return _categories(cells, style)

    def refuse(faulty: np.ndarray, problem: str) -> None:
        if style.used and faulty.any():
            first, others = int(faulty.argmax()), int(faulty.sum()) - 1
            more = f" (and {others:,} more)" if others else ""
            place = f"{source}, row {rows[first]}, column '{name}'"
            raise ReportgenError(f"{place}: '{cells.shown(first)[:80]}'{more} {problem}")

    mend = f"Mend the cell, list it under data.missing, or set variables.{name}.type to category."
    read = _dates if style.header.kind == "date" else _numbers
    values = read(cells, style, refuse, mend)
    infinite = np.isinf(values)
    refuse(infinite, "is infinite, and no model can use that. Mend the cell or list it under data.missing.")
    return np.where(infinite, np.nan, values) if infinite.any() else values


def in_order(labels: pa.Array, order: Sequence[str]) -> np.ndarray:
    """The positions of `labels` in the source's own `order`, or sorted when it has none."""
    if not order:
        return label_order(labels)
    return pc.sort_indices(pc.index_in(labels, pa.array(order, labels.type))).to_numpy()


def _numbers(cells: Cells, style: Style, refuse: Refuse, mend: str) -> np.ndarray:
    unit = style.header.unit or ""
    if cells.codes is None and not unit:
        return cells.values(np.empty(0))
    if style.reading == "flag":
        flags = [as_flag([text]) for text in cells.texts.to_pylist()]
        per_text = np.array([float(flag[0]) if flag else np.nan for flag in flags])
    else:
        doubt = 'could have a decimal mark or a thousands mark. Set data.decimal to "." or ",".'
        other = f"does not fit the decimal mark '{style.reading or '.'}'. Mend the cell, or set data.decimal."
        per_text = _reading(cells, cells.as_numbers, style, refuse, doubt, other)
    values = cells.values(per_text)
    refuse(_unread(cells, values), f"is not a number, unlike the rest of the column. {mend}")
    if not style.sound or unit:
        units = units_of(cells.texts)
        bare = cells.spread(among(units, [""]), True)
        alike = cells.spread(among(units, [unit]), not unit) | (bare & ((values == 0) | is_currency(unit)))
        usual = f"in '{unit}'" if unit else "a bare number"
        refuse(~alike & ~np.isnan(values), f"is not {usual}, unlike the rest of the column. {mend}")
    return values


def _dates(cells: Cells, style: Style, refuse: Refuse, mend: str) -> np.ndarray:
    doubt = "could have the day or the month first. Set data.dates to day-first or month-first."
    other = f"is not a {style.reading or 'day-first'} date. Mend the cell, or set data.dates."
    per_text = _reading(cells, cells.as_dates, style, refuse, doubt, other)
    values = cells.values(per_text) if cells.dated else cells.spread(per_text, np.nan)
    if style.numbers_are_dates and not cells.dated:
        values = np.fmin(values, dates_from_numbers(cells.values(cells.as_numbers["."])))
    refuse(_unread(cells, values), f"is not a date. {mend}")
    return values


def _reading(
    cells: Cells, readings: dict[str, np.ndarray], style: Style, refuse: Refuse, doubt: str, misfit: str
) -> np.ndarray:
    """The value of each text in the style's reading, unless the other reading casts doubt on it."""
    one, other = readings.values()
    chosen = readings.get(style.reading or "", one)
    refuse(cells.spread(np.isnan(chosen) & ~np.isnan(np.fmin(one, other))), misfit)
    if style.reading is None:
        refuse(cells.spread((one < other) | (one > other)), doubt)
    return chosen


def _unread(cells: Cells, values: np.ndarray) -> np.ndarray:
    return np.isnan(values) & cells.filled() & ~cells.spread(among(cells.texts, MARKERS))


def _categories(cells: Cells, style: Style) -> pd.Categorical:
    cells = cells.labelled(_date_label if cells.dated else label_of)
    texts = cells.texts
    if style.renamed:
        old, new = (pa.array(list(side), texts.type) for side in (style.renamed, style.renamed.values()))
        positions = pc.index_in(texts, old)
        texts = pc.if_else(positions.is_valid(), new.take(positions), texts)
    if matches(texts, r"\.0+$").any():  # 6.0 and 6 are one label
        texts = pc.replace_substring_regex(texts, r"^(-?\d+)\.0+$", r"\1")
    if texts is not cells.texts:
        cells = cells.renamed(texts)
    present = np.flatnonzero(cells.counts)
    present = present[in_order(cells.texts.take(present), style.order)]
    ranks = np.full(len(cells.texts), -1, np.int32)
    ranks[present] = np.arange(len(present))
    labels = pd.Index(cells.texts.take(present).to_numpy(zero_copy_only=False), dtype=object)
    return pd.Categorical.from_codes(cells.spread(ranks, -1), labels, validate=False)


def _date_label(days: float) -> str:
    return str(np.datetime64(round(days * 86_400), "s")).removesuffix("T00:00:00")
