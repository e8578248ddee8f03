"""Which gaps page 1 quotes, of a variable with three levels or more. Its text, chart and advice follow it."""

from __future__ import annotations

from typing import Literal, NamedTuple

from reportgen.results import Answer, Effect, EffectDetails
from reportgen.wording.first_page.plain_figures import has_fair_levels
from reportgen.wording.phrases import Phrases

MOST_NAMED = 3  # levels in a headline, beside the reference


class Quoted(NamedTuple):
    kind: Literal["reference", "extremes", "clearest", "none"]
    gaps: tuple[Effect, ...] = ()

    @property
    def levels(self) -> set[str | None]:
        return {level for gap in self.gaps for level in (gap.change.level, gap.change.reference)}


def gaps_quoted(words: Phrases) -> Quoted:
    answer, details = words.results.answer, words.results.details
    if not (answer and answer.clear and len(answer.effects) > 1 and isinstance(details, EffectDetails)):
        return Quoted("none")
    few_arms = details.question == "trial" and len(answer.effects) <= MOST_NAMED
    if (few_arms or details.states_reference) and (gaps := _against_reference(answer, details)):
        return Quoted("reference", gaps)
    if details.clearest:
        return Quoted("clearest", (details.clearest,))
    widest, plain = details.widest, details.plain
    if widest and widest.direction and plain and plain.groups and has_fair_levels(words, plain):
        return Quoted("extremes", (widest,))
    return Quoted("clearest", (answer.effect,)) if answer.effect.direction else Quoted("none")


def _against_reference(answer: Answer, details: EffectDetails) -> tuple[Effect, ...]:
    """The clear ones, in their own order. Of many, the largest two that are shown, one each way if any."""
    clear = [gap for gap in answer.effects if gap.direction]
    if len(answer.effects) <= MOST_NAMED:
        return tuple(clear)
    shown = {group.level for group in details.plain.groups} if details.plain else set()
    ranked = sorted((gap for gap in clear if gap.change.level in shown), key=lambda gap: -abs(gap.estimate))
    opposite = [gap for gap in ranked if gap.direction != ranked[0].direction]
    named = [*ranked[:1], *(opposite or ranked[1:])[:1]]
    return tuple(gap for gap in clear if gap in named)
