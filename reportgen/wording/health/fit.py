"""The panel on adjusted R²: how much the model explains, and how well it predicts unseen rows."""

from __future__ import annotations

import math

from reportgen.document import Axis, Bars
from reportgen.results import Validation
from reportgen.results.health import miss_against_guess, miss_degree, sorting_degree
from reportgen.wording import numbers as show
from reportgen.wording.health.panel import Harm, Panel, is_a_reason, solid_bar, subject
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import paragraph, say

LOW_SCORE, HIGH_SCORE = 0.1, 0.3
HARMS: dict[str, Harm] = {
    "strong": "nothing",
    "modest": "rough",
    "weak": "no_predictions",
    "worse": "no_predictions",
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

    if _is_sorted(words, found):
        degree: str = sorting_degree(found)
        unseen = say(f"health.fit.sorts.{degree}", rows=words.cases)
    else:
        degree = miss_degree(found)
        unseen = _against_a_guess(words, found)
    harm = HARMS[degree]
    fault = _fault(words) if degree in ("strong", "modest") else None
    if fault:
        harm = "predictions"
    if limits_answer:
        harm = "no_predictions" if only_predictions_are_weak(words) else "answer"
    text = paragraph(_explained(words), unseen, fault)
    if not model.least_squares:  # its score says little to a reader
        text = paragraph(unseen, fault, _explained(words))
    return Panel("fit", harm, text, _chart(words, found), name)


def only_predictions_are_weak(words: Phrases) -> bool:
    """Drivers can be clear for groups, and yet say little about any one case."""
    check = words.check("accuracy")
    is_alone = [reason.code for reason in words.results.verdict.reasons] == ["accuracy"]
    return bool(check and check.kind == "weak" and is_alone and subject(words) == "findings")


def _is_sorted(words: Phrases, found: Validation) -> bool:
    """Whether the chart is of the likeliest and the least likely tenth, and not of the average miss."""
    return words.yes_or_no and bool(found.tenths) and not math.isnan(found.held_out.auc)


def _explained(words: Phrases) -> str:
    model = words.results.model
    if not model.least_squares:
        if math.isnan(model.deviance_explained):
            return ""
        score = say("health.fit.deviance", share=show.percent(max(model.deviance_explained, 0)))
        is_low = model.deviance_explained < LOW_SCORE and words.results.answer
        return paragraph(score, say("health.fit.low_is_usual") if is_low else None)
    if not model.adj_r2 > 0:
        return say("health.fit.nothing")
    share = show.percent(model.adj_r2)
    variation = say(
        "health.fit.in_percent" if model.logged else "health.fit.variation", outcome=words.column(None)
    )
    if model.absorbed:  # the appendix has the R² within them
        groups = listed([words.column(each.variable) for each in model.absorbed], 3, "either")
        return say("health.fit.with_groups", share=share, variation=variation, groups=groups)
    if not model.intercept and model.r2 != model.r2_centred:
        return say("health.fit.from_zero", share=share)
    return say("health.fit.explains", share=share, variation=variation)


def _against_a_guess(words: Phrases, found: Validation) -> str:
    degree, ratio = miss_degree(found), miss_against_guess(found)
    if degree not in ("weak", "worse"):
        return say("health.fit.miss.smaller", rows=words.rows, share=show.percent(1 - ratio))
    surprises = words.results.model.adj_r2 > HIGH_SCORE
    where = say("health.fit.even_so" if surprises else "health.fit.on_unseen", rows=words.rows)
    return say(
        f"health.fit.miss.{'same' if degree == 'weak' else 'larger'}",
        where=where,
        times=show.number(ratio, 2),
    )


def _fault(words: Phrases) -> str | None:
    """What is wrong with predictions that beat a guess, which the chart cannot show."""
    check = words.check("accuracy")
    if check is None:
        return None
    if check.kind == "spoiled":
        return say("health.fit.spoiled")
    if check.kind.startswith("worse_by"):
        return say("health.fit.falls", rows=words.rows)
    if check.kind == "weak":
        return say("health.fit.too_little")
    return None


def _chart(words: Phrases, found: Validation) -> Bars:
    if _is_sorted(words, found):
        rates = {"top": found.tenths[0].actual, "all": found.mean, "bottom": found.tenths[-1].actual}
        bars = []
        for key, rate in rates.items():
            bars.append(solid_bar(say(f"health.fit.tenth.{key}"), rate, show.percent(rate), key == "top"))
        title = say("health.fit.tenths", outcome=words.quantity, rows=words.cases)
        return Bars(Axis(title), tuple(bars), width="half")
    guess = words.amount(found.guessing.mean_miss)
    model = words.amount(found.held_out.mean_miss)
    misses = (
        solid_bar(words.baseline, guess.value, guess.text, False),
        solid_bar(say("health.fit.model"), model.value, model.text, True),
    )
    return Bars(Axis(say("health.average_miss", rows=words.rows)), misses, width="half")
