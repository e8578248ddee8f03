"""A line of plain text under its status."""

from __future__ import annotations

from reportgen.document import STATUS_SIGNS, Standing
from reportgen.wording.sentences import say


def marked(status: Standing, text: str) -> str:
    word = say(f"page.status.{status}").lower()
    return f"  {STATUS_SIGNS[status]} {word:<8} {text}"
