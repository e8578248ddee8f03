"""Page 1 under `by`: the answer in each group, and whether the groups differ."""

from __future__ import annotations

from typing import Any

from reportgen.document import Bars, Cell, Figure, GroupLink, ReportTable, VerdictBox
from reportgen.results import Effect, Grade, Group, Results
from reportgen.wording.axes import effect_axis
from reportgen.wording.cells import whole
from reportgen.wording.first_page.effect_charts import effect_bar
from reportgen.wording.first_page.page import Page, like_for_like
from reportgen.wording.first_page.plain_figures import MOST_BARS, MOST_ROWS
from reportgen.wording.first_page.verdict import to_do
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import capital, paragraph, say
from reportgen.wording.verdict import as_sentence, reasons_of

STATUSES: dict[Grade, Any] = {
    "unsafe": "problem",
    "open": "open",
    "care": "caution",
    "solid": "fine",
}  # the worst first


def across_groups(words: Phrases, page: Page) -> Page:
    results, by = words.results, str(words.results.by)
    failed = [words.name(by, group.label) for group in results.groups if not group.results]
    missing = say("groups.not_fitted", names=listed(failed, 3)) if failed else None
    answers = answers_of(results)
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
        say("groups.of_many", count=len(answers)) if len(answers) > 2 else None,
        say(f"groups.{way}.meaning"),
        _which_are_clear(words, answers),
        missing,
    )
    topic = say("first_page.topic.by", outcome=words.outcome, focus=words.label(change.variable))
    if change.is_one_result:
        topic = page.topic
    shown = answers if len(answers) <= MOST_BARS else ordered[: MOST_BARS // 2] + ordered[-MOST_BARS // 2 :]
    title = say(f"groups.{way}.chart", **ends)
    headline = say(f"groups.{way}.headline", by=label)
    table = groups_table(words) if len(results.groups) <= MOST_ROWS else None
    return Page(topic, headline, lead, _figure(words, title, shown, len(shown) < len(answers)), table)


def answers_of(results: Results) -> list[tuple[Group, Effect]]:
    return [(g, g.results.answer.effect) for g in results.groups if g.results and g.results.answer]


def _which_are_clear(words: Phrases, answers: list[tuple[Group, Effect]]) -> str:
    clear = [words.name(str(words.results.by), group.label) for group, effect in answers if effect.direction]
    if 0 < len(clear) < len(answers):
        return say("groups.clear.some", names=listed(clear, 4))
    return say("groups.clear.all" if clear else "groups.clear.none")


def unsafe_groups(words: Phrases) -> str | None:
    """For a page 1 that is about a doubt over the whole, and so has no table of groups."""
    results = words.results
    labels = [g.label for g in results.groups if g.results and g.results.verdict.grade == "unsafe"]
    if not labels or results.verdict.grade == "unsafe":
        return None
    names = listed([words.name(str(results.by), label) for label in labels], 3)
    return say("groups.verdict.unsafe.advice", names=names)


def verdict_box(words: Phrases) -> VerdictBox:
    """Page 1 is about the groups, so the verdict on it is the worst of theirs."""
    answers, by = answers_of(words.results), str(words.results.by)
    grades = {group.label: group.results.verdict.grade for group, _ in answers if group.results}
    worst = next(grade for grade in STATUSES if grade in grades.values())
    status, name, advice = STATUSES[worst], say(f"groups.verdict.{worst}.name"), f"{worst}.advice"
    if worst == "solid" and not any(effect.direction for _, effect in answers):
        status, name, advice = "unknown", say("groups.verdict.inconclusive.name"), "inconclusive.advice"
    names = listed([words.name(by, label) for label, grade in grades.items() if grade == worst], 3)
    step = say(f"groups.verdict.{advice}", names=names)
    text = say(f"groups.verdict.{worst}.text", names=names)
    doubtful = [g.results for g, _ in answers if g.results and g.results.verdict.grade == worst != "solid"]
    if len(doubtful) == 1 and (reasons := reasons_of(Phrases(doubtful[0]))):
        text = paragraph(text, as_sentence(reasons[0]))
    return VerdictBox(status, name, text, (), "groups", to_do(step))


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
            if found.verdict.grade == "solid" and found.answer and not found.answer.effect.direction:
                grade = say("groups.grade.inconclusive")
            if with_answers and (reasons := reasons_of(Phrases(found))):
                grade = say("groups.grade.because", grade=grade, reason=as_sentence(reasons[0]))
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
