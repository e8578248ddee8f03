"""Page 1 for a price: what a rise does to the quantity, and so to revenue."""

from __future__ import annotations

from reportgen.results import Answer, PriceDetails, Range
from reportgen.wording import numbers as show
from reportgen.wording.first_page import effect
from reportgen.wording.first_page.effect_charts import WAYS
from reportgen.wording.first_page.page import Page, with_right_range
from reportgen.wording.phrases import Phrases
from reportgen.wording.revenue import revenue_change, revenue_with
from reportgen.wording.sentences import paragraph, say


def page(words: Phrases, answer: Answer, details: PriceDetails) -> Page:
    found = with_right_range(words, answer.effect)
    revenue = revenue_change(words, found)
    if revenue is None:
        return effect.page(words, answer, details)
    way = WAYS[revenue.direction]
    blanks = {
        "average": words.average_outcome,
        "price": words.label(answer.variable),
        "contrast": words.contrast(found.change),
        "change": revenue_with(words, found),
        **_sizes(revenue),
    }
    lead = paragraph(
        say(
            "price.quantity.clear" if found.direction else "price.quantity.unclear",
            difference=words.difference(found),
            **blanks,
        ),
        say(f"price.revenue.{way}", **blanks),
        say("price.at_average") if found.change.kind == "step" else None,
    )
    begun = Page(say("price.topic"), say(f"price.headline.{way}", **blanks), lead)
    return effect.completed(words, answer, details, begun)


def _sizes(revenue: Range) -> dict[str, str]:
    return {end: show.unsigned(show.share_within(size, revenue)) for end, size in vars(revenue).items()}
