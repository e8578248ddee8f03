"""With several outcomes: the reasons for each one's verdict, and each one's coefficients."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Block, Cell, Remark, Remarks, ReportTable, Section
from reportgen.wording.cells import chance, figure, headings, whole
from reportgen.wording.first_page.outcomes import answer_of, each_outcome, shown_grade
from reportgen.wording.first_page.rows import rows_sentence
from reportgen.wording.phrases import Phrases
from reportgen.wording.sections import appendix_model
from reportgen.wording.sentences import capital, paragraph, say
from reportgen.wording.verdict import reasons_of, standing

# The sections that are about the formula's own outcome alone.
OWN = (
    "health",
    "trust",
    "trial",
    "effects",
    "ladder",
    "predictions",
    "shortlist",
    "model",
    "odds",
    "diagnostics",
)
MOST_REASONS = 2  # for one outcome


def naming_its_outcome(words: Phrases, found: Section) -> Section:
    if not words.results.outcomes or found.key not in OWN:
        return found
    return replace(found, title=say("outcomes.own_title", title=found.title, outcome=words.measured_label))


def section(words: Phrases) -> Section | None:
    if not words.results.outcomes:
        return None
    remarks = []
    for each in each_outcome(words):
        verdict, reasons = each.results.verdict, reasons_of(each)
        texts = [reason.text for reason in verdict.reasons[:MOST_REASONS]] or [verdict.text]
        if rest := len(verdict.reasons[MOST_REASONS:]):
            texts.append(say("verdict.more", count=rest))
        title = say("outcomes.section.verdict", outcome=each.measured_label, grade=shown_grade(each))
        status = standing(reasons[0]) if reasons else "fine"
        remarks.append(Remark(status, title, paragraph(*texts, rows_sentence(each))))
    blocks = (Remarks(tuple(remarks)),)
    return Section("outcomes", say("outcomes.section.name"), say("outcomes.section.title"), blocks)


def appendix(words: Phrases) -> Section | None:
    if not words.results.outcomes:
        return None
    every = each_outcome(words)
    blocks: list[Block] = [_tests(every), _coefficients(every[1:])]
    for outcome, each in zip(words.results.outcomes, every[1:], strict=True):
        for block in appendix_model.section(each).blocks:
            if isinstance(block, ReportTable):
                title = say("outcomes.own_title", title=block.title, outcome=each.measured_label)
                blocks.append(replace(block, name=f"{block.name} {outcome.name}", title=title, printed=False))
    name = say("outcomes.appendix.name")
    return Section("other_models", name, name, tuple(blocks), appendix=True)


def _tests(every: list[Phrases]) -> ReportTable:
    rows: list[tuple[Cell, ...]] = []
    for each in every:
        model, p_holm = each.results.model, chance(answer_of(each).p_holm)
        family = say(f"outcomes.family.{model.family}")
        rows.append((model.outcome, family, each.results.errors_method, whole(each.results.n), p_holm))
    header = tuple(
        say(f"outcomes.appendix.{key}") for key in ("outcome", "family", "errors", "rows", "p_holm")
    )
    title, joint = say("outcomes.appendix.tests"), len(answer_of(every[0]).effects) > 1
    caption = paragraph(say("outcomes.appendix.holm"), say("outcomes.appendix.joint") if joint else None)
    return ReportTable("outcome tests", title, header, tuple(rows), caption)


def _coefficients(others: list[Phrases]) -> ReportTable:
    rows: list[tuple[Cell, ...]] = []
    for each in others:
        model = each.results.model
        for one in sorted(model.coefficients, key=lambda coefficient: coefficient.place):
            figures = (figure(one.estimate), figure(one.std_error), chance(one.p_value))
            rows.append(
                (model.outcome, capital(one.label), *figures, figure(one.ci_low), figure(one.ci_high))
            )
    header = (say("outcomes.appendix.outcome"), *headings("term", "estimate", "error", "p", "low", "high"))
    title = say("outcomes.appendix.coefficients")
    caption = (
        "" if all(each.results.model.least_squares for each in others) else say("outcomes.appendix.scale")
    )
    return ReportTable("outcome coefficients", title, header, tuple(rows), caption, paper_rows=90)
