"""The shortlist on page 1: a line in the verdict, and the headline where it is the whole question."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Remark, VerdictBox
from reportgen.results import Shortlist
from reportgen.wording.first_page.page import Page
from reportgen.wording.first_page.verdict import to_do
from reportgen.wording.phrases import Phrases
from reportgen.wording.sections.shortlist import kind_of, outcome_of
from reportgen.wording.sentences import paragraph, say


def _as_the_question(words: Phrases) -> Shortlist | None:
    results = words.results
    return results.shortlist if results.details.question == "prediction" and not results.scenarios else None


def shortlist_title(words: Phrases) -> str | None:
    if found := _as_the_question(words):
        return say(f"shortlist.question.{kind_of(found)}", rows=words.rows, outcome=outcome_of(words))
    return None


def led_by_shortlist(words: Phrases, page: Page) -> Page:
    """A yes or no keeps its own headline, which says how such a list did when it was tested."""
    found, tested = _as_the_question(words), words.results.validation
    if found is None or not found.rows or tested is None or words.yes_or_no:
        return page
    finding = say(
        f"shortlist.headline.{kind_of(found)}",
        count=len(found.rows),
        rows=words.rows,
        mean=words.figure(found.listed_mean),
        total=words.amount(found.total_gap),
    )
    miss = say("shortlist.headline.miss", miss=words.amount(tested.held_out.mean_miss))
    gap = None
    if found.compares and len(found.rows) > 1:
        widest = max(abs(row.actual - row.prediction) for row in found.rows)
        if widest > tested.held_out.mean_miss:  # small cases can stand out by less than large ones miss
            gap = say("shortlist.headline.gap", gap=words.amount(widest))
    if found.compares and found.beyond == 0:
        gap = paragraph(gap, say("shortlist.headline.none_beyond"))
    elif _only_some_stand_out(found):
        gap = paragraph(gap, say("shortlist.headline.some_beyond", count=found.beyond))
    elif found.compares:
        gap = paragraph(gap, say("shortlist.headline.by_chance"))
    return page._replace(
        finding=finding, lead=paragraph(say("shortlist.headline.later"), gap, miss, page.lead)
    )


def _only_some_stand_out(found: Shortlist) -> bool:
    return bool(found.compares and found.beyond and found.beyond < len(found.rows))


def with_shortlist(words: Phrases, box: VerdictBox) -> VerdictBox:
    """Under a solid verdict it is the thing to do. Any other keeps its own advice."""
    found, grade = words.results.shortlist, words.results.verdict.grade
    if found is None or not found.rows:
        return box
    holds = say(f"shortlist.holds.{kind_of(found)}", rows=words.rows)
    if grade != "solid":
        text = say(f"shortlist.pointer.{grade}", holds=holds)
        remark = Remark("noted", say("shortlist.name"), text, "shortlist")
        return replace(box, remarks=(*box.remarks, remark))
    step = "review" if found.compares else "start"
    if kind_of(found) == "all_new":
        step = "all_new"
    if _only_some_stand_out(found) and _as_the_question(words):
        step = "review_some"
    advice = say(f"shortlist.pointer.{step}", holds=holds, rows=words.rows, count=found.beyond or 0)
    return replace(box, advice=to_do(advice), advice_see="shortlist")
