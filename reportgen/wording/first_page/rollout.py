"""Page 1 for a roll-out."""

from __future__ import annotations

from statistics import median

from reportgen.document import Cell, Figure, ReportTable
from reportgen.results import Answer, PeriodEffect, RolloutDetails
from reportgen.wording.cells import whole
from reportgen.wording.charts.periods import periods_plot
from reportgen.wording.conditions import in_words
from reportgen.wording.first_page.effect import against_matters
from reportgen.wording.first_page.effect_charts import HEIGHT, WAYS
from reportgen.wording.first_page.page import Page, estimate_sentence, like_for_like, range_sentence
from reportgen.wording.first_page.plain_figures import mean_heading, plain_title
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

VAGUE = 20  # times the width of the usual period's range
THIN = 0.25  # of the rows in the fullest period


def page(words: Phrases, answer: Answer, details: RolloutDetails) -> Page:
    effect, change = answer.effect, words.label(answer.variable)
    said = "clear" if answer.conclusion in ("higher", "lower") else answer.conclusion
    lead = paragraph(
        range_sentence(words, effect)
        if said == "clear"
        else estimate_sentence(words, effect, words.contrast(effect.change)),
        against_matters(words, answer),
        say("rollout.varies") if periods_differ(answer) else None,
        like_for_like(words, details.held_constant),
        say("rollout.cause", subject=words.column(details.subject), change=change),
    )
    return Page(
        say("rollout.topic", outcome=words.outcome, change=change),
        say(f"rollout.headline.{said}", difference=words.difference(effect)),
        lead,
        _figure(words, answer),
        _table(words, answer, details),
        notes=(_meaning(words, answer, details),),
    )


def periods_differ(answer: Answer) -> bool:
    """Whether two periods under the change have ranges that do not meet."""
    later = [period for period in _well_measured(answer) if period.offset >= 0]
    return any(one.ci_low > other.ci_high for one in later for other in later)


def _meaning(words: Phrases, answer: Answer, details: RolloutDetails) -> str:
    """What 'the change' is, where the spec gives it no name."""
    clauses = details.after.clauses
    if words.label(answer.variable) != say("rollout.the_change") or not clauses:
        return ""
    if any(clause.other for clause in clauses):  # one column against another reads as algebra
        return ""
    return say("rollout.meaning", condition=in_words(words, details.after))


def _figure(words: Phrases, answer: Answer) -> Figure | None:
    if not any(period.offset >= 0 for period in answer.periods):
        return None
    title = say(f"rollout.chart.{WAYS[answer.effect.direction]}", change=words.label(answer.variable))
    shown, earlier = _well_measured(answer), words.check("earlier_periods")
    before = "before"
    if earlier and earlier.kind == "alike":
        before = "strays" if any(each.offset < 0 and each.size.direction for each in shown) else "passed"
    subtitle = paragraph(
        say("rollout.chart.meaning"),
        say(f"rollout.chart.{before}"),
        say("rollout.chart.thin") if len(shown) < len(answer.periods) else None,
    )
    return Figure(title, (periods_plot(words, shown, HEIGHT),), subtitle=subtitle)


def _well_measured(answer: Answer) -> list[PeriodEffect]:
    """The far periods hold only the first or last few to change, and their noise would swamp the chart."""
    most = max((period.rows for period in answer.periods), default=0)
    full = [period for period in answer.periods if period.rows >= THIN * most]
    # So would a ratio to next to no events.
    usual = median(period.size.high - period.size.low for period in full) if full else 0
    return [period for period in full if not period.size.high - period.size.low > VAGUE * usual]


def _table(words: Phrases, answer: Answer, details: RolloutDetails) -> ReportTable | None:
    if not details.stages:
        return None
    rows: list[tuple[Cell, ...]] = []
    for stage in details.stages:
        rows.append((say(f"rollout.stage.{stage.name}"), whole(stage.rows), words.figure(stage.mean)))
    rows.append((say("rollout.stage.otherwise"), "", words.figure(answer.effect.base)))
    header = (say("gap.group"), capital(words.rows), mean_heading(words))
    return ReportTable(
        "plain figures", plain_title(words), header, tuple(rows), say("rollout.periods_differ")
    )
