"""What an estimate of the quantity sold means for revenue."""

from __future__ import annotations

from reportgen.results import Effect, PriceDetails, Range
from reportgen.wording import numbers as show
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import say


def revenue_change(words: Phrases, other: Effect) -> Range | None:
    """As a share, for the answer or another estimate of it, where the question is about revenue."""
    answer, details = words.results.answer, words.results.details
    if not (answer and isinstance(details, PriceDetails) and details.revenue):
        return None
    price = (1 + details.revenue.estimate) / _quantity(answer.effect, "estimate")
    return Range(*(price * _quantity(other, end) - 1 for end in ("estimate", "low", "high")))


def revenue_with(words: Phrases, other: Effect) -> str | None:
    """'9% higher'."""
    if not (change := revenue_change(words, other)):
        return None
    size = show.unsigned(show.share_within(change.estimate, change))
    return say("phrases.difference.higher" if change.estimate > 0 else "phrases.difference.lower", size=size)


def _quantity(effect: Effect, end: str) -> float:
    """As a multiple of what it was."""
    share: float = (
        getattr(effect.percent, end) if effect.percent else getattr(effect.amount, end) / effect.base
    )
    return 1 + share
