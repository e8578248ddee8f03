"""The unusual rows: for the report, the estimates without them; for the analyst, which they are."""

from __future__ import annotations

import math
from collections.abc import Iterator

from reportgen.document import ReportTable, TableRows
from reportgen.phrasing.numbers import level
from reportgen.results import Diagnostics
from reportgen.wording.words import Words

SHOWN = 5


def rows_to_check(words: Words) -> Iterator[str]:
    """A line for each. These never enter a report."""
    if not (found := words.results.diagnostics):
        return
    unusual = [row for row in found.influential if row.unusual]
    for row in unusual:
        place = f"{row.file}, row {row.row}" if row.file else f"Row {row.row}"
        place += f" ({row.label})" if row.label else ""
        actual, expected = level(row.actual, words.measured, exact=True), level(row.expected, words.measured)
        yield f"{place}: {actual}, against a predicted {expected}"
    if 0 < len(unusual) < found.unusual_rows:
        yield f"Those are {len(unusual)} of {found.unusual_rows:,}, the most influential first."
    if not math.isnan(found.repeated_value):
        code = f"{found.repeated_value:.15g}"
        yield f"If {code} stands for “unknown”, add to the spec: data: {{missing: [{code}]}}"


def without_table(words: Words, diagnostics: Diagnostics) -> ReportTable:
    rows: TableRows = tuple(
        (words.short_change(old.change), *words.cells(old), words.cell(new, like=old))
        for old, new in diagnostics.without_unusual[:SHOWN]
    )
    title = f"The estimates without the unusual {words.rows}{words.effects_in_units()}"
    return ReportTable(
        "without unusual rows", title, ("Comparison", "As reported", "Low", "High", "Without them"), rows
    )
