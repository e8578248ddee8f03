"""All that follows page 1 in a brief report: the main tables, cut to fit two pages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from reportgen.document import Block, Paragraph, ReportTable, Section
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say

WANTED = (
    "shortlist",
    "since",
    "groups",
    "arms",
    "around the change",
    "outcome tests",
    "scenarios",
    "effects",
    "coefficients",
)
LINES = 62  # of a table, on two pages, with room for those that wrap
AROUND = 6  # lines that a table's title, header and caption take


def section(words: Phrases, tables: Sequence[ReportTable]) -> Section:
    chosen = [table for name in WANTED for table in tables if table.name == name]
    blocks: list[Block] = []
    left = LINES
    for i, table in enumerate(chosen):
        rows = max(left // (len(chosen) - i) - AROUND, 2)
        blocks.append(replace(table, printed=True, paper_rows=rows))
        left -= min(len(table.rows), rows) + AROUND
    formula = say("appendix.brief.formula", formula=words.results.model.formula[:300])
    if words.results.data.treated:
        formula = paragraph(say("rollout.appendix.method", rows=words.rows), formula)
    errors = say("appendix.model.errors", method=words.results.errors_method)
    blocks.append(Paragraph(paragraph(formula, errors), "note"))
    return Section("effects", say("appendix.brief.name"), say("appendix.brief.title"), tuple(blocks))
