"""Small steps with a block's text that every format takes alike."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from reportgen.document import ReportTable
from reportgen.wording.sentences import paragraph, say


def closed(text: str, mark: str = ".") -> str:
    """A lead-in, with the mark that parts it from what follows, unless it has its own."""
    return text if not text or text[-1] in ".:?!" else text + mark


def before_stop(text: str) -> tuple[str, str]:
    """A sentence and its full stop, so that a link can go between them."""
    return (text[:-1], ".") if text.endswith(".") else (text, "")


def blanks_apart(key: str, blanks: Iterable[str]) -> list[tuple[str, bool]]:
    """A sentence in pieces, for a format that fills in page numbers. True marks the name of a blank."""
    sentence = say(key, **{name: f"\0{name}\0" for name in blanks})
    return [(piece, i % 2 == 1) for i, piece in enumerate(sentence.split("\0")) if piece]


def on_paper(table: ReportTable) -> ReportTable:
    """Paper is no place for hundreds of rows."""
    most = table.paper_rows
    if len(table.rows) <= most * 1.2:
        return table
    note = say("page.first_rows", shown=most, total=len(table.rows))
    return replace(table, rows=table.rows[:most], caption=paragraph(note, table.caption))
