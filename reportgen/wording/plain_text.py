"""A block of a report as lines of plain text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from reportgen.document import (
    Bar,
    Bars,
    Block,
    Bullets,
    Chart,
    Figure,
    Heading,
    Health,
    Paragraph,
    ReportTable,
    Step,
    VerdictBox,
    Waterfall,
)
from reportgen.wording.sentences import say
from reportgen.wording.status import marked

COLUMN_GAP = "   "


def plain_lines(block: Block) -> Iterator[str]:
    if isinstance(block, Paragraph | Heading):
        yield block.text
    elif isinstance(block, Bullets):
        yield from (f"  - {item}" for item in block.items)
    elif isinstance(block, Figure):
        yield from filter(None, [block.title, block.subtitle])
        for chart in block.charts:
            yield from _chart_lines(chart)
    elif isinstance(block, ReportTable):
        yield block.title
        yield from _aligned([block.header, *block.rows])
        yield from filter(None, [block.caption])
    elif isinstance(block, VerdictBox):
        yield say("verdict.in_one_line", grade=block.grade, text=block.text)
        if block.advice:
            yield say("verdict.advice.in_one_line", lead_in=block.advice[0], advice=block.advice[1])
        for each in block.remarks:
            yield marked(each.status, each.title)
            if each.text:
                yield f"{'':13}{each.text}"
    elif isinstance(block, Health):
        for panel in block.panels:
            line = say("health.line", name=panel.name, harm=panel.harm, text=panel.text)
            if panel.harm == say("health.harm.nothing"):  # which its mark says
                line = say("health.fine_line", name=panel.name, text=panel.text)
            yield marked(panel.status, line)


def _chart_lines(chart: Chart) -> Iterator[str]:
    """What a chart says in words and figures. Points and lines have no form as text."""
    rows: list[Sequence[object]] = []
    if isinstance(chart, Waterfall):
        steps: list[Bar | Step] = [chart.first, *chart.steps, chart.last]
        rows = [(each.label, each.text) for each in steps]
    elif isinstance(chart, Bars):
        rows = [("", *chart.columns)] if any(chart.columns) else []
        for bar in chart.bars:
            rows += [(bar.heading, "", "")] if bar.heading else []
            rows.append((bar.label, bar.text, bar.aside))
    return _aligned(rows)


def _aligned(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield (
            "  "
            + COLUMN_GAP.join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )


def word_count(texts: Iterable[str]) -> int:
    return len(re.findall(r"\S*\w\S*", " ".join(texts)))
