"""Page 1 under `--against`: what has changed since the earlier build, with both periods named."""

from __future__ import annotations

import math
from dataclasses import replace

from reportgen.document import Bars, Cell, Figure, ReportTable
from reportgen.results import Movement, Period, SinceLast
from reportgen.wording import numbers as show
from reportgen.wording.axes import effect_axis
from reportgen.wording.cells import whole
from reportgen.wording.first_page.effect_charts import effect_bar
from reportgen.wording.first_page.page import Page, outcome_alone, topic
from reportgen.wording.first_page.plain_figures import mean_heading, plain_title
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say
from reportgen.wording.verdict import grade_name

MOST_SHOWN = 3  # variables in the chart


def since_last(words: Phrases, page: Page, since: SinceLast) -> Page:
    names = period_names(words, since)
    movements = [since.answer] if since.answer else list(since.effects)
    changed = [each for each in movements if each.changed]
    heading = topic(words, since.answer.after.change) if since.answer else outcome_alone(words)
    lead = paragraph(
        _then_and_now(words, (changed or movements)[0], names) if movements else None,
        say(f"since.samples.{since.samples}") if movements else None,
        None if since.same_model else say("since.other_model"),
        _own_move(words, since),
    )
    shown = (changed or movements)[:MOST_SHOWN]
    figure = _figure(words, shown, names, bool(changed)) if shown else page.figure
    return Page(heading, _headline(words, since, movements, names), lead, figure, _table(words, since, names))


def period_names(words: Phrases, since: SinceLast) -> dict[str, str]:
    then, now = (_name(words, period) for period in (since.then, since.now))
    if not then or not now or then == now:
        return {"then": say("since.last_report"), "now": say("since.this_report")}
    return {"then": then, "now": now}


def _name(words: Phrases, period: Period | None) -> str | None:
    """The spec's own `report.date`, or else the span of its time column."""
    if period is None or period.name or not math.isfinite(period.first):
        return period.name if period else None
    time = words.results.variables[str(words.results.data.time)]
    first, last = (show.date(at) if time.kind == "date" else f"{at:g}" for at in (period.first, period.last))
    span = first if first == last else say("phrases.range.span", low=first, high=last)
    return span if time.kind == "date" else say("since.span_of", time=time.label, span=span)


def _headline(words: Phrases, since: SinceLast, movements: list[Movement], names: dict[str, str]) -> str:
    changed = [each.after.change.variable for each in movements if each.changed]
    if not movements:
        return say("since.headline.nothing_shared", **names)
    if not changed:
        return say("since.headline.unchanged", **names)
    if since.answer:
        return say("since.headline.changed", **names)
    return say("since.headline.links_changed", names=words.labels(changed, MOST_SHOWN), **names)


def _then_and_now(words: Phrases, movement: Movement, names: dict[str, str]) -> str:
    change = movement.after.change
    figures = {"before": words.difference(movement.before), "after": words.difference(movement.after)}
    if change.is_one_result:
        return say("since.result", **figures, **names)
    return say("since.figure", contrast=words.contrast(change), **figures, **names)


def _own_move(words: Phrases, since: SinceLast) -> str | None:
    if not (since.then and since.now and math.isfinite(since.then.mean)):
        return None
    before, after = words.figure(since.then.mean).text, words.figure(since.now.mean).text
    said = "stayed" if before == after else "rose" if since.now.mean > since.then.mean else "fell"
    return say(f"since.outcome.{said}", outcome=words.first_page_quantity, before=before, after=after)


def _figure(words: Phrases, movements: list[Movement], names: dict[str, str], changed: bool) -> Figure:
    bars = []
    for each in movements:
        heading = "" if each.after.change.partner else words.comparison(each.after.change)
        bars.append(replace(effect_bar(words, names["then"], each.before, False), heading=heading))
        bars.append(effect_bar(words, names["now"], each.after))
    title = say("since.chart.changed" if changed else "since.chart.unchanged")
    subtitle = say("effect.chart.ranges")
    return Figure(title, (Bars(effect_axis(words), tuple(bars)),), subtitle=subtitle)


def _table(words: Phrases, since: SinceLast, names: dict[str, str]) -> ReportTable | None:
    if not (since.then and since.now):
        return None
    results = words.results
    rows: list[tuple[Cell, ...]] = []
    for name, count, period, grade in (
        (names["then"], since.rows, since.then, since.grade),
        (names["now"], results.n, since.now, results.verdict.grade),
    ):
        verdict = say("groups.grade.passed") if grade == "solid" else grade_name(grade)  # clear or not
        rows.append((capital(name), whole(count), words.figure(period.mean), verdict))
    header = (
        say("since.table.period"),
        capital(words.rows),
        mean_heading(words),
        say("groups.table.verdict"),
    )
    return ReportTable("periods", plain_title(words), header, tuple(rows))
