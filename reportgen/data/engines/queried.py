"""The ordinary engine's table, where a spec makes it by a query over several."""

from __future__ import annotations

import importlib.util
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from reportgen.data.request import request_for, table_request
from reportgen.errors import ReportgenError, located, missing_extra, quoted, suggestion
from reportgen.messages import Message
from reportgen.progress import Progress
from reportgen.spec import Spec
from reportgen.spec.keys import TableKeys
from reportgen.tables import Note, Request, Table
from reportgen.tables.cells import RawTable
from reportgen.tables.names import fold, own_names
from reportgen.tables.readers import is_many, read_file, reader_for, reading, sha256_of
from reportgen.tables.readers.delimited import read_delimited
from reportgen.tables.readers.frames import read_frame

if TYPE_CHECKING:
    from reportgen.tables.query.text import Query

_READING_KEY = re.compile(rf"\bdata\.(?={'|'.join(TableKeys.model_fields)})")


def query_tables(spec: Spec, given: Any, progress: Progress) -> Table:
    """`given` is what a caller passed as the data: DataFrames by name, or one for the only table."""
    place = spec.origin.place("data", "query")
    with located(place):
        if not importlib.util.find_spec("duckdb"):
            raise missing_extra("A query", "query")
        from reportgen.tables.query.columns import as_arrow, typed_result
        from reportgen.tables.query.sandbox import run_query
        from reportgen.tables.query.text import vetted

        query = vetted(spec.data.query or "")
    frames = _frames(spec, given)
    tables: dict[str, Table] = {}
    counts: list[Note] = []
    guesses: list[Note] = []
    for name in spec.data.tables:
        progress(f"Reading {name}")
        request = table_request(spec, name)
        if name in frames:
            request = replace(request, path=None)
        try:
            tables[name] = _read(request, frames.get(name), query)
        except ReportgenError as error:
            advice = _READING_KEY.sub(f"data.tables.{name}.", str(error))
            raise ReportgenError(f"{spec.origin.place('data', 'tables', name)}: {advice}") from None
        counts.append(Note(_rows_of(name, tables[name], request), announce=True))
        guesses += _guesses(name, tables[name], query, spec)
        if request.path:
            guesses.append(Note(Message("tables.digest", table=name, digest=sha256_of(request.path))))
    progress("Running the query")
    with located(place):
        result = run_query(query, {name: as_arrow(table) for name, table in tables.items()})
        table = typed_result(result, query, list(tables.values()), request_for(spec))
    counts.append(Note(Message("tables.result", count=len(table.rows)), announce=True))
    # The result is read as any table is, which repeats the note on a unit that passed through.
    said = {note.text for each in tables.values() for note in each.notes}
    return replace(table, notes=(*counts, *guesses, *(note for note in table.notes if note.text not in said)))


def _frames(spec: Spec, given: Any) -> Mapping[str, Any]:
    if given is None:
        return {}
    names, place = list(spec.data.tables), spec.origin.place("data", "tables")
    if isinstance(given, Mapping):
        for name in given:
            if name not in names:
                raise ReportgenError(f"{place}: there is no table '{name}'. {suggestion(str(name), names)}")
        return given
    if len(names) > 1:
        raise ReportgenError(
            f"{place}: one DataFrame cannot stand for the tables {quoted(names)}. "
            f"Say which it replaces: data={{'{names[0]}': frame}}."
        )
    return {names[0]: given}


def _read(request: Request, frame: Any, query: Query) -> Table:
    from reportgen.tables.query.columns import typed_for_query

    words = tuple(dict.fromkeys([*request.used, *query.words]))  # any of which may be a column of this table
    request = replace(request, used=words, uses_all=request.uses_all or query.uses_unnamed_columns)
    raw = _read_file(request) if frame is None else read_frame(frame)
    used, ignored = (tuple(sorted(own_names(names, raw.names))) for names in (words, request.ignored))
    table = typed_for_query(raw, replace(request, used=used, ignored=ignored))
    if not table.columns:
        raise ReportgenError(f"{raw.source} has no column that can be read.")
    return table


def _read_file(request: Request) -> RawTable:
    if request.path is None:
        raise ReportgenError("no file is named. Add its path, or pass a DataFrame under this name.")
    with reading(request.path):
        if is_many(request.path):
            raise ReportgenError("a table is one file. List each, and stack them with UNION ALL BY NAME.")
        is_text = reader_for(request.path) is read_delimited
    # The query's words help to find a sheet, but would speak for spaces as a text's separator.
    return read_file(replace(request, used=()) if is_text else request)


def _rows_of(name: str, table: Table, request: Request) -> Message:
    if request.path is None:
        return Message("tables.given", table=name, count=len(table.rows))
    return Message("tables.read", table=name, file=request.path.name, count=len(table.rows))


def _guesses(name: str, table: Table, query: Query, spec: Spec) -> Iterator[Note]:
    """A note on a column is shown only if the model names it. One that the query names counts as much."""
    hidden = {fold(column) for column in (*spec.ignore, spec.data.id or "")}
    shown = set() if spec.report.private else set(query.words) - hidden
    for note in table.notes:
        text = Message("tables.note", table=name, note=note.text)
        if note.column and fold(note.column) in shown:
            yield replace(note, text=text, column=None)
        else:
            yield replace(note, text=text)
