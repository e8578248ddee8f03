"""Page 1 where the answer cannot be relied on. Its headline gives no figure, which would be remembered."""

from __future__ import annotations

from reportgen.wording.first_page.page import Page
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import say


def in_doubt(words: Phrases, page: Page) -> Page:
    answer = words.results.answer
    if answer is None:
        heading = say("first_page.topic.alone", outcome=words.outcome)
        headline = say(f"doubt.unsafe.headline.{words.results.details.question}")
    else:
        heading, headline = _topic(words), say("doubt.unsafe.headline.answer")
    return page._replace(topic=heading, finding=headline, lead=_as_fitted(words))


def _topic(words: Phrases) -> str:
    results = words.results
    if results.answer is None or results.answer.effect.change.partner:
        return say("first_page.topic.alone", outcome=words.outcome)
    return say("first_page.topic.and", outcome=words.outcome, focus=words.label(results.answer.variable))


def _as_fitted(words: Phrases) -> str:
    answer = words.results.answer
    if answer is None:
        return say("doubt.unsafe.findings")
    effect = answer.effect
    if effect.change.partner:
        return say("doubt.unsafe.gap", size=words.size(effect))
    return say(
        "doubt.unsafe.figure", difference=words.difference(effect), contrast=words.contrast(effect.change)
    )
