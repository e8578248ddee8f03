"""A source in, a typed table out, in three steps: scan its cells, settle one layout, build the table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from reportgen.errors import ReportgenError, suggestion
from reportgen.messages import Message, first_few
from reportgen.tables.cells import Cells, RawTable
from reportgen.tables.memory import too_large
from reportgen.tables.names import by_own_name, find_column, own_names, used_names
from reportgen.tables.readers import read_file
from reportgen.tables.readers.frames import read_frame
from reportgen.tables.table import Conventions, Header, Note, Request, Table
from reportgen.tables.types.convert import convert
from reportgen.tables.types.inference import ColumnFormat, infer_formats
from reportgen.tables.types.tally import Tally, combined, tally_of


@dataclass(frozen=True)
class Scan:
    """What one run of rows shows."""

    table: RawTable  # emptied of its cells, and of all but one of its rows
    tallies: Mapping[str, Tally]


@dataclass(frozen=True)
class Layout:
    """How each usable column is read. It travels with every Dask task, so it holds nothing for each part."""

    columns: Mapping[str, ColumnFormat]
    notes: tuple[Note, ...]
    set_aside: int
    conventions: Conventions
    request: Request

    @property
    def headers(self) -> dict[str, Header]:
        return {name: column.header for name, column in self.columns.items()}


def read_table(request: Request, frame: Any = None) -> Table:
    """Every usable column of `frame`, a pandas or polars DataFrame, or else of the file at `request.path`."""
    raw = read_file(request) if frame is None else read_frame(frame)
    try:
        raw = raw.emptied(request.missing)
        layout = settle_layout([scan(raw, request)], request)
        return build(raw, layout, layout.columns)
    except MemoryError:
        raise too_large(raw.source) from None


def read_as_stored(request: Request, frame: Any = None) -> pd.DataFrame:
    """The same rows with every column, usable or not, and no guess about its cells: for passing them on."""
    raw = read_file(request) if frame is None else read_frame(frame)
    kept = [(name, cells) for name, cells in zip(raw.names, raw.columns, strict=True) if cells is not None]
    series = [pd.Series(_as_stored(cells), name=name) for name, cells in kept if name or cells.filled().any()]
    return pd.concat(series, axis=1)


def scan(raw: RawTable, request: Request) -> Scan:
    used = used_names(request, raw.names)
    declared = by_own_name(request.types, raw.names)
    tallies = {}
    for name, cells in zip(raw.names, raw.columns, strict=True):
        if not name or cells is None:
            continue
        if name in used and declared.get(name) == "category" and cells.stated.kind == "number":
            cells = cells.labelled()  # so that its levels are known
        tallies[name] = tally_of(cells, name in used)
    return Scan(table=replace(raw, columns=(), rows=raw.rows[-1:].copy()), tallies=tallies)


def _column_notes(columns: Mapping[str, ColumnFormat], empty: list[str]) -> list[Note]:
    notes = [Note(Message("notes.column.empty", column=name), column=name) for name in empty]
    for name, form in columns.items():
        notes += [Note(text.with_facts(column=name), column=name) for text in form.notes]
    return notes


def settle_layout(scans: Sequence[Scan], request: Request) -> Layout:
    tables = [found.table for found in scans]
    notes = [note for table in tables for note in table.notes] + list(_row_notes(tables))
    filled = [found for found in scans if len(found.table.rows)]
    if not filled:
        raise ReportgenError(f"{tables[0].source} is empty: it has no rows of data.")
    first, tallies = filled[0].table, _shared_columns(filled, request)
    used, named = used_names(request, first.names), own_names(request.used, first.names)
    if not request.encoding:
        notes += _encoding_notes(tables, [tally for name, tally in tallies.items() if name in used])
    empty = [name for name, tally in tallies.items() if not (tally.stored or tally.texts or name in named)]
    columns = infer_formats({name: tallies[name] for name in tallies if name not in empty}, first, request)
    notes += _column_notes(columns, [name for name in empty if name in used])
    conventions = {name: column.convention() for name, column in columns.items()}
    return Layout(
        columns=columns,
        notes=tuple(dict.fromkeys(notes)),
        set_aside=sum(table.set_aside for table in tables),
        conventions=Conventions(encoding=first.encoding, sheet=first.sheet, columns=conventions),
        request=request,
    )


def build(raw: RawTable, layout: Layout, names: Iterable[str]) -> Table:
    cells = dict(zip(raw.names, raw.columns, strict=True))
    columns = {}
    for name in names:
        # Only a file with no rows can lack a column that has a format.
        own = cells.get(find_column(name, cells) or "") or Cells(numbers=np.zeros(0))
        columns[name] = convert(own, layout.columns[name], name, raw)
    return Table(
        columns=columns,
        headers={name: layout.columns[name].header for name in columns},
        rows=raw.rows,
        notes=layout.notes,
        set_aside=raw.set_aside,
        conventions=layout.conventions,
    )


def _shared_columns(scans: Sequence[Scan], request: Request) -> dict[str, Tally]:
    """The combined tally of each column that every scan has, under its name in the first."""
    usable = [_usable(found, request) for found in scans]
    used = used_names(request, scans[0].table.names)
    tallies = {}
    for name in usable[0]:
        each = [own.get(find_column(name, own) or "") for own in usable]
        if all(each):
            tallies[name] = combined(filter(None, each))
        elif name in used:
            raise ReportgenError(f"{scans[each.index(None)].table.source} has no column '{name}'.")
    return tallies


def _usable(found: Scan, request: Request) -> dict[str, Tally]:
    """The tallies of the columns whose names do not repeat. Every column that the spec uses must be one."""
    source, repeats = found.table.source, Counter(filter(None, found.table.names))
    # A column that is not there needs no ignoring, unless its name is a slip for one that is.
    slips = [name for name in request.ignored if get_close_matches(name, repeats, 1, 0.8)]
    for name in (*request.used, *slips):
        if find_column(name, repeats) is None:
            hint = suggestion(name, repeats) if repeats else "It has no named columns at all."
            raise ReportgenError(f"{source} has no column '{name}'. {hint}")
    for name in sorted(used_names(request, found.table.names)):
        if repeats[name] > 1:
            raise ReportgenError(f"{source} has {repeats[name]} columns named '{name}'. Rename all but one.")
        if name not in found.tallies:
            raise ReportgenError(f"{source}: column '{name}' does not hold numbers, labels or dates.")
    return {name: tally for name, tally in found.tallies.items() if repeats[name] == 1}


def _encoding_notes(tables: Sequence[RawTable], used: Sequence[Tally]) -> Iterator[Note]:
    """A wrong guess shows only in text beyond ASCII, so the note gives some, but none of an unused column."""
    for encoding in sorted({table.encoding or "utf_8" for table in tables} - {"utf_8"}):
        name = encoding.replace("_", "-").upper()
        text = Message("notes.file.encoding", encoding=name)
        labels = [*tables[0].names, *(label for tally in used for label, _ in tally.labels.most_common())]
        if example := next((label for label in labels if not label.isascii()), None):
            text = Message("notes.file.encoding_with_example", encoding=name, example=example[:80])
        yield Note(text, announce=True)


def _row_notes(tables: Sequence[RawTable]) -> Iterator[Note]:
    """One note for each file and remark, however many blocks made it."""
    gathered = defaultdict(list)
    for table in tables:
        for note in table.row_notes:
            if len(note.rows):
                gathered[table.source, note.text].append(note.rows)
    several = len({table.source for table in tables}) > 1
    for (source, text), runs in gathered.items():
        rows = np.concatenate(runs)
        if not isinstance(text, Message):
            raise ReportgenError(f"{source}, {_listed(rows)}: {text}")
        place = _place(rows)
        if several:
            place = Message("notes.place.in_file", place=place, file=source)
        yield Note(text.with_facts(place=place))


def _is_run(rows: np.ndarray) -> bool:
    return len(rows) > 2 and rows[-1] - rows[0] == len(rows) - 1


def _place(rows: np.ndarray) -> Message:
    if len(rows) == 1:
        return Message("notes.place.row", rows=str(rows[0]))
    if _is_run(rows):
        return Message("notes.place.run", first=str(rows[0]), last=str(rows[-1]))
    return Message("notes.place.rows", rows=first_few(map(str, rows), 8))


def _listed(rows: np.ndarray) -> str:
    if len(rows) == 1:
        return f"row {rows[0]}"
    if _is_run(rows):
        return f"rows {rows[0]} to {rows[-1]}"
    *leading, last = rows if len(rows) <= 8 else [*rows[:8], f"{len(rows) - 8:,} more"]
    return f"rows {', '.join(map(str, leading))} and {last}"


def _as_stored(cells: Cells) -> Any:
    if len(cells.texts):
        cells = cells.labelled()
        return pd.Categorical.from_codes(cells.codes, cells.texts.to_pylist())
    numbers = cells.values(np.empty(0))
    return pd.to_datetime(np.round(numbers * 86_400), unit="s") if cells.stated.kind == "date" else numbers
