"""The last step of an analysis: its facts are given the sentences that results.json holds."""

from __future__ import annotations

from dataclasses import replace

from reportgen.messages import Message
from reportgen.results import Group, Results
from reportgen.results.editing import replace_each
from reportgen.results.ordering import with_levels_in_order
from reportgen.wording import first_page
from reportgen.wording.diagnosis import with_diagnosis_texts
from reportgen.wording.first_page.shortlist import shortlist_title
from reportgen.wording.messages import worded
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import with_verdict_texts


def finish(results: Results) -> Results:
    outcomes = tuple(replace(each, results=finish(each.results)) for each in results.outcomes)
    results = with_levels_in_order(replace_each(replace(results, outcomes=()), Message, worded))
    results = replace(results, outcomes=outcomes)
    results = replace(
        results, title=results.title or shortlist_title(Phrases(results)) or _title(Phrases(results))
    )
    results = with_diagnosis_texts(results)
    results = _with_answer_text(with_verdict_texts(results))
    return replace(results, groups=tuple(_group(Phrases(results), group) for group in results.groups))


def _group(words: Phrases, group: Group) -> Group:
    if group.results is None:
        return group
    by, found = str(words.results.by), finish(group.results)
    title = say(
        "first_page.title.group", title=found.title, by=words.label(by), level=words.level(by, group.label)
    )
    return replace(group, results=replace(found, title=title))


def _title(words: Phrases) -> str:
    answer, question = words.results.answer, words.results.details.question
    of_counts = question == "prediction" and words.results.model.is_rate
    names = {"outcome": words.measured_label if of_counts else words.the_outcome}
    if answer:
        names["focus"] = words.label(answer.variable)
    if answer and words.results.outcomes:
        key = question if question in ("trial", "change", "rollout") else "focus"
        return say(f"outcomes.title.{key}", count=1 + len(words.results.outcomes), **names)
    if answer and (partner := answer.effect.change.partner):
        names["other"] = words.label(partner.variable)
    return say(f"first_page.title.{question}", **names)


def _with_answer_text(results: Results) -> Results:
    """Whoever prints this text alone must not lose the verdict."""
    if results.answer is None:
        return results
    page, verdict = first_page.content(Phrases(replace(results, outcomes=()))), results.verdict
    warning = [verdict.text, *(reason.text for reason in verdict.reasons[:2])] if verdict.reasons else []
    text = paragraph(
        say("first_page.in_one_line", topic=page.topic, finding=page.finding), page.lead, *warning
    )
    return replace(results, answer=replace(results.answer, text=text))
