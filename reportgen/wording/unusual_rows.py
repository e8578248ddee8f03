"""The tables of unusual rows, and of the estimates without them."""

from __future__ import annotations

from reportgen.document import Number, ReportTable, TableRows
from reportgen.phrasing.grammar import capital
from reportgen.phrasing.numbers import level
from reportgen.results import Diagnostics, NamedRow
from reportgen.wording.words import Words

SHOWN = 5


def row_cells(words: Words, row: NamedRow, mark: str = "") -> tuple[str, Number, Number]:
    """Its name, and its actual and predicted outcome."""
    place = f"{row.file}, row {row.row}" if row.file else f"Row {row.row}"
    actual, expected = (
        Number(value, level(value, words.measured), percent=words.yes_or_no)
        for value in (row.actual, row.expected)
    )
    return (f"{place} ({row.label})" if row.label else place) + mark, actual, expected


def unusual_table(words: Words, diagnostics: Diagnostics) -> ReportTable:
    rows = tuple(row_cells(words, row) for row in diagnostics.influential if row.unusual)[:SHOWN]
    header = (capital(words.row), f"Actual {words.outcome}", "Predicted")
    caption = (
        f"These are {len(rows)} of {diagnostics.unusual_rows:,}."
        if diagnostics.unusual_rows > len(rows)
        else ""
    )
    return ReportTable(
        "unusual rows", f"The unusual {words.rows}, the most influential first", header, rows, caption
    )


def without_table(words: Words, diagnostics: Diagnostics) -> ReportTable:
    rows: TableRows = tuple(
        (words.short_change(old.change), *words.cells(old), words.cell(new, like=old))
        for old, new in diagnostics.without_unusual[:SHOWN]
    )
    title = f"The estimates without the unusual {words.rows}{words.effects_in_units()}"
    return ReportTable(
        "without unusual rows", title, ("Comparison", "As reported", "Low", "High", "Without them"), rows
    )
