"""Cells and a settled format in, a column out; or an error that names the first cell at fault."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import ReportgenError
from reportgen.tables.cells import Cells, RawTable
from reportgen.tables.matching import among, matches
from reportgen.tables.packed import Packed, pack
from reportgen.tables.table import Column
from reportgen.tables.types.dates import SHORT_YEAR, dates_from_numbers
from reportgen.tables.types.inference import ColumnFormat
from reportgen.tables.types.labels import MARKERS, label_of, label_order
from reportgen.tables.types.numbers import units_of

Faults = Iterator[tuple[np.ndarray, str]]  # which cells, and what to say of them
_MARK_IN_DOUBT = 'could have a decimal mark or a thousands mark. Set data.decimal to "." or ",".'
_ORDER_IN_DOUBT = "could have the day or the month first. Set data.dates to day-first or month-first."


def convert(cells: Cells, form: ColumnFormat, name: str, table: RawTable) -> Column:
    if form.header.kind == "category":
        return _categories(cells, form)
    cells = _respelled(cells, form)
    if isinstance(cells.numbers, Packed) and form.header.kind == "number":
        return cells.numbers if cells.codes is None else pack(_values(cells, form, name, table))
    return _values(cells, form, name, table)


def _values(cells: Cells, form: ColumnFormat, name: str, table: RawTable) -> np.ndarray:
    if form.header.kind == "number":
        values = cells.values(cells.as_numbers[form.reading or "."])
    else:
        values = _dates(cells, form)
    for faulty, problem in _faults(cells, values, form, name) if form.used else ():
        if faulty.any():
            first, others = int(faulty.argmax()), int(faulty.sum()) - 1
            more = f" (and {others:,} more)" if others else ""
            place = f"{table.source}, row {table.rows[first]}, column '{name}'"
            raise ReportgenError(f"{place}: '{cells.shown(first)[:80]}'{more} {problem}")
    return np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values


def _dates(cells: Cells, form: ColumnFormat) -> np.ndarray:
    per_text = cells.as_dates[form.reading or "day-first"]
    if cells.stated.kind == "date":
        return cells.values(per_text)
    numbers = dates_from_numbers(cells.values(cells.as_numbers["."])) if form.declared else np.nan
    return np.fmin(cells.spread(per_text, np.nan), numbers)


def _faults(cells: Cells, values: np.ndarray, form: ColumnFormat, name: str) -> Faults:
    yield np.isinf(values), "is infinite, which no model can use. Mend it, or list it under data.missing."
    dated = form.header.kind == "date"
    if dated:  # years on both sides of the turn, such as 29 and 30, would be read as a century apart
        years = np.where(cells.spread(matches(cells.texts, SHORT_YEAR)), values / 365, np.nan)
        late = years > np.fmin.reduce(years, initial=np.inf) + 96
        yield late, "could be in the 1900s or the 2000s. Write the column's years with four digits."
    if form.sound and not form.renamed:
        return
    one, other = (cells.as_dates if dated else cells.as_numbers).values()
    unread = np.isnan(values) & cells.filled() & ~cells.spread(among(cells.texts, MARKERS))
    key, retype = "data.dates" if dated else "data.decimal", f"set variables.{name}.type to category"
    misfit = f"is not written like the other {form.header.kind}s. Mend it, set {key}, or {retype}."
    yield unread & cells.spread(~np.isnan(np.fmin(one, other))), misfit
    if form.reading is None:
        yield cells.spread((one < other) | (one > other)), _ORDER_IN_DOUBT if dated else _MARK_IN_DOUBT
    mend = f"Mend the cell, list it under data.missing, or {retype}."
    yield unread, f"is not a {form.header.kind}, unlike the rest of the column. {mend}"
    if not dated:
        yield from _unit_faults(cells, values, form, f"Convert it, or {retype}.")


def _unit_faults(cells: Cells, values: np.ndarray, form: ColumnFormat, mend: str) -> Faults:
    units, stored, usual = units_of(cells.texts), cells.stated.unit or "", form.header.unit or ""
    others = "the fitted data" if form.fitted else "the rest of the column"
    for unit in sorted({stored, *units.unique().to_pylist()} - {usual}):
        faulty = cells.spread(among(units, [unit]), unit == stored) & ~np.isnan(values)
        if not unit:
            faulty &= (values != 0) & (not form.unit_optional)
        yield faulty, f"has the unit '{unit or 'none'}', but {others} has '{usual or 'none'}'. {mend}"


def _respelled(cells: Cells, form: ColumnFormat) -> Cells:
    if not form.renamed:
        return cells
    old, new = (pa.array(list(side), cells.texts.type) for side in (form.renamed, form.renamed.values()))
    positions = pc.index_in(cells.texts, old)
    return cells.renamed(pc.if_else(positions.is_valid(), new.take(positions), cells.texts))


def _categories(cells: Cells, form: ColumnFormat) -> pd.Categorical:
    cells = _respelled(cells.labelled(_date_label if cells.stated.kind == "date" else label_of), form)
    if matches(cells.texts, r"\.0+$").any():  # 6.0 and 6 are one label
        cells = cells.renamed(pc.replace_substring_regex(cells.texts, r"^(-?\d+)\.0+$", r"\1"))
    present = np.flatnonzero(cells.counts)
    present = present[label_order(cells.texts.take(present), form.order)]
    ranks = np.full(len(cells.texts), -1, np.int32)
    ranks[present] = np.arange(len(present))
    labels = pd.Index(cells.texts.take(present).to_numpy(zero_copy_only=False), dtype=object)
    return pd.Categorical.from_codes(cells.spread(ranks, -1), labels, validate=False)


def _date_label(days: float) -> str:
    return str(np.datetime64(round(days * 86_400), "s")).removesuffix("T00:00:00")
