"""For the analyst: how a roll-out's answer was reached, and the figure for each period around a change."""

from __future__ import annotations

from reportgen.document import Block, Cell, Paragraph, ReportTable
from reportgen.results import Answer, RolloutDetails
from reportgen.wording import numbers as show
from reportgen.wording.cells import chance, figure, headings, whole
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say


def blocks(words: Phrases) -> list[Block]:
    """They open the appendix, since a roll-out's answer is no coefficient of the model that follows."""
    answer, details = words.results.answer, words.results.details
    if answer is None:
        return []
    if isinstance(details, RolloutDetails):
        return [
            Paragraph(_method(words, answer, details), "intro"),
            _table(words, answer, printed=True),
            Paragraph(say("rollout.appendix.model", count=words.results.model.n, rows=words.rows), "intro"),
        ]
    return [_table(words, answer, printed=False)] if answer.periods else []


def _method(words: Phrases, answer: Answer, details: RolloutDetails) -> str:
    earlier = words.check("earlier_periods")
    p_value = earlier.figures.get("p_value") if earlier else None
    return paragraph(
        say("rollout.appendix.method", rows=words.rows),
        say(f"rollout.appendix.{'mean' if words.results.model.least_squares else 'ratio'}"),
        say(
            "rollout.appendix.errors",
            error=show.figure(answer.std_error),
            cluster=words.label(details.cluster),
            df=show.number(details.df, 2),
        ),
        None if p_value is None else say("rollout.appendix.test", p=chance(p_value).text),
    )


def _table(words: Phrases, answer: Answer, printed: bool) -> ReportTable:
    ends = map(figure, (answer.estimate, answer.ci_low, answer.ci_high))
    rows: list[tuple[Cell, ...]] = [(say("rollout.appendix.average"), *ends)]
    for period in answer.periods:
        rows.append((whole(period.offset), *map(figure, (period.estimate, period.ci_low, period.ci_high))))
    header = (say("rollout.appendix.offset"), *headings("estimate", "low", "high"))
    title = say("rollout.appendix.title", outcome=words.results.model.outcome)
    caption = paragraph(
        say("appendix.coefficients.range", range=words.range_name), say("rollout.appendix.earlier")
    )
    return ReportTable("around the change", title, header, tuple(rows), caption, 0, printed, paper_rows=30)
