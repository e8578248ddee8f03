"""Widths for a table's columns. With them it is laid out faster, and cannot leave the page."""

from __future__ import annotations

from typing import NamedTuple

from reportgen.document import Number, ReportTable

PAGE_EMS = 57.0  # the page's width, in a table's own font size
PADDING = 0.9


class Columns(NamedTuple):
    shares: list[float]  # of the width
    shrink: float  # for the font, where the numbers would not fit otherwise


def ems(text: str) -> float:
    """About how wide it is."""
    return sum(
        0.27 if c in " .,:()il'" else 0.8 if c in "mwMW%" else 0.53 if c < "\u2e80" else 1.0 for c in text
    )


def columns_of(table: ReportTable) -> Columns:
    least, wanted = [], []
    numeric = table.numeric
    for i, (name, *cells) in enumerate(zip(table.header, *table.rows, strict=True)):
        padding = PADDING * (2 if i and numeric[i - 1] and not numeric[i] else 1)
        # A number never wraps. Text does, and a very long word is broken.
        numbers = [ems(piece) for cell in cells if isinstance(cell, Number) for piece in cell.text.split(" ")]
        words = [min(ems(word) * 1.05, 9) for cell in (name, *cells) for word in str(cell).split(" ")]
        longest = max((ems(str(cell)) for cell in cells), default=0)
        least.append(max([*numbers, *words, min(longest / 3, 13)]) + padding)
        wanted.append(max(least[-1], min(longest, 45) + padding, min(ems(str(name)) * 1.05, 10) + padding))
    spare, asked = PAGE_EMS - sum(least), sum(wanted) - sum(least)
    if spare < 0:
        widths = least
    elif asked > spare:
        widths = [low + (high - low) * spare / asked for low, high in zip(least, wanted, strict=True)]
    else:
        widths = [width + (spare - asked) / len(wanted) for width in wanted]
    return Columns([width / sum(widths) for width in widths], min(1.0, PAGE_EMS / sum(least)))
