"""Page 1 as plain text: for a terminal, a repr or a spreadsheet."""

from __future__ import annotations

import textwrap

from reportgen.document import STATUS_SIGNS, Health
from reportgen.errors import printable
from reportgen.results import Results
from reportgen.wording import first_page, health
from reportgen.wording.phrases import Phrases
from reportgen.wording.plain_text import COLUMN_GAP, plain_lines
from reportgen.wording.sections import analyst
from reportgen.wording.sentences import say


def first_page_text(results: Results, width: int = 100) -> str:
    page = first_page.section(Phrases(results))
    parts = [results.title, textwrap.fill(page.title, width)]
    for block in page.blocks:
        parts.append("\n".join(_wrapped(line, width) for line in plain_lines(block)))
    return "\n\n".join(filter(None, parts)).replace("\u00a0", " ")


def plain_summary(results: Results, width: int = 100) -> str:
    parts = [[first_page_text(results, width)], _health_lines(results)]
    parts.append(analyst.printed_lines(Phrases(results)))
    return printable("\n\n".join("\n".join(part) for part in parts if part)).replace("\u00a0", " ")


def _health_lines(results: Results) -> list[str]:
    panels = Health(health.panels(Phrases(results)))
    title = say("health.title")
    if results.outcomes:
        title = say("outcomes.own_title", title=title, outcome=results.outcome.label)
    return [title, *plain_lines(panels)]


def _wrapped(line: str, width: int) -> str:
    """A marked line stays whole, so that none of it is read without its mark. So does a table's row."""
    if line.lstrip()[:1] in STATUS_SIGNS.values() or COLUMN_GAP in line.strip():
        return line
    indent = " " * (len(line) - len(line.lstrip(" -")))
    return textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)
