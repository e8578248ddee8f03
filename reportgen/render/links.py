"""Where each `see` leads. A target that the document lacks, as a brief report may, gives no link."""

from __future__ import annotations

from typing import NamedTuple

from reportgen.document import Document, Figure, Health
from reportgen.wording.sentences import say


class Link(NamedTuple):
    target: str
    text: str  # for a format with no page numbers


def target_of(anchor: str) -> str:
    """Apart from the sections' keys, which an anchor may repeat."""
    return f"chart-{anchor}"


def links_in(document: Document) -> dict[str, Link]:
    links = {}
    for section in document.sections:
        links[section.key] = Link(section.key, say("page.link.section", name=section.name))
    for section in document.sections:
        for block in section.blocks:
            if isinstance(block, Figure) and block.anchor:
                links[block.anchor] = Link(target_of(block.anchor), say("page.link.chart"))
            elif isinstance(block, Health):
                for panel in block.panels:
                    text = say("page.link.chart") if panel.chart else links[section.key].text
                    links[panel.anchor] = Link(target_of(panel.anchor), text)
    links.pop("", None)
    return links
