"""The answer and the verdict in each group of `by`, so that this report can be read without theirs."""

from __future__ import annotations

from reportgen.document import Paragraph, Section
from reportgen.wording.first_page.groups import groups_table
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import say


def section(words: Phrases) -> Section | None:
    results = words.results
    if not results.by:
        return None
    by = words.label(results.by)
    answers = [group.results.answer for group in results.groups if group.results and group.results.answer]
    intro = say("groups.section.apart")
    if answers and not answers[0].effect.change.partner:
        contrast = words.contrast(answers[0].effect.change)
        intro = say(
            "groups.section.figures", outcome=words.outcome, contrast=contrast, range=words.range_name
        )
    blocks = (Paragraph(intro, "intro"), groups_table(words, with_answers=True))
    return Section("groups", say("groups.section.name", by=by), say("groups.section.title"), blocks)
