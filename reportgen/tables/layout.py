"""The three steps that every source takes: survey its cells, settle the styles, build the table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from reportgen.errors import ReportgenError, suggestion
from reportgen.tables.cells import Cells, Raw, Remark
from reportgen.tables.names import declared_kinds, find_column, used_names
from reportgen.tables.table import Header, Note, Request, Table
from reportgen.tables.types.convert import convert, in_order
from reportgen.tables.types.inference import Style, habits_of, style_of
from reportgen.tables.types.missing import without_markers
from reportgen.tables.types.tally import Tally, combined, tally_of


@dataclass(frozen=True)
class Survey:
    """What one run of rows shows."""

    source: str
    names: Sequence[str]
    tallies: Mapping[str, Tally]
    size: int
    notes: tuple[Note, ...]
    remarks: tuple[Remark, ...]
    separator: str | None


@dataclass(frozen=True)
class Styles:
    """How each usable column is read, settled over all the rows."""

    columns: Mapping[str, Style]
    notes: tuple[Note, ...]

    @property
    def headers(self) -> dict[str, Header]:
        return {name: style.header for name, style in self.columns.items()}

    def levels(self, name: str, labels: Iterable[str]) -> list[str]:
        """`labels`, gathered from several parts, in the order that one table would give them."""
        texts = pa.array(list(set(labels)), pa.large_string())
        return texts.take(in_order(texts, self.columns[name].order)).to_pylist()


def unmarked(raw: Raw, request: Request) -> Raw:
    """`raw` with the markers under data.missing emptied."""
    columns = [None if cells is None else without_markers(cells, request.missing) for cells in raw.columns]
    return replace(raw, columns=columns)


def survey(raw: Raw, request: Request) -> Survey:
    used = used_names(request, raw.names)
    tallies = {
        name: tally_of(cells, name in used)
        for name, cells in zip(raw.names, raw.columns, strict=True)
        if name and cells is not None
    }
    return Survey(raw.source, raw.names, tallies, len(raw.rows), raw.notes, raw.remarks, raw.separator)


def settle_styles(surveys: Sequence[Survey], request: Request) -> Styles:
    several = len({found.source for found in surveys}) > 1
    notes = [note for found in surveys for note in found.notes]
    notes += [
        _worded(remark, found.source, several)
        for found in surveys
        for remark in found.remarks
        if len(remark.rows)
    ]
    filled = [found for found in surveys if found.size]
    if not filled:
        raise ReportgenError(f"{surveys[0].source} has no rows of data.")
    usable = [_usable(found, request) for found in filled]
    used = used_names(request, filled[0].names)
    named = {find_column(name, filled[0].names) for name in request.used}
    declared = declared_kinds(request, filled[0].names)
    tallies = {}
    for name in usable[0]:
        own_names = [name if name in own else find_column(name, own) for own in usable]
        if None not in own_names:
            tallies[name] = combined(own[str(key)] for own, key in zip(usable, own_names, strict=True))
        elif name in used:
            raise ReportgenError(f"{filled[own_names.index(None)].source} has no column '{name}'.")
    habits = habits_of(tallies, filled[0].separator)
    styles = {}
    for name, tally in tallies.items():
        if not (tally.counts["stored"] or tally.counts["text"] or name in named):
            notes += [Note(f"'{name}' has no values and is left out.", name)] * (name in used)
            continue
        style = style_of(tally, declared.get(name), name in used, habits, request)
        if style.sound or style.used:
            styles[name] = style
            notes += [Note(f"In '{name}', {text}", name) for text in style.notes]
    return Styles(styles, tuple(dict.fromkeys(notes)))


def build(raw: Raw, styles: Styles, names: Iterable[str]) -> Table:
    cells = dict(zip(raw.names, raw.columns, strict=True))
    columns = {}
    for name in names:
        # Only a file with no rows can lack a column that has a style.
        own = cells.get(name if name in cells else str(find_column(name, cells))) or Cells(np.zeros(0))
        columns[name] = convert(own, styles.columns[name], name, raw.source, raw.rows)
    return Table(columns, {name: styles.columns[name].header for name in columns}, raw.rows, styles.notes)


def _usable(found: Survey, request: Request) -> dict[str, Tally]:
    """The tallies of the columns that a name picks out, once every name in the spec is known to."""
    repeats = Counter(filter(None, found.names))
    for name in request.used:
        if find_column(name, repeats) is None:
            hint = suggestion(name, repeats) if repeats else "It has no named columns at all."
            raise ReportgenError(f"{found.source} has no column '{name}'. {hint}")
    for name in sorted(used_names(request, found.names)):
        if repeats[name] > 1:
            raise ReportgenError(
                f"{found.source} has {repeats[name]} columns named '{name}'. Rename all but one."
            )
        if name not in found.tallies:
            raise ReportgenError(f"{found.source}: column '{name}' does not hold numbers, labels or dates.")
    return {name: tally for name, tally in found.tallies.items() if repeats[name] == 1}


def _worded(remark: Remark, source: str, several: bool) -> Note:
    rows = _listed(remark.rows)
    if remark.fatal:
        raise ReportgenError(f"{source}, {rows}: {remark.text}")
    return Note(f"{source}, {rows}: {remark.text}" if several else f"{rows.capitalize()}: {remark.text}")


def _listed(rows: np.ndarray) -> str:
    if len(rows) == 1:
        return f"row {rows[0]}"
    if len(rows) > 2 and rows[-1] - rows[0] == len(rows) - 1:
        return f"rows {rows[0]} to {rows[-1]}"
    shown = [*map(str, rows[:8]), *([f"{len(rows) - 8:,} more"] if len(rows) > 8 else [])]
    return f"rows {', '.join(shown[:-1])} and {shown[-1]}"
