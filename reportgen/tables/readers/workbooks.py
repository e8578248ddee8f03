"""Excel and OpenDocument workbooks: which sheet, and its cells as the user sees them."""

from dataclasses import dataclass, replace
from datetime import time, timedelta
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

import numpy as np
import pandas as pd

from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.messages import Message
from reportgen.tables.cells import Cells, RawTable
from reportgen.tables.names import find_column
from reportgen.tables.readers.frames import from_objects
from reportgen.tables.readers.xlsx import check_extent, percent_cells, sheet_xml
from reportgen.tables.rows import data_rows
from reportgen.tables.rows.header import Head, find_header, head_size, names_at, names_found, require_header
from reportgen.tables.table import Header, Note, Request
from reportgen.tables.types.labels import label_of


@dataclass(frozen=True)
class _Sheet:
    cells: Any
    xml: bytes
    merged: list[tuple[tuple[int, int], tuple[int, int]]]  # the corners of each range of merged cells
    head: Head
    header: int | None


def read_workbook(path: Path, request: Request) -> RawTable:
    from python_calamine import CalamineWorkbook

    # Given a file and not a path, calamine goes by the content, whatever the extension says.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        titles = book.sheet_names
        wanted = _wanted(titles, request.sheet or find_column(request.table or "", titles), path)
        sheets = {title: _load(book, title, path, request) for title in wanted}
    title = _sheet_with_the_data(sheets, request, path.name)
    sheet = sheets[title]
    source = f"{path.name} (sheet '{title}')" if len(titles) > 1 else path.name
    header, above = require_header(sheet.head, sheet.header, source, request)
    raw = RawTable(
        source=source,
        names=names_at(sheet.head, header),
        columns=_columns(sheet, header + 1, path),
        rows=np.arange(header, sheet.cells.end[0]) + 2,
        notes=(Note(Message("notes.file.sheet", sheet=title)),) if len(sheets) > 1 else (),
        row_notes=(above,),
        sheet=title,
    )
    return data_rows(raw, request)


def _wanted(titles: list[str], sheet: str | int | None, path: Path) -> list[str]:
    if sheet is None:
        return titles
    by_position = {str(position): title for position, title in enumerate(titles, 1)}
    if title := find_column(str(sheet), titles) or by_position.get(str(sheet)):
        return [title]
    raise ReportgenError(f"{path.name} has no sheet '{sheet}' (data.sheet). {suggestion(str(sheet), titles)}")


def _load(book: Any, title: str, path: Path, request: Request) -> _Sheet:
    xml = sheet_xml(path, title)
    check_extent(xml, f"{path.name} (sheet '{title}')")
    # Looking for merged cells takes a second pass, and calamine cannot find them in ods.
    merges = b"mergeCell" in xml or not is_zipfile(path)
    cells = book.get_sheet_by_name(title, load_merged_cells=merges)
    rows = cells.to_python(skip_empty_area=False, nrows=head_size(request)) if cells.height else []
    head = [[label_of(value).strip() for value in row] for row in rows]
    merged = cells.merged_cell_ranges if merges else []
    return _Sheet(cells=cells, xml=xml, merged=merged, head=head, header=find_header(head, request))


def _sheet_with_the_data(sheets: dict[str, _Sheet], request: Request, source: str) -> str:
    """The only sheet with the spec's columns. Failing that, the one with most of them, then the largest."""
    found = dict.fromkeys(sheets, -1)
    for title, sheet in sheets.items():
        if sheet.header is not None:
            found[title] = names_found(names_at(sheet.head, sheet.header), request)
    fitted = request.like and request.like.sheet
    if fitted and found.get(fitted) == max(found.values()):
        return fitted
    # A table under a query has only some of the columns.
    enough = max(*found.values(), 0) if request.table else len(request.used)
    complete = [title for title, count in found.items() if count == enough]
    if request.used and len(complete) > 1:
        raise ReportgenError(f"{source}: the sheets {quoted(complete)} all have the columns. Set data.sheet.")
    return max(found, key=lambda one: (found[one], sheets[one].cells.height * sheets[one].cells.width))


def _columns(sheet: _Sheet, top: int, path: Path) -> list[Cells]:
    """The columns from the row at position `top` down."""
    grid = np.array(sheet.cells.to_python(skip_empty_area=False), object)
    percent = np.zeros(grid.shape, bool)
    percent[percent_cells(path, sheet.xml)] = True
    for (first, column), (last, _) in sheet.merged:
        if top <= first < len(grid) and column < grid.shape[1]:  # its value holds for each of its rows
            grid[first : last + 1, column] = grid[first, column]
            percent[first : last + 1, column] = percent[first, column]
    return [_cells(grid[top:, column].tolist(), percent[top:, column]) for column in range(grid.shape[1])]


def _cells(values: list[Any], percent: np.ndarray) -> Cells:
    if percent.any():  # rounded, since 0.07 * 100 is 7.000000000000001
        unit, rows = "%", np.flatnonzero(percent).tolist()
        amounts = {row: round(values[row] * 100, 13) for row in rows if type(values[row]) in (int, float)}
    elif {time, timedelta} & set(map(type, values)):
        unit, rows = "hours", [row for row, value in enumerate(values) if type(value) in (time, timedelta)]
        amounts = {row: pd.Timedelta(str(values[row])) / timedelta(hours=1) for row in rows}
    else:
        return from_objects(values)
    # Any other number becomes text, to be refused as it would be in a CSV file: 0.07 beside 5%.
    cells = from_objects([amounts.get(row, label_of(value)) for row, value in enumerate(values)])
    return replace(cells, stated=Header("number", unit=unit))
