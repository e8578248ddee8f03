"""Page 1 as plain text: for a terminal, a repr or a spreadsheet."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator

from reportgen.document import (
    STATUS_SIGNS,
    Block,
    Bullets,
    Heading,
    HealthStrip,
    Paragraph,
    Standing,
    VerdictBox,
)
from reportgen.errors import printable
from reportgen.results import Results
from reportgen.wording import first_page
from reportgen.wording.unusual_rows import rows_to_check
from reportgen.wording.words import Words


def plain_summary(results: Results, width: int = 100) -> str:
    page = first_page.section(Words.of(results))
    parts = [[results.title], [textwrap.fill(f"{page.title}.", width)]]
    for block in page.blocks:
        lines = [_wrapped(line, width) for line in plain_lines(block)]
        if isinstance(block, Bullets):  # they belong to the heading above
            parts[-1] += lines
        elif lines:
            parts.append(lines)
    if lines := [f"  - {line}" for line in _for_the_analyst(results)]:
        parts.append(["For the analyst, and in no report: the rows to check", *lines])
    return printable("\n\n".join(map("\n".join, parts))).replace("\u00a0", " ")


def _for_the_analyst(results: Results) -> Iterator[str]:
    yield from rows_to_check(Words.of(results))
    for group in results.groups:
        if group.results:
            yield from (f"In {group.label}: {line}" for line in rows_to_check(Words.of(group.results)))


def _wrapped(line: str, width: int) -> str:
    """A marked line stays whole, so that none of it is read without its mark."""
    if line.lstrip()[:1] in STATUS_SIGNS.values():
        return line
    indent = " " * (len(line) - len(line.lstrip(" -")))
    return textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)


def plain_lines(block: Block) -> Iterator[str]:
    if isinstance(block, Paragraph | Heading):
        yield block.text
    elif isinstance(block, Bullets):
        yield from (f"  - {item}" for item in block.items)
    elif isinstance(block, VerdictBox):
        yield f"Verdict: {block.grade}. {block.text}"
        for each in block.remarks:
            yield _marked(each.status, each.title)
            if each.text:
                yield f"{'':13}{each.text}"
    elif isinstance(block, HealthStrip):
        yield block.title
        for cell in block.cells:
            figure = f"{cell.figure}. " if any(map(str.isalnum, cell.figure)) else ""
            yield _marked(
                cell.status, f"{cell.name}: {figure}{cell.finding}" + (f" ({cell.note})" if cell.note else "")
            )


def _marked(status: Standing, text: str) -> str:
    return f"  {STATUS_SIGNS[status]} {status:<8} {text}"
