"""The order of the sections."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Document, Notes, Section
from reportgen.results import Results
from reportgen.wording.phrases import Words
from reportgen.wording.sections import (
    appendix_checks,
    appendix_data,
    appendix_model,
    effects,
    first_page,
    glossary,
    groups,
    ladder,
    predictions,
    scale,
    trust,
)

SECTIONS = (
    first_page.section,
    groups.section,
    effects.section,
    ladder.section,
    trust.section,
    scale.section,
    predictions.section,
    appendix_model.section,
    appendix_checks.section,
    appendix_data.section,
    glossary.section,
)


def compose(results: Results) -> Document:
    words = Words(results)
    sections = [found for section in SECTIONS if (found := section(words))]
    for key, markdown in results.style.notes.items():
        # Words meant for a section that has nothing to say go under the last one before the appendix.
        at = next(
            (i for i, s in enumerate(sections) if s.key == ("model" if key == "appendix" else key)), None
        )
        at = max(i for i, s in enumerate(sections) if not s.appendix) if at is None else at
        sections[at] = _with_notes(sections[at], markdown)
    return Document(
        results.title, results.style.author or "", results.style, tuple(sections), glossary.terms(words)
    )


def _with_notes(section: Section, markdown: str) -> Section:
    return replace(section, blocks=(*section.blocks, Notes(markdown)))
