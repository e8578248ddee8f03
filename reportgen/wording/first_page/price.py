"""Page 1 for a price: what a rise does to the quantity, and so to revenue."""

from __future__ import annotations

from reportgen.results import Answer, PriceDetails
from reportgen.wording import numbers as show
from reportgen.wording.first_page import effect
from reportgen.wording.first_page.effect_charts import WAYS
from reportgen.wording.first_page.page import Page, basis
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say


def page(words: Phrases, answer: Answer, details: PriceDetails) -> Page:
    revenue, found = details.revenue, answer.effect
    if revenue is None:
        return effect.page(words, answer, details)
    size, low, high = (show.unsigned(show.share_within(end, revenue)) for end in vars(revenue).values())
    way, form = WAYS[revenue.direction], basis(details.held_constant)
    quantity = "clear" if found.direction else "unclear"
    names = {
        "outcome": words.the_outcome,
        "price": words.label(answer.variable),
        "contrast": words.contrast(found.change),
    }
    lead = paragraph(
        say(f"price.quantity.{quantity}.{form}", difference=words.difference(found), **names),
        say(f"price.revenue.{way}", low=low, high=high, **names),
        say("price.at_average") if found.change.kind == "step" else None,
        say(f"effect.no_proof.{form}"),
    )
    headline = say(f"price.headline.{way}", size=size, **names)
    return effect.illustrated(words, answer, details, Page(say("price.topic"), headline, lead))
