"""The order of the sections."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Block, Document, Notes, ReportTable, Section
from reportgen.results import Results
from reportgen.results.sendable import sendable
from reportgen.wording import first_page, health
from reportgen.wording.phrases import Phrases
from reportgen.wording.sections import (
    analyst,
    appendix_checks,
    appendix_data,
    appendix_model,
    brief,
    effects,
    glossary,
    groups,
    ladder,
    outcomes,
    predictions,
    shortlist,
    since,
    trial,
    trust,
    yes_no,
)

SECTIONS = (
    first_page.section,
    health.section,
    since.section,
    groups.section,
    outcomes.section,
    trust.section,
    shortlist.section,
    trial.section,
    effects.section,
    ladder.section,
    predictions.section,
    appendix_model.section,
    yes_no.section,
    trust.appendix,
    appendix_checks.section,
    outcomes.appendix,
    appendix_data.section,
    analyst.section,
)


def compose(results: Results) -> Document:
    results = sendable(results)
    words = Phrases(results)
    sections = [found for section in SECTIONS if (found := section(words))]
    sections = [outcomes.naming_its_outcome(words, section) for section in sections]
    tables = tuple(
        block for section in sections for block in section.blocks if isinstance(block, ReportTable)
    )
    if results.style.length == "brief":
        sections = [sections[0], brief.section(words, tables)]
    meanings = glossary.terms(words, sections)
    if meanings:
        _add(glossary.table(meanings), "data", sections)
    for key, markdown in results.style.notes.items():
        _add(Notes(markdown), key, sections)
    return Document(
        results.title,
        " · ".join(filter(None, [results.style.author, results.style.date])),
        results.style,
        tuple(sections),
        meanings,
        tables,
    )


def _add(block: Block, key: str, sections: list[Section]) -> None:
    at = _place_for(key, sections)
    sections[at] = replace(sections[at], blocks=(*sections[at].blocks, block))


def _place_for(key: str, sections: list[Section]) -> int:
    """Notes on a section that has nothing to say go under the last one before the appendix."""
    keys = [section.key for section in sections]
    key = {"appendix": "model", "scale": "health"}.get(key, key)
    return (
        keys.index(key)
        if key in keys
        else max(i for i, section in enumerate(sections) if section.printed and not section.appendix)
    )
