"""The tables of unusual rows, and of the estimates without them."""

from __future__ import annotations

from reportgen.document import Number, Table, TableRows
from reportgen.formatting import capital, level
from reportgen.results import Diagnostics, Effect, NamedRow
from reportgen.wording.phrases import Words

SHOWN = 3


def row_cells(words: Words, row: NamedRow, mark: str = "") -> tuple[str, Number, Number]:
    """Its name, and its actual and predicted outcome."""
    place, outcome = f"{row.file}, row {row.row}" if row.file else f"Row {row.row}", words.results.outcome
    actual, expected = (Number(value, level(value, outcome)) for value in (row.actual, row.expected))
    return (f"{place} ({row.label})" if row.label else place) + mark, actual, expected


def unusual_table(words: Words, diagnostics: Diagnostics) -> Table:
    rows = tuple(row_cells(words, row) for row in diagnostics.influential if row.unusual)
    header = (capital(words.row), f"Actual {words.outcome}", "Predicted")
    title = f"The unusual {words.rows}, the most influential first"
    return Table(
        "unusual rows", title, header, rows[:SHOWN], "The appendix lists more." * (len(rows) > SHOWN)
    )


def without_table(words: Words, diagnostics: Diagnostics) -> Table:
    focus = words.results.answer and words.results.answer.variable

    def rank(pair: tuple[Effect, Effect]) -> tuple[bool, float]:
        before, after = pair
        return before.change.variable != focus, -abs(after.estimate - before.estimate) / (
            before.std_error or 1
        )

    rows: TableRows = tuple(
        (
            words.short_change(old.change),
            *words.cells(old),
            Number(words.measure(new).estimate, words.size(new, unit=False, like=old)),
        )
        for old, new in sorted(diagnostics.without_unusual, key=rank)[:SHOWN]
    )
    title = f"The estimates without the unusual {words.rows}" + ("" if words.logged else words.in_units())
    return Table(
        "without unusual rows", title, ("Comparison", "As reported", "Low", "High", "Without them"), rows
    )
