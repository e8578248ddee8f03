"""Page 1 where the link rises and then falls, or the reverse. Where it turns is then the answer."""

from __future__ import annotations

from reportgen.document import Number
from reportgen.results import Check
from reportgen.rounding import places_for
from reportgen.wording.first_page.doubt import chart_of_cause
from reportgen.wording.first_page.page import Page, basis, held_constant, like_for_like, outcome_alone
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say


def with_its_turn(words: Phrases, bend: Check) -> Page:
    assert bend.variable
    names = {"focus": words.column(bend.variable), "turn": words.level(bend.variable, bend.figures["turn"])}
    controls = held_constant(words)
    along = bend.picture[-1].x
    places = places_for(along[-1] - along[0], 2)
    first, last = (words.level(bend.variable, round(at, places)) for at in (along[0], along[-1]))
    ends = {"focus": names["focus"], "first": first, "last": last}
    lead = paragraph(
        say("effect.turn.sizes", average=words.plain_average, **ends, **_sizes(words, bend)),
        say("effect.turn.lead"),
        like_for_like(words, controls),
        say(f"effect.no_proof.{basis(controls)}"),
    )
    finding = say(f"effect.turn.{bend.kind}", **names)
    # No table: three plain bands can hide the very turn that the chart's averages show.
    return Page(outcome_alone(words), finding, lead, chart_of_cause(words, bend))


def _sizes(words: Phrases, bend: Check) -> dict[str, Number]:
    """Along the chart's line."""
    heights = bend.picture[-1].y
    extreme = max(heights) if bend.kind == "peak" else min(heights)
    sizes = {"start": heights[0], "extreme": extreme, "end": heights[-1]}
    return {name: words.figure(size) for name, size in sizes.items()}
