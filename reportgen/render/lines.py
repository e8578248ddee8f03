"""A block's words as plain lines, for the formats that have no flowing page: slides and the workbook."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from reportgen import document as blocks
from reportgen.render import markdown
from reportgen.render.text import closed
from reportgen.wording.sentences import paragraph


class Line(NamedTuple):
    lead: str  # in bold
    text: str = ""
    status: str = ""  # colours the lead
    bullet: bool = False

    def __str__(self) -> str:
        return paragraph(self.lead, self.text)


def lines_of(block: blocks.Block) -> Iterator[Line]:
    """None for a figure or a table."""
    if isinstance(block, blocks.Paragraph) and block.printed:
        yield Line("", block.text)
    elif isinstance(block, blocks.Heading):
        yield Line(block.text)
    elif isinstance(block, blocks.Code):
        yield from (Line("", line) for line in block.text.splitlines())
    elif isinstance(block, blocks.Bullets):
        yield from (Line("", item, bullet=True) for item in block.items)
    elif isinstance(block, blocks.Remarks):
        yield from map(_remark, block.remarks)
    elif isinstance(block, blocks.VerdictBox):
        yield Line(closed(block.grade), block.text, block.status)
        yield from map(_remark, block.remarks)
        if block.advice:
            yield Line(closed(block.advice[0], ":"), block.advice[1])
    elif isinstance(block, blocks.Health):
        for panel in block.panels:
            yield _marked(panel.status, closed(panel_title(panel)), panel.text)
    elif isinstance(block, blocks.Notes):
        for kind, runs in markdown.paragraphs(block.markdown):
            text = "".join(run[0] for run in runs)
            yield Line(text) if kind == "heading" else Line("", text, bullet=kind in ("bullet", "ordered"))


def panel_title(panel: blocks.HealthPanel) -> str:
    return f"{closed(panel.name, ':')} {panel.harm}" if panel.harm else panel.name


def _remark(remark: blocks.Remark) -> Line:
    return _marked(remark.status, closed(remark.title), remark.text)


def _marked(status: str, lead: str, text: str) -> Line:
    return Line(f"{blocks.STATUS_SIGNS[status]} {lead}", text, status)
