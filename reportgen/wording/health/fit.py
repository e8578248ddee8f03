"""The panel on adjusted R²: how much the model explains, and how well it predicts unseen rows."""

from __future__ import annotations

import math

from reportgen.document import Axis, Bars
from reportgen.results import Validation
from reportgen.results.health import fit_degree
from reportgen.wording import numbers as show
from reportgen.wording.health.panel import Harm, Panel, is_a_reason, solid_bar
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say

HARMS: dict[str, Harm] = {
    "strong": "nothing",
    "modest": "rough",
    "weak": "predictions",
    "falls": "predictions",
}


def fit_panel(words: Phrases) -> Panel:
    model, found = words.results.model, words.results.validation
    name = "" if model.least_squares else say("health.name.pseudo_r2")
    if words.exact:
        harm: Harm = "answer" if is_a_reason(words, "perfect_fit") else "not_applicable"
        return Panel("fit", harm, say("health.fit.exact"), name=name)
    limits_answer = is_a_reason(words, "accuracy")
    if found is None:
        text = paragraph(_explained(words), say("health.fit.untested", rows=words.rows))
        return Panel("fit", "answer" if limits_answer else "unjudged", text, name=name)

    degree = fit_degree(found)
    unseen = None
    if limits_answer or degree in ("falls", "weak"):
        unseen = _on_unseen_rows(words, found)
    text = paragraph(_explained(words), unseen)
    return Panel("fit", "answer" if limits_answer else HARMS[degree], text, _chart(words, found), name)


def _explained(words: Phrases) -> str:
    model = words.results.model
    if not model.least_squares:
        if math.isnan(model.deviance_explained):
            return ""
        return say("health.fit.deviance", share=show.percent(max(model.deviance_explained, 0)))
    if not model.adj_r2 > 0:
        return say("health.fit.nothing")
    share = show.percent(model.adj_r2)
    if model.within_r2 >= 0 and words.results.associations:
        groups = words.labels([each.variable for each in model.absorbed], 3)
        return say("health.fit.within", share=share, groups=groups, within=show.percent(model.within_r2))
    if not model.intercept and model.r2 != model.r2_centred:
        return say("health.fit.from_zero", share=share)
    return say("health.fit.explains", share=share)


def _on_unseen_rows(words: Phrases, found: Validation) -> str:
    if words.yes_or_no and fit_degree(found) == "weak":
        return say("health.fit.sorts_poorly")
    if not found.held_out.r2 > 0:
        return say("health.fit.unseen_nothing", rows=words.rows)
    return say("health.fit.unseen", rows=words.rows, share=show.percent(found.held_out.r2))


def _chart(words: Phrases, found: Validation) -> Bars:
    if words.yes_or_no and found.tenths:
        rates = {"top": found.tenths[0].actual, "all": found.mean, "bottom": found.tenths[-1].actual}
        bars = []
        for key, rate in rates.items():
            bars.append(solid_bar(say(f"health.fit.tenth.{key}"), rate, show.percent(rate), key == "top"))
        title = say("health.fit.tenths", outcome=words.outcome, rows=words.cases)
        return Bars(Axis(title), tuple(bars), width="half")
    guess = words.amount(found.guessing.mean_miss)
    model = words.amount(found.held_out.mean_miss)
    misses = (
        solid_bar(say("health.fit.guess"), guess.value, guess.text, False),
        solid_bar(say("health.fit.model"), model.value, model.text, True),
    )
    return Bars(Axis(say("health.average_miss", rows=words.rows)), misses, width="half")
