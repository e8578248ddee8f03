"""Page 1 for a roll-out."""

from __future__ import annotations

from reportgen.document import Cell, Figure, ReportTable
from reportgen.results import Answer, RolloutDetails
from reportgen.wording.cells import whole
from reportgen.wording.charts.periods import periods_plot
from reportgen.wording.first_page.effect import too_small
from reportgen.wording.first_page.effect_charts import HEIGHT, WAYS
from reportgen.wording.first_page.page import Page, basis, like_for_like
from reportgen.wording.first_page.plain_figures import mean_heading
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say


def page(words: Phrases, answer: Answer, details: RolloutDetails) -> Page:
    effect = answer.effect
    said = "clear" if answer.conclusion in ("higher", "lower") else answer.conclusion
    lead = paragraph(
        say(f"rollout.range.{basis(details.held_constant)}", between=words.between(effect)),
        too_small(words, answer) if said == "negligible" else None,
        say("rollout.cause"),
        say("rollout.left_out", count=details.periods_left_out) if details.periods_left_out else None,
    )
    return Page(
        say("rollout.topic", outcome=words.outcome),
        say(f"rollout.headline.{said}", difference=words.difference(effect)),
        lead,
        _figure(words, answer, details),
        _table(words, answer, details),
    )


def _figure(words: Phrases, answer: Answer, details: RolloutDetails) -> Figure | None:
    if not any(period.offset >= 0 for period in answer.periods):
        return None
    subtitle = paragraph(
        say("rollout.chart.meaning", range=words.range_name), like_for_like(words, details.held_constant)
    )
    title = say(f"rollout.chart.{WAYS[answer.effect.direction]}")
    return Figure(title, (periods_plot(words, answer.periods, HEIGHT),), subtitle=subtitle)


def _table(words: Phrases, answer: Answer, details: RolloutDetails) -> ReportTable | None:
    if not details.stages:
        return None
    rows: list[tuple[Cell, ...]] = []
    for stage in details.stages:
        counts = whole(stage.subjects), whole(stage.rows)
        rows.append((say(f"rollout.stage.{stage.name}"), *counts, words.figure(stage.mean)))
    rows.append((say("rollout.stage.otherwise"), "", "", words.figure(answer.effect.base)))
    subjects = say("rollout.table.subjects", subject=words.label(details.subject))
    header = (say("gap.group"), subjects, capital(words.rows), mean_heading(words))
    return ReportTable("plain figures", say("first_page.plain.title"), header, tuple(rows))
