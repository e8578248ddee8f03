"""What an estimate of the quantity sold means for revenue."""

from __future__ import annotations

from reportgen.results import Effect, PriceDetails
from reportgen.wording import numbers as show
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import say


def revenue_with(words: Phrases, other: Effect) -> str | None:
    """'9% higher', for the answer or another estimate of it, where the question is about revenue."""
    answer, details = words.results.answer, words.results.details
    if not (answer and isinstance(details, PriceDetails) and details.revenue):
        return None
    price = (1 + details.revenue.estimate) / _quantity(answer.effect)
    change = price * _quantity(other) - 1
    size = show.unsigned(show.share_within(change, details.revenue))
    return say("phrases.difference.higher" if change > 0 else "phrases.difference.lower", size=size)


def _quantity(effect: Effect) -> float:
    """As a multiple of what it was."""
    return 1 + effect.percent.estimate if effect.percent else effect.reached / effect.base
