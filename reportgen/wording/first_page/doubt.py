"""Page 1 under an open or unsafe verdict. Its headline gives no figure, which would be remembered."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Figure, ReportTable
from reportgen.results import Check, Effect
from reportgen.wording.evidence_charts import evidence_figure
from reportgen.wording.first_page.page import Page
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import in_full, reasons_of


def in_doubt(words: Phrases, page: Page) -> Page:
    grade, reasons = words.results.verdict.grade, reasons_of(words)
    if grade == "open":
        return _open(words, reasons[0])
    chief = reasons[0] if reasons else None
    cause = chief and _chart_of_cause(words, chief)
    subject = "answer" if words.results.answer else words.results.details.question
    return Page(
        _topic(words),
        say(f"doubt.unsafe.headline.{subject}"),
        paragraph(_as_fitted(words, chief), in_full(chief) if chief else None),
        cause or _own_chart(page),
        page.table,
    )


def _chart_of_cause(words: Phrases, check: Check) -> Figure | None:
    """The verdict links to its copy beside the full reason."""
    figure = evidence_figure(words, check)
    return figure and replace(figure, anchor="")


def _own_chart(page: Page) -> Figure | None:
    """Its title would assert the very finding that is in doubt."""
    return page.figure and replace(page.figure, title=say("doubt.unsafe.chart"))


def _topic(words: Phrases, effect: Effect | None = None) -> str:
    answer = words.results.answer
    effect = effect or (answer.effect if answer else None)
    if effect is None or effect.change.is_one_result:
        return say("first_page.topic.alone", outcome=words.outcome)
    return say("first_page.topic.by", outcome=words.outcome, focus=words.label(effect.change.variable))


def _as_fitted(words: Phrases, chief: Check | None) -> str:
    """Of several figures, the one that the chief reason goes on to quote."""
    answer = words.results.answer
    if answer is None:
        return say("doubt.unsafe.findings")
    doubted = chief and chief.cured and chief.cured.effect.change
    effect = next((each for each in answer.effects if each.change == doubted), answer.effect)
    if effect.change.partner:
        return say("doubt.unsafe.gap", size=words.size(effect))
    figure = {"difference": words.difference(effect), "contrast": words.contrast(effect.change)}
    return say("doubt.unsafe.figure", outcome=words.the_outcome, **figure)


def _open(words: Phrases, check: Check) -> Page:
    assert check.cured and check.cured.before
    before, after = check.cured.before, check.cured.effect
    names = {"rows": words.rows, "variable": words.column(check.variable)}
    if after.change.partner:
        lead = say("doubt.open.gap", before=words.size(before), after=words.size(after), **names)
    else:
        figures = {
            "before": words.difference(before),
            "after": words.difference(after),
            "outcome": words.the_outcome,
        }
        lead = say("doubt.open.figure", contrast=words.contrast(after.change), **figures, **names)
    sampled = say("refits.on_sample", count=words.results.data.sampled, rows=words.rows)
    return Page(
        _topic(words, after),
        say(f"doubt.open.headline.{check.kind}", **names),
        paragraph(lead, say("doubt.open.unsettled"), sampled if words.sampled else None),
        _chart_of_cause(words, check),
        _two_answers(words, before, after, names["variable"]),
    )


def _two_answers(words: Phrases, before: Effect, after: Effect, variable: str) -> ReportTable:
    rows = []
    for name, effect in (
        (say("doubt.open.table.before", variable=variable), before),
        (say("doubt.open.table.after", variable=variable), after),
    ):
        rows.append((name, words.cell(effect)._replace(text=words.size(effect)), words.span(effect)))
    what = "" if after.change.partner else words.comparison(after.change)
    header = (what, say("doubt.open.table.difference"), words.range_name)
    return ReportTable("two answers", say("doubt.open.table.title"), header, tuple(rows))
