"""Every table of the report on a sheet of its own. Numbers stay numbers, and text is never a formula."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import xlsxwriter

from reportgen import document as blocks
from reportgen.formatting import capital
from reportgen.render import markdown
from reportgen.render.job import Job


def write(job: Job) -> bytes:
    with xlsxwriter.Workbook(out := io.BytesIO(), {"in_memory": True}) as book:
        style = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
        book.set_properties({"title": job.document.title, "author": job.document.byline})
        summary = book.add_worksheet("Summary")
        summary.set_column(0, 0, 120)
        for row, (text, bold) in enumerate(_summary(job.document)):
            summary.write_string(row, 0, text, style(bold=bold, text_wrap=True))
        for table in job.document.tables():
            _sheet(book.add_worksheet(capital(table.name)), table, style, job.accent)
    return out.getvalue()


def _summary(document: blocks.Document) -> Iterator[tuple[str, bool]]:
    """Page 1's words, and the analyst's notes."""
    first = document.sections[0]
    yield from ((document.title, True), (document.byline, False), (first.title, True))
    later_notes = [
        b for section in document.sections[1:] for b in section.blocks if isinstance(b, blocks.Notes)
    ]
    for block in (*first.blocks, *later_notes):
        if isinstance(block, blocks.Paragraph | blocks.Heading):
            yield block.text, isinstance(block, blocks.Heading)
        elif isinstance(block, blocks.Bullets):
            yield from ((item, False) for item in block.items)
        elif isinstance(block, blocks.Card):
            yield from ((f"{v.status.capitalize()}: {v.title}. {v.text}", False) for v in block.verdicts)
        elif isinstance(block, blocks.Notes):
            yield from (
                ("".join(run[0] for run in runs), False) for _, runs in markdown.paragraphs(block.markdown)
            )


def _sheet(sheet: Any, table: blocks.Table, style: Callable[..., Any], accent: str) -> None:
    sheet.write_string(0, 0, table.title, style(bold=True))
    for column, (name, numeric) in enumerate(zip(table.header, table.numeric, strict=True)):
        longest = max(len(str(cell)) for cell in (name, *(row[column] for row in table.rows)))
        sheet.set_column(column, column, min(max(longest + 3, 12), 60))
        header = style(bold=True, bottom=1, font_color=accent, align="right" if numeric else "left")
        sheet.write_string(2, column, name, header)
    for row, cells in enumerate(table.rows):
        bold = row == table.strong
        for column, cell in enumerate(cells):
            if not isinstance(cell, blocks.Number):
                if cell:
                    sheet.write_string(row + 3, column, str(cell), style(bold=bold))
            elif math.isfinite(cell.value):
                sheet.write_number(
                    row + 3, column, cell.value, style(bold=bold, num_format=_number_format(cell))
                )
    sheet.write_string(len(table.rows) + 4, 0, table.caption, style(italic=True))
    sheet.freeze_panes(3, 1)


def _number_format(cell: blocks.Number) -> str:
    """About as the report shows it. The cell keeps every digit."""
    if re.search(r"^<|\de", cell.text) or 0 < abs(cell.value) < 1e-6:
        return "0.00E+00"
    shown = re.search(r"[\d,]+(?:\.(\d+))?", cell.text)
    decimals = "." + "0" * len(shown[1]) if shown and shown[1] else ""
    size = float(shown[0].replace(",", "")) if shown else 0
    as_percent = cell.text.endswith("%") and abs(size - 100 * abs(cell.value)) < abs(size - abs(cell.value))
    return (
        f"0{decimals}%"
        if as_percent
        else f"#,##0{decimals}"
        if "," in cell.text
        else f"0{decimals or '.0##' * (size < 1)}"
    )
