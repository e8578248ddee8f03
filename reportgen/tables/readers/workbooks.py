"""Excel and OpenDocument workbooks: which sheet, and its cells."""

from __future__ import annotations

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.tables.cells import Raw
from reportgen.tables.memory import memory_limit, require_memory
from reportgen.tables.names import find_column
from reportgen.tables.readers.frames import from_objects
from reportgen.tables.rows import without_strays
from reportgen.tables.rows.header import (
    HEAD_ROWS,
    Rows,
    find_header,
    names_at,
    names_found,
    no_header,
    titles_above,
)
from reportgen.tables.table import Note, Request
from reportgen.tables.types.labels import label_of


@dataclass(frozen=True)
class _Sheet:
    cells: Any
    head: Rows
    header: int | None


def read_workbook(path: Path, request: Request) -> Raw:
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(path):
        _check_size(path)
    # Given a file and not a path, calamine goes by the content, whatever the extension says.
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        titles = book.sheet_names
        wanted = titles if request.sheet is None else [_named_sheet(titles, request.sheet, path.name)]
        sheets = {
            title: _look_at(book.get_sheet_by_name(title, load_merged_cells=False), request)
            for title in wanted
        }
    title = _sheet_with_the_data(sheets, request, path.name)
    sheet = sheets[title]
    source = f"{path.name} (sheet '{title}')" if len(titles) > 1 else path.name
    if sheet.header is None:
        raise no_header(source, request) if sheet.head else ReportgenError(f"{source} is empty.")
    names = names_at(sheet.head, sheet.header)
    rows = sheet.cells.to_python(skip_empty_area=False)[sheet.header + 1 :]
    raw = Raw(
        source,
        names,
        [from_objects([row[column] for row in rows]) for column in range(len(names))],
        np.arange(len(rows)) + sheet.header + 2,
        (Note(f"The data is read from the sheet '{title}'."),) if len(wanted) > 1 else (),
        titles_above(sheet.head, sheet.header),
    )
    return without_strays(raw, request)


def _check_size(path: Path) -> None:
    """calamine ends the whole process when it runs out of memory, so this has to be known first."""
    with zipfile.ZipFile(path) as archive:
        require_memory(sum(member.file_size for member in archive.infolist()) * 4, path.name)
        for name in archive.namelist():
            with archive.open(name) as member:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', member.read(2048))
            if corner:
                width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                if width * int(corner[2]) * 48 > memory_limit():
                    raise ReportgenError(
                        f"{path.name} has a sheet that reaches {b''.join(corner.groups()).decode()}, "
                        "too far to fit in memory. Delete the rows and columns past the table."
                    )


def _named_sheet(titles: list[str], sheet: str | int, source: str) -> str:
    if title := find_column(str(sheet), titles):
        return title
    if isinstance(sheet, int) and 1 <= sheet <= len(titles):
        return titles[sheet - 1]
    raise ReportgenError(f"{source} has no sheet '{sheet}' (data.sheet). {suggestion(str(sheet), titles)}")


def _look_at(cells: Any, request: Request) -> _Sheet:
    most = HEAD_ROWS + max(request.header_row or 0, 0)
    rows = cells.to_python(skip_empty_area=False, nrows=most) if cells.height else []
    head = [[label_of(value).strip() for value in row] for row in rows]
    return _Sheet(cells, head, find_header(head, request))


def _sheet_with_the_data(sheets: dict[str, _Sheet], request: Request, source: str) -> str:
    """The only sheet with the spec's columns. Failing that, the one with most of them, then the largest."""
    found = {
        title: -1 if sheet.header is None else names_found(names_at(sheet.head, sheet.header), request)
        for title, sheet in sheets.items()
    }
    complete = [title for title, count in found.items() if count == len(request.used)]
    if request.used and len(complete) > 1:
        raise ReportgenError(
            f"{source}: the sheets {quoted(complete)} all have the columns. Set data.sheet to one."
        )
    return max(
        sheets, key=lambda title: (found[title], sheets[title].cells.height * sheets[title].cells.width)
    )
