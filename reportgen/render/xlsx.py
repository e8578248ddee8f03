"""Every table of the report on a sheet of its own. Numbers stay numbers, and text is never a formula."""

from __future__ import annotations

import io
import math
import re
import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import xlsxwriter

from reportgen import document as blocks
from reportgen.render.job import Job
from reportgen.render.lines import lines_of
from reportgen.rounding import places_for
from reportgen.wording.sentences import capital, catalogue, say

# Excel's limit is 32,767 UTF-16 units, and a character can take two. XlsxWriter cuts the rest in silence.
CELL_LENGTH = 16_000


def write(job: Job) -> bytes:
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        style = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
        book.set_properties({"title": job.document.title, "author": job.document.byline})
        summary = book.add_worksheet(say("page.summary_sheet"))
        summary.set_column(0, 0, 120)
        lines = [(piece, bold) for text, bold in _summary(job.document) for piece in _pieces(text)]
        for row, (text, bold) in enumerate(lines):
            summary.write_string(row, 0, text, style(bold=bold, text_wrap=True))
        for table in job.document.tables:
            name = _sheet_name(table.name, {sheet.name.lower() for sheet in book.worksheets()})
            _sheet(book.add_worksheet(name), table, style, job.accent)
    return out.getvalue()


def _sheet_name(key: str, taken: set[str]) -> str:
    """Excel wants each to be its own, of 31 characters at most, and without certain signs."""
    wanted = catalogue().get(f"page.sheets.{key}", capital(key))
    wanted = re.sub(r"[\[\]:*?/\\']", " ", wanted)
    name = wanted[:31]
    number = 1
    while name.lower() in taken:
        number += 1
        name = f"{wanted[:27]} {number}"
    return name


def _pieces(text: str) -> list[str]:
    """A long paragraph runs on in the cells below."""
    return [text] if len(text) <= CELL_LENGTH else textwrap.wrap(text, CELL_LENGTH, break_on_hyphens=False)


def _in_one_cell(text: str) -> str:
    return text if len(text) <= CELL_LENGTH else say("page.cut_cell", text=text[:CELL_LENGTH])


def _summary(document: blocks.Document) -> Iterator[tuple[str, bool]]:
    """Page 1's words, the model's health, and the analyst's notes."""
    first, *others = document.sections
    yield from ((document.title, True), (document.byline, False), (first.title_line, True))
    shown = list(first.blocks)
    for section in others:
        if section.has_health:
            shown.append(blocks.Heading(section.title_line))
        shown += [block for block in section.blocks if isinstance(block, blocks.Health | blocks.Notes)]
    for block in shown:
        yield from ((str(line), isinstance(block, blocks.Heading)) for line in lines_of(block))


def _sheet(sheet: Any, table: blocks.ReportTable, style: Callable[..., Any], accent: str) -> None:
    sheet.write_string(0, 0, _in_one_cell(table.title), style(bold=True))
    for column, (name, numeric) in enumerate(zip(table.header, table.numeric, strict=True)):
        longest = max(len(str(cell)) for cell in (name, *(row[column] for row in table.rows)))
        sheet.set_column(column, column, min(max(longest + 3, 12), 60))
        header = style(bold=True, bottom=1, font_color=accent, align="right" if numeric else "left")
        sheet.write_string(2, column, _in_one_cell(name), header)
    for row, cells in enumerate(table.rows):
        bold = row == table.strong
        for column, cell in enumerate(cells):
            if not isinstance(cell, blocks.Number):
                if cell:
                    sheet.write_string(row + 3, column, _in_one_cell(str(cell)), style(bold=bold))
            elif math.isfinite(cell.value):
                sheet.write_number(
                    row + 3, column, cell.value, style(bold=bold, num_format=_number_format(cell))
                )
    for row, piece in enumerate(_pieces(table.caption), start=len(table.rows) + 4):
        sheet.write_string(row, 0, piece, style(italic=True))
    sheet.freeze_panes(3, 1)


def _number_format(cell: blocks.Number) -> str:
    """About as the report shows it. The cell keeps every digit."""
    size = abs(cell.value) * (100 if cell.percent else 1)
    if size and not 1e-4 <= size < 1e15 and cell.places is None:
        return "0.00E+00"
    places = max(places_for(size, 3 if cell.percent else 4), 0) if cell.places is None else cell.places
    digits = f"{'#,##0' if size >= 10_000 else '0'}.{'0' * places}".removesuffix(".")
    return f"{digits}%" if cell.percent else digits
