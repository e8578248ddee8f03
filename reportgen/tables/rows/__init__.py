"""Which rows are data: not the header, empty rows, more header rows, headings, footnotes or totals."""

from dataclasses import replace

import numpy as np

from reportgen.messages import Message
from reportgen.tables.cells import RawTable, RowNote
from reportgen.tables.names import by_own_name
from reportgen.tables.rows.grid import Grid
from reportgen.tables.rows.notes import footer, headings, more_header_rows, repeated_headers
from reportgen.tables.rows.totals import labelled_totals, unlabelled_totals
from reportgen.tables.table import Request
from reportgen.tables.types.labels import MARKERS


def data_rows(raw: RawTable, request: Request, top: bool = True, bottom: bool = True) -> RawTable:
    """`raw` with only its data, and a note of the rest. `top` and `bottom`: it holds that end of the file."""
    columns = [cells for cells in raw.columns if cells is not None]
    filled = np.zeros(len(raw.rows), np.int32)
    for cells in columns:
        filled += cells.filled()
    if not filled.any():
        return replace(raw.without(np.arange(len(filled))), row_notes=())
    if request.every_row:
        return raw.without(np.arange(np.flatnonzero(filled)[-1] + 1, len(filled)))
    grid = Grid(columns, filled, {*MARKERS, *map(str, request.missing)})
    gone, notes = filled == 0, []

    def set_aside(positions: np.ndarray, what: str) -> None:
        notes.append(RowNote(Message(f"notes.rows.{what}"), rows=raw.rows[positions[~gone[positions]]]))
        gone[positions] = True

    headers = repeated_headers(grid, raw.names)
    set_aside(headers, "repeated_header")
    if top:
        set_aside(more_header_rows(grid), "header")
    end, footnotes, statistics = footer(grid) if bottom else (len(filled), headers[:0], headers[:0])
    declared = by_own_name(request.types, raw.names)
    totals, namesakes = labelled_totals(grid, [declared.get(name) == "category" for name in raw.names], end)
    set_aside(np.union1d(totals, statistics) if (totals >= end).any() else totals, "summary")
    set_aside(np.union1d(headings(grid, headers), footnotes), "heading")
    if top and bottom:
        set_aside(unlabelled_totals(grid, ~gone[:end]), "summary")
    notes.append(RowNote(Message("notes.rows.total_kept"), rows=raw.rows[namesakes[~gone[namesakes]]]))
    # A footnote may well have too many or too few cells.
    earlier = [replace(note, rows=np.setdiff1d(note.rows, raw.rows[gone])) for note in raw.row_notes]
    kept = raw.without(np.flatnonzero(gone))
    return replace(kept, row_notes=(*earlier, *notes), set_aside=int(np.count_nonzero(filled[gone])))
