"""Page 1 where the link rises and then falls, or the reverse. Where it turns is then the answer."""

from __future__ import annotations

from reportgen.results import Check
from reportgen.wording.first_page.doubt import chart_of_cause
from reportgen.wording.first_page.page import Page, basis, held_constant, like_for_like, outcome_alone
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say


def with_its_turn(words: Phrases, bend: Check) -> Page:
    assert bend.variable
    names = {"focus": words.column(bend.variable), "turn": words.level(bend.variable, bend.figures["turn"])}
    controls = held_constant(words)
    lead = paragraph(
        say("effect.turn.lead", **names),
        like_for_like(words, controls),
        say(f"effect.no_proof.{basis(controls)}"),
    )
    finding = say(f"effect.turn.{bend.kind}", **names)
    # No table: three plain bands can hide the very turn that the chart's averages show.
    return Page(outcome_alone(words), finding, lead, chart_of_cause(words, bend))
