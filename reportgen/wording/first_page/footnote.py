"""The foot of page 1: which rows were used, and what the page's own terms mean."""

from __future__ import annotations

from reportgen.document import Block
from reportgen.rounding import places_for
from reportgen.wording.first_page import outcomes
from reportgen.wording.first_page.page import Page, held_constant, like_for_like
from reportgen.wording.first_page.rows import rows_sentence
from reportgen.wording.own_words import quotes_the_answer
from reportgen.wording.phrases import Phrases, listed, quote
from reportgen.wording.plain_text import plain_lines
from reportgen.wording.revenue import revenue_change
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import single_turn

MUCH_WIDER = 2.0  # times


def footnote(words: Phrases, page: Page, blocks: tuple[Block, ...]) -> str:
    text = " ".join([page.topic, *(line for block in blocks for line in plain_lines(block))]).lower()
    if not words.results.outcomes:
        return paragraph(_of_one_outcome(words, page, text), _probably(words, text))
    unitless = any(map(_is_unitless, outcomes.each_outcome(words)))
    units = say("first_page.own_units") if unitless else None
    return paragraph(outcomes.footnote(words), units, _probably(words, text))


def _of_one_outcome(words: Phrases, page: Page, text: str) -> str:
    return paragraph(
        rows_sentence(words, page.rows_used),
        say("groups.own_words") if page.rows_used and quotes_the_answer(words) else None,
        _rate(words, text),
        _shortlist_condition(words),
        _what_is_held_equal(words, page),
        *page.notes,
        _revenue(words),
        _widened(words),
        say("first_page.proportional") if _has_percentages_of_percentages(words) else None,
        _relative_step(words),
        _standard_deviation(words),
        say("first_page.typical") if say("first_page.typical_word") in text else None,
        _about_the_chances(words),
        _about_the_figures(words) if words.results.answer or page.figure or page.table else None,
    )


def _rate(words: Phrases, text: str) -> str | None:
    """A page on predictions is about counts, and one on differences may never say per how much."""
    is_used = words.first_page_quantity.lower() in text and words.results.details.question != "prediction"
    return words.rate_meaning if is_used else None


def _shortlist_condition(words: Phrases) -> str | None:
    """Without it, the chart of all the rows seems to show clearer cases than those on the list."""
    found = words.results.shortlist
    if not (found and found.where and found.compares):
        return None
    columns = listed([quote(label) for label in found.where])
    return say("shortlist.headline.where", rows=words.rows, columns=columns)


def _widened(words: Phrases) -> str | None:
    """Unasked, and by enough to change what a reader makes of the answer."""
    check = words.check("linked_rows")
    if not (words.results.answer and check and check.kind in ("subject_widened", "streaks_widened")):
        return None
    if words.is_unproven_trend:  # its lead has said so
        return None
    if words.results.by or words.results.grade == "unsafe" or check.figures["widening"] < MUCH_WIDER:
        return None
    return say(f"first_page.{check.kind}", rows=words.rows, variable=words.column(check.variable))


def _revenue(words: Phrases) -> str | None:
    answer = words.results.answer
    if not (answer and revenue_change(words, answer.effect)):
        return None
    return say("price.meaning", quantity=words.column(None), price=words.column(answer.variable))


def _has_percentages_of_percentages(words: Phrases) -> bool:
    return words.in_percent and words.measured.unit == "%" and words.results.details.question != "prediction"


def _relative_step(words: Phrases) -> str | None:
    """10% more of a share could be taken for 10 points more."""
    answer = words.results.answer
    if not answer or answer.effect.change.kind != "percent" or words.results.details.question == "price":
        return None
    focus, size = words.results.variables[answer.variable], answer.effect.change.size
    if "%" not in (focus.unit or "") and not focus.high <= 1:
        return None
    start = round(focus.mean, places_for(focus.mean, 1))
    before, after = (words.level(focus.name, each) for each in (start, start * (1 + size / 100)))
    return say(
        "first_page.relative_step",
        size=f"{size:g}",
        focus=words.column(focus.name),
        before=before,
        after=after,
    )


def _standard_deviation(words: Phrases) -> str | None:
    answer, units = words.results.answer, [words.measured.unit]
    if answer:
        units.append(words.results.variables[answer.variable].unit)
    is_used = any(unit in units for unit in say("first_page.standard_deviation_units").split(", "))
    return say("first_page.standard_deviation") if is_used else None


def _about_the_chances(words: Phrases) -> str | None:
    """Where rows were picked by their outcome, a chance is no risk, and the data cannot show that."""
    if words.in_odds:
        return say("first_page.odds", rows=words.rows, outcome=words.column(None))
    details = words.results.details
    is_stated = words.yes_or_no and details.question == "effect" and words.results.grade in ("solid", "care")
    is_of_the_rows = not words.measured.trials and words.results.data.weight_kind != "survey"
    return say("first_page.these_chances") if is_stated and is_of_the_rows else None


def _is_unitless(words: Phrases) -> bool:
    return words.measured.bare and not (words.measured.unit or words.in_percent or words.yes_or_no)


def _about_the_figures(words: Phrases) -> str:
    if _is_unitless(words):
        return say("first_page.own_units")
    return say("first_page.rounded") if words.results.answer else ""


def _probably(words: Phrases, text: str) -> str | None:
    used = say("first_page.probably_word") in text
    return say("first_page.probably", confidence=words.confidence) if used else None


def _what_is_held_equal(words: Phrases, page: Page) -> str:
    """The question's own lead says so, but it may have given way to another."""
    results, controls = words.results, held_constant(words)
    if results.grade in ("solid", "care") or page.rows_used or single_turn(words):
        return like_for_like(words, controls) if results.style.summary or results.since else ""
    if not controls:
        return ""
    # An answer that is in doubt may not be like for like.
    return say(f"first_page.allowed_for.{results.grade}", controls=words.columns(controls))
