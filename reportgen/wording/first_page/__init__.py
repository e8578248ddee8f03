"""Page 1: the answer, one chart, the plain figures and the verdict. Each question has a file for its own."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from reportgen.document import Block, Bullets, Figure, Heading, Paragraph, Section, VerdictBox
from reportgen.results import DriversDetails
from reportgen.wording.findings import makes_it_clear
from reportgen.wording.first_page import (
    change,
    drivers,
    effect,
    gap,
    groups,
    outcomes,
    prediction,
    price,
    rollout,
)
from reportgen.wording.first_page.doubt import chart_of_cause, in_doubt
from reportgen.wording.first_page.footnote import footnote
from reportgen.wording.first_page.page import Page
from reportgen.wording.first_page.shortlist import led_by_shortlist, with_shortlist
from reportgen.wording.first_page.since import since_last
from reportgen.wording.first_page.turn import with_its_turn
from reportgen.wording.first_page.verdict import verdict_box
from reportgen.wording.own_words import in_own_words
from reportgen.wording.phrases import Phrases
from reportgen.wording.plain_text import plain_lines, word_count
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import reasons_of, single_turn

MOST_WORDS = 235  # of 250, since a chart's axis and the page's footer take some

PAGES: dict[str, Callable[[Phrases, Any, Any], Page]] = {
    "effect": effect.page,
    "trial": effect.page,
    "price": price.page,
    "gap": gap.page,
    "change": change.page,
    "rollout": rollout.page,
    "drivers": drivers.page,
    "prediction": prediction.page,
}


def content(words: Phrases) -> Page:
    return _short_enough(words)[1]


def _short_enough(words: Phrases) -> tuple[Phrases, Page]:
    """The fullest form that fits: with one concern, fewer rows, fewer names, no table, then no subtitle."""
    if len(words.results.verdict.reasons) == 2:
        found = _in_context(words, _for_the_question(words))
        if _length(words, found) <= MOST_WORDS:
            return words, found
    for most_names in (words.most_names, 3, 2):
        brief = replace(words, most_names=most_names, has_room=False)
        page: Page | None = _for_the_question(brief)
        while page:
            found = _in_context(brief, page)
            if _length(brief, found) <= MOST_WORDS:
                return brief, found
            page = page.shorter
    if figure := found.figure:
        found = found._replace(table=None)
        if _length(brief, found) > MOST_WORDS:
            found = found._replace(figure=replace(figure, subtitle=""))
    return brief, found


def _for_the_question(words: Phrases) -> Page:
    results = words.results
    if results.outcomes:
        return outcomes.page(words)
    if outcomes.fails_only_the_correction(words):
        return outcomes.after_correction(words)
    return PAGES[results.details.question](words, results.answer, results.details)


def _in_context(words: Phrases, page: Page) -> Page:
    results = words.results
    if results.outcomes:  # its table has each one's doubts
        return page
    bend = single_turn(words)
    if bend or _is_in_doubt(words):
        page = with_its_turn(words, bend) if bend else in_doubt(words, page)
        compared = (
            say("since.elsewhere")
            if results.since and (results.since.answer or results.since.effects)
            else None
        )
        return page._replace(lead=paragraph(page.lead, groups.groups_elsewhere(words), compared))
    page = led_by_shortlist(words, page)
    if results.since:
        return since_last(words, page, results.since)
    if results.by:
        return groups.across_groups(words, page)
    finding = _no_firmer_than_the_verdict(words, page.finding)
    figure = _chart_of_a_bend(words) or page.figure
    if results.answer and _is_only_drift(words):  # the data's own pattern is too plain to be called chance
        finding = say("first_page.only_drift", focus=words.label(results.answer.variable))
        if figure and results.relation:
            figure = replace(figure, title=say("first_page.drift_chart"))
    return page._replace(finding=finding, figure=figure)


def _is_only_drift(words: Phrases) -> bool:
    answer, drift = words.results.answer, words.check("drift")
    if not (answer and drift and drift.cured):
        return False
    return answer.conclusion == "inconclusive" and not drift.cured.effect.direction


def _chart_of_a_bend(words: Phrases) -> Figure | None:
    """The model's own chart would draw the straight line that the verdict denies."""
    reasons = reasons_of(words)
    if words.results.answer and reasons and reasons[0].name == "bend" and reasons[0].kind != "depends":
        return chart_of_cause(words, reasons[0])
    return None


