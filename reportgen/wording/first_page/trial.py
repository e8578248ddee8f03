"""Page 1 for a trial: each arm against the reference."""

from __future__ import annotations

from reportgen.results import Answer, TrialDetails
from reportgen.wording.first_page import effect
from reportgen.wording.first_page.page import Page, topic
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import say

MOST_NAMED = 3  # arms in a headline, beside the reference


def page(words: Phrases, answer: Answer, details: TrialDetails) -> Page:
    few = 1 < len(answer.effects) <= MOST_NAMED and any(arm.direction for arm in answer.effects)
    if few and answer.clear and answer.conclusion != "negligible":
        found = _each_arm(words, answer)
    else:
        found = effect.finding(words, answer, details)
    return effect.completed(words, answer, details, found)


def _each_arm(words: Phrases, answer: Answer) -> Page:
    column, surest = answer.variable, answer.effect
    clear, unclear, ranges = [], [], []
    for arm in answer.effects:
        where = words.where(column, arm.change.level)
        ranges.append(say("trial.arm", difference=words.between(arm), where=where))
        if arm.direction:
            clear.append(say("trial.arm", difference=words.difference(arm), where=where))
        else:
            unclear.append(where)
    headline = listed(clear)
    if unclear:
        headline = say("trial.some_arms", clear=headline, unclear=listed(unclear, last="either"))
    return Page(
        topic(words, surest.change),
        say("trial.compared", reference=words.name(column, surest.change.reference), arms=headline),
        say("trial.ranges", ranges=listed(ranges, separate=True)),
    )
