"""The answer and the verdict in each group of `by`, so that this report can be read without theirs."""

from __future__ import annotations

from reportgen.document import Cell, Paragraph, ReportTable, Section
from reportgen.wording.first_page.groups import group_cells, group_grade
from reportgen.wording.numbers import gap_unit, is_on_every_figure
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, say
from reportgen.wording.verdict import as_sentence, reasons_of


def section(words: Phrases) -> Section | None:
    results = words.results
    if not results.by:
        return None
    by = words.label(results.by)
    answers = [group.results.answer for group in results.groups if group.results and group.results.answer]
    intro = say("groups.section.apart")
    if answers and not answers[0].effect.change.partner:
        difference = words.difference_in(answers[0].effect.change)
        intro = say("groups.section.figures", difference=difference, range=words.range_name)
    blocks = (Paragraph(intro, "intro"), _table(words))
    return Section("groups", say("groups.section.name", by=by), say("groups.section.title"), blocks)


def _table(words: Phrases) -> ReportTable:
    rows: list[tuple[Cell, ...]] = []
    for group in words.results.groups:
        found, grade = group.results, group_grade(group)
        if found and (reasons := reasons_of(Phrases(found))):
            grade = say("groups.grade.because", grade=grade, reason=as_sentence(reasons[0]))
        figures = words.cells(found.answer.effect if found and found.answer else None)
        rows.append((*group_cells(words, group), *figures, grade))
    columns = (say(f"groups.table.{key}") for key in ("estimate", "low", "high", "verdict"))
    header = (capital(words.label(words.results.by)), capital(words.rows), *columns)
    unit = gap_unit(words.measured) if words.results.answer and not words.in_percent else None
    caption = say("phrases.axis.unit", unit=unit) if unit and not is_on_every_figure(unit) else ""
    return ReportTable("groups", say("groups.table.answers"), header, tuple(rows), caption, paper_rows=200)