def _no_firmer_than_the_verdict(words: Phrases, finding: str) -> str:
    answer, reasons = words.results.answer, {check.name for check in reasons_of(words)}
    if not answer:
        drifts = any(
            check.name == "drift" and check.kind in ("wander", "trend") for check in reasons_of(words)
        )
        has_links = isinstance(words.results.details, DriversDetails) and words.results.details.clear
        return say("first_page.links_may_drift") if drifts and has_links else finding
    if words.is_unproven_trend:
        return finding
    if answer.clear and "borderline" in reasons and not words.quotes("reference"):
        return say("first_page.borderline", finding=finding)
    if not answer.clear and _is_clear_otherwise(words):
        how = "without_rows" if reasons_of(words)[0].name == "unusual_rows" else "otherwise"
        return say(f"first_page.clear_{how}", focus=words.label(answer.variable))
    if any(check.kind == "sales_rise" for check in reasons_of(words)):
        return say("first_page.unproven", finding=finding)
    bend = words.check("bend")
    if "bend" in reasons and bend and not answer.clear and any(each.direction for each in bend.effects):
        if bend.kind != "depends":
            return say("first_page.in_part", focus=words.label(answer.variable))
        if not any(each.clear for each in words.results.associations if each.variable == answer.variable):
            return say("first_page.in_some", by=words.label(bend.variable))
        return finding
    return (
        say("first_page.on_average", finding=finding)
        if "bend" in reasons and len(answer.effects) == 1
        else finding
    )


def _is_clear_otherwise(words: Phrases) -> bool:
    """Whether the verdict's chief reason is that another calculation does find a clear link."""
    reasons = reasons_of(words)
    if not reasons or words.results.details.question not in ("effect", "trial"):
        return False
    chief = reasons[0]
    return chief.kind.startswith("clear_in") or bool(chief.cured and makes_it_clear(words, chief.cured))


def _length(words: Phrases, page: Page) -> int:
    found = _section(words, page)
    lines = [line for block in found.blocks for line in plain_lines(block)]
    return word_count([words.results.title, found.title, *lines])


def section(words: Phrases) -> Section:
    return _section(*_short_enough(words))


def _section(words: Phrases, page: Page) -> Section:
    style = words.results.style
    steps = tuple(in_own_words(words, step) for step in style.next_steps)
    found: list[Block | None] = [
        Paragraph(in_own_words(words, style.summary) if style.summary else page.lead, "lead"),
        page.figure,
        page.table,
        _verdict(words),
        Heading(say("first_page.next_steps")) if steps else None,
        Bullets(steps) if steps else None,
    ]
    blocks = tuple(filter(None, found))
    return Section(
        "answer",
        say("first_page.name"),
        _headline(words, page),
        (*blocks, Paragraph(footnote(words, page, blocks), "note")),
        own_page="answer" not in style.notes,
        # A headline on several outcomes names those that are clear, and not the one in doubt.
        doubtful=words.results.grade == "unsafe" and _is_in_doubt(words) and not words.results.outcomes,
    )


def _is_in_doubt(words: Phrases) -> bool:
    """Where the groups differ, page 1 gives their figures and verdicts, and none for the whole."""
    results = words.results
    if single_turn(words):
        return False
    return results.grade in ("open", "unsafe") and not (results.groups_differ and not results.since)


def is_about_groups(words: Phrases) -> bool:
    results = words.results
    is_of_the_whole = _is_in_doubt(words) or single_turn(words) or results.since
    return len(groups.answers_of(results)) > 1 and not is_of_the_whole


def _verdict(words: Phrases) -> VerdictBox:
    if words.results.outcomes:
        return outcomes.verdict_box(words)
    return with_shortlist(words, groups.verdict_box(words) if is_about_groups(words) else verdict_box(words))


def _headline(words: Phrases, page: Page) -> str:
    """The analyst's own never hides a verdict that undoes it."""
    own, grade = words.results.style.headline, words.results.grade
    if not own:
        return say("first_page.headline", topic=page.topic, finding=page.finding)
    own = in_own_words(words, own)
    if grade in ("solid", "care"):
        return own
    return say(f"first_page.own_headline.{grade}", headline=own.rstrip("."))
