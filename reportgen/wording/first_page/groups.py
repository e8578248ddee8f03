"""Page 1 under `by`: the answer in each group, and whether the groups differ."""

from __future__ import annotations

from reportgen.document import Bars, Cell, Figure, GroupLink, ReportTable
from reportgen.results import Effect, Group
from reportgen.wording.axes import effect_axis
from reportgen.wording.cells import whole
from reportgen.wording.first_page.effect_charts import effect_bar
from reportgen.wording.first_page.page import Page, like_for_like
from reportgen.wording.first_page.plain_figures import MOST_BARS, MOST_ROWS
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import capital, paragraph, say


def across_groups(words: Phrases, page: Page) -> Page:
    results, by = words.results, str(words.results.by)
    failed = [words.name(by, group.label) for group in results.groups if not group.results]
    missing = say("groups.not_fitted", names=listed(failed, 3)) if failed else None
    answers = [(g, g.results.answer.effect) for g in results.groups if g.results and g.results.answer]
    if len(answers) < 2:
        return page._replace(lead=paragraph(page.lead, missing))
    ordered = sorted(answers, key=lambda pair: words.measure(pair[1]).estimate)
    (lowest, low), (highest, high) = ordered[0], ordered[-1]
    change, label = low.change, words.label(by)
    way = "differ" if results.groups_differ else "alike"
    ends = {"here": words.where(by, lowest.label), "there": words.where(by, highest.label)}
    lead = paragraph(
        say(
            f"groups.ends.{'gap' if change.is_one_result else 'figure'}",
            contrast=words.contrast(change),
            low=words.difference(low),
            high=words.difference(high),
            **ends,
        ),
        say(f"groups.{way}.meaning"),
        _all_together(words, low),
        missing,
    )
    topic = say("first_page.topic.and", outcome=words.outcome, focus=words.label(change.variable))
    if change.is_one_result:
        topic = page.topic
    shown = answers if len(answers) <= MOST_BARS else ordered[: MOST_BARS // 2] + ordered[-MOST_BARS // 2 :]
    title = say(f"groups.{way}.chart", **ends)
    headline = say(f"groups.{way}.headline", by=label)
    table = groups_table(words) if len(results.groups) <= MOST_ROWS else None
    return Page(topic, headline, lead, _figure(words, title, shown, len(shown) < len(answers)), table)


def _all_together(words: Phrases, compared: Effect) -> str | None:
    """The groups may have had to compare other levels than the whole did."""
    answer = words.results.answer
    whole = (
        next((each for each in answer.effects if each.change == compared.change), None) if answer else None
    )
    return say("groups.together", between=words.between(whole)) if whole else None


def _figure(words: Phrases, title: str, shown: list[tuple[Group, Effect]], some: bool) -> Figure:
    by, (first, effect) = str(words.results.by), shown[0]
    assert first.results
    bars = [
        effect_bar(words, words.name(by, group.label), each, bool(each.direction)) for group, each in shown
    ]
    subtitle = paragraph(
        None if effect.change.partner else say("groups.measure", comparison=words.comparison(effect.change)),
        say("effect.chart.ranges", range=words.range_name),
        like_for_like(words, getattr(first.results.details, "held_constant", ())),
        say("effect.chart.some_levels") if some else None,
    )
    return Figure(title, (Bars(effect_axis(words), tuple(bars)),), subtitle=subtitle)


def groups_table(words: Phrases, *, with_answers: bool = False) -> ReportTable:
    by = str(words.results.by)
    rows: list[tuple[Cell, ...]] = []
    for group in words.results.groups:
        name, found = capital(words.level(by, group.label)), group.results
        figures = words.cells(found.answer.effect if found and found.answer else None) if with_answers else ()
        if found:
            grade = say(f"groups.grade.{found.verdict.grade}")
            rows.append((GroupLink(name, group.folder), whole(found.n), *figures, grade))
        else:
            rows.append((name, whole(group.rows), *figures, group.reason or ""))
    ends = (
        [say("groups.table.estimate"), say("groups.table.low"), say("groups.table.high")]
        if with_answers
        else []
    )
    header = (capital(words.label(by)), capital(words.rows), *ends, say("groups.table.verdict"))
    if with_answers:
        return ReportTable("groups", say("groups.table.answers"), header, tuple(rows), paper_rows=200)
    return ReportTable("verdicts", say("groups.table.verdicts"), header, tuple(rows))
