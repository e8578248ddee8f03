"""The panel on overlap: variables that say much the same thing."""

from __future__ import annotations

from reportgen.document import Axis, Bars
from reportgen.results import DriversDetails, Vif
from reportgen.results.health import MARKED_VIF, overlap_degree
from reportgen.wording import numbers as show
from reportgen.wording.health.panel import Harm, Panel, is_a_reason, solid_bar
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say

MOST_BARS = 5


def overlap_panel(words: Phrases) -> Panel:
    results = words.results
    ranked = sorted(results.model.vif, key=lambda each: -each.vif)
    limits_answer = is_a_reason(words, "overlap")
    focus = next((each for each in ranked if results.answer and each.term == results.answer.variable), None)
    high = [each for each in ranked if overlap_degree(each) != "low"]
    joined = _joined(words)
    stressed = [each for each in ranked if each in high or each.term in joined]
    chart = _chart(words, ranked, focus, stressed) if len(ranked) > 1 else None
    if not high and results.model.not_estimable and limits_answer:
        return Panel("overlap", "answer", say("health.overlap.left_out"), chart)
    if chart is None:
        groups = words.columns([each.variable for each in results.model.absorbed], 3)
        why = "none" if not ranked else "but_for_groups" if groups else "alone"
        return Panel("overlap", "not_applicable", say(f"health.overlap.{why}", groups=groups))
    meaning = say("health.overlap.meaning")
    if joined and not limits_answer:
        text = say("health.overlap.joined", labels=words.labels(joined, 4))
        return Panel("overlap", "joined", paragraph(text, meaning), chart)
    if not high:
        return Panel("overlap", "nothing", paragraph(say("health.overlap.low"), meaning), chart)

    named = focus if focus and focus in high else high[0]
    text = say(
        f"health.overlap.degree.{overlap_degree(named)}", label=words.column(named.term), vif=_score(named)
    )
    harm: Harm = "answer" if limits_answer else "own_figures"
    if focus and focus not in high and not limits_answer:
        harm = "other_figures"
        text = paragraph(text, say("health.overlap.not_the_focus", focus=words.column(focus.term)))
    elif focus and not limits_answer:
        text = paragraph(text, say("health.overlap.allowed_for"))
    return Panel("overlap", harm, paragraph(meaning, text), chart)


def _score(found: Vif) -> str:
    if round(found.vif, 1) == MARKED_VIF:  # which side of the limit it is on
        return show.number(found.vif, places=2)
    return show.number(found.vif, places=1 if found.vif < 100 else 0)


def _joined(words: Phrases) -> tuple[str, ...]:
    """The variables of the first theme on page 1."""
    details = words.results.details
    if not isinstance(details, DriversDetails):
        return ()
    return next((driver.variables for driver in details.drivers if driver.theme), ())


def _chart(words: Phrases, ranked: list[Vif], focus: Vif | None, stressed: list[Vif]) -> Bars:
    shown = ranked[:MOST_BARS]
    if focus and focus not in shown:
        shown[-1] = focus
    bars = []
    for each in shown:
        strong = each is focus if focus else each in stressed
        bars.append(solid_bar(words.label(each.term), each.vif, _score(each), strong))
    # The axis runs at least to the limit, so that low overlap looks low.
    axis = Axis(say("health.overlap.axis", limit=MARKED_VIF), limits=(0, max(MARKED_VIF, ranked[0].vif)))
    return Bars(axis, tuple(bars), width="half")
