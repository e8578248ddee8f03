"""Typed tables into SQL's types, and a query's result back into a typed table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import ReportgenError, counted, quoted
from reportgen.tables.cells import Cells, RawTable
from reportgen.tables.matching import among
from reportgen.tables.names import fold, tidy, used_names
from reportgen.tables.query.text import Query
from reportgen.tables.read import build, scan, settle_layout
from reportgen.tables.readers.frames import from_arrow
from reportgen.tables.table import Column, ColumnConvention, Conventions, Header, Kind, Request, Table
from reportgen.tables.types.labels import sort_labels
from reportgen.tables.types.numbers import EXACT_UP_TO

RESULT = "The query's result"
_LAST_DAY = 10**7  # DuckDB stores an infinite date as one far beyond this


@dataclass(frozen=True)
class _Origin:
    """A column of a table, which may have passed through the query."""

    values: Column
    header: Header
    convention: ColumnConvention


def typed_for_query(raw: RawTable, request: Request) -> Table:
    """A column of plain numbers stays one in the query, though the model is to take it as a category."""
    raw = raw.emptied(request.missing)
    layout = settle_layout([scan(raw, request)], request)
    plain = replace(request, types={name: kind for name, kind in request.types.items() if kind != "category"})
    if plain != request:
        guessed = settle_layout([scan(raw, plain)], plain).columns
        numbers = {}
        for name, form in guessed.items():
            if form.header.kind == "number" and form.sound and not (form.header.unit or form.renamed):
                numbers[name] = form
        layout = replace(layout, columns={**layout.columns, **numbers})
    return build(raw, layout, layout.columns)


def as_arrow(table: Table) -> pa.Table:
    return pa.table(
        {name: _array(table.columns[name], header.kind) for name, header in table.headers.items()}
    )


def _array(values: Column, kind: Kind) -> pa.Array:
    if kind == "category":
        labels = pa.array(list(values.categories), pa.large_string())
        if len(labels) and among(labels, ["True", "False"]).all():
            labels = pc.equal(labels, "True")
        return labels.take(pa.array(values.codes, mask=values.codes < 0))
    present = values[~np.isnan(values)]
    whole = bool(np.all((present == np.round(present)) & (np.abs(present) < EXACT_UP_TO)))
    if kind == "number":  # whole numbers as integers, which make_date() and the like ask for
        return pa.array(values, from_pandas=True).cast(pa.int64() if whole else pa.float64())
    if whole:
        return pa.array(values, from_pandas=True).cast(pa.int32()).cast(pa.date32())
    milliseconds = pa.array(np.round(values * 86_400_000), from_pandas=True).cast(pa.int64())
    return milliseconds.cast(pa.timestamp("ms")).cast(pa.timestamp("us"))


def typed_result(result: pa.Table, query: Query, tables: Sequence[Table], request: Request) -> Table:
    if not result.num_rows:
        raise ReportgenError("the query gives no rows. Check its conditions, and that the joined keys match.")
    names, arrays = _in_fixed_order(result)
    used = used_names(request, names)
    columns: list[Cells | None] = []
    conventions = {}
    for name, array in zip(names, arrays, strict=True):
        cells = from_arrow(array)
        if cells is None:
            columns.append(None)
            continue
        if name in used:
            _require_finite(cells, name)
        if origins := _origins(cells, query.earlier_names(name), tables):
            units = sorted({origin.header.unit for origin in origins if origin.header.unit})
            if len(units) > 1 and name in used:
                raise ReportgenError(f"'{name}' mixes the units {quoted(units)}. Convert them in the query.")
            cells = _as_before(cells, origins)
            conventions[name] = origins[0].convention
        elif cells.numbers is None:  # a sum that happens to equal a marker is not missing
            cells = cells.emptied(request.missing)
        columns.append(cells)
    raw = RawTable(source=RESULT, names=names, columns=columns, rows=np.arange(result.num_rows) + 1)
    layout = settle_layout([scan(raw, request)], request)
    table = build(raw, layout, layout.columns)
    return replace(table, conventions=Conventions(columns={**table.conventions.columns, **conventions}))


def _require_finite(cells: Cells, name: str) -> None:
    if cells.numbers is None:
        return
    infinite = np.abs(cells.numbers) > _LAST_DAY if cells.stated.kind == "date" else np.isinf(cells.numbers)
    if infinite.any():
        raise ReportgenError(
            f"'{name}' is infinite in {counted(int(infinite.sum()), 'row')} of the result. If that is from a "
            "division by zero, divide by nullif(x, 0) to leave those blank."
        )


def _in_fixed_order(result: pa.Table) -> tuple[list[str], list[pa.ChunkedArray]]:
    """Sorted by every column, since SQL promises no order. A key that a join repeats is kept once."""
    kept: list[tuple[str, pa.ChunkedArray]] = []
    for name, array in zip(map(tidy, result.column_names), result.columns, strict=True):
        if pa.types.is_dictionary(array.type):
            array = array.cast(pa.large_string())
        if pa.types.is_interval(array.type):
            array = _as_duration(array)
        if not any(name == other and array.equals(values) for other, values in kept):
            kept.append((name, array))
    keys = {str(i): array for i, (_, array) in enumerate(kept) if _is_sortable(array.type)}
    order = np.arange(result.num_rows)
    if keys:
        order = pc.sort_indices(pa.table(keys), [(key, "ascending") for key in keys])
    return [name for name, _ in kept], [array.take(order) for _, array in kept]


def _as_duration(intervals: pa.ChunkedArray) -> pa.ChunkedArray:
    microseconds = []
    for each in intervals.to_pylist():
        if each and each.months:
            raise ReportgenError("an interval in months has no fixed length. Count them with date_diff().")
        microseconds.append(each and each.days * 86_400_000_000 + each.nanoseconds // 1000)
    return pa.chunked_array([microseconds], pa.duration("us"))


def _is_sortable(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or pa.types.is_null(kind) or isinstance(kind, pa.BaseExtensionType))


def _origins(cells: Cells, names: set[str], tables: Sequence[Table]) -> list[_Origin]:
    """The columns that `cells` came from unchanged: they have one of its names, and all of its values.

    A name alone would give `price / 1000 AS price` the unit of price.
    """
    kind = "category" if cells.numbers is None else cells.stated.kind
    candidates = []
    for table in tables:
        for name, header in table.headers.items():
            if fold(name) in names and header.kind == kind:
                candidates.append(_Origin(table.columns[name], header, table.conventions.columns[name]))
    if not candidates:
        return []
    held = np.array([_held_by(origin, cells) for origin in candidates])
    whole = [origin for origin, holds in zip(candidates, held, strict=True) if holds.all()]
    stacked = [origin for origin, holds in zip(candidates, held, strict=True) if holds.any()]
    return whole or (stacked if held.any(axis=0).all() else [])


def _held_by(origin: _Origin, cells: Cells) -> np.ndarray:
    if cells.numbers is None:
        return among(cells.texts, origin.values.categories)
    return np.isin(np.unique(cells.numbers[~np.isnan(cells.numbers)]), origin.values)


def _as_before(cells: Cells, origins: Sequence[_Origin]) -> Cells:
    """With what its origins agree on."""
    headers = [origin.header for origin in origins]
    label = _agreed([header.label for header in headers if header.label])
    unit = _agreed([header.unit for header in headers])
    codes: Mapping[str, str] = next((header.codes for header in headers if header.codes), {})
    cells = replace(cells, stated=Header(headers[0].kind, label=label, unit=unit, codes=codes))
    if cells.numbers is not None:
        return cells
    levels = pa.array(_levels([list(origin.values.categories) for origin in origins]), pa.large_string())
    positions = pc.index_in(cells.texts, levels).to_numpy().astype(np.int32)
    return replace(cells, codes=cells.spread(positions, -1), texts=levels)


def _agreed(values: Sequence[str | None]) -> str | None:
    return values[0] if len(set(values)) == 1 else None


def _levels(orders: Sequence[list[str]]) -> list[str]:
    """An order that a source states comes before one that is only alphabetical."""
    stated = [order for order in orders if order != sort_labels(order)]
    every = sort_labels({label for order in orders for label in order})
    return list(dict.fromkeys([*(label for order in stated for label in order), *every]))
