"""The verdict, with its chief reason and one thing for the reader to do."""

from __future__ import annotations

from reportgen.document import VerdictBox
from reportgen.results import MOST_NAMED, Check, DriversDetails, Effect, PriceDetails
from reportgen.wording.evidence_charts import link_to
from reportgen.wording.findings import is_barely_clear
from reportgen.wording.first_page.page import basis, held_constant
from reportgen.wording.first_page.rollout import periods_differ
from reportgen.wording.phrases import Phrases
from reportgen.wording.revenue import revenue_change, revenue_with
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import (
    as_sentence,
    grade_name,
    only_the_range_fails,
    only_the_size_fails,
    reasons_of,
    single_turn,
)

NEAR_A_GUESS = 0.8  # the average miss, as a share of that of a guess
ROUGH_MISS = 0.5  # the average miss, as a share of the average


def verdict_box(words: Phrases) -> VerdictBox:
    verdict, reasons = words.results.verdict, reasons_of(words)
    if verdict.grade == "solid":
        return _solid(words)
    if verdict.grade == "open":
        return _open(words, reasons[0])
    text, see, advice = verdict.text, "trust", None
    if reasons:
        more = say("verdict.more", count=len(reasons) - 1) if len(reasons) > 1 else None
        if len(reasons) == 2 and words.has_room:
            more = say("verdict.second", concern=as_sentence(reasons[1]))
        text = paragraph(as_sentence(reasons[0]), _what_it_concerns(words, reasons[0]), more)
        see, advice = "trust" if more else link_to(words, reasons[0]), reasons[0].advice
    if single_turn(words):  # page 1 gives the turn, and not the figure that is at fault
        advice = say(f"findings.bend.{reasons[0].kind}.advice")
        return VerdictBox("caution", say("verdict.grade.turns"), text, (), see, to_do(advice))
    if only_the_size_fails(words):
        name, advice = say("verdict.grade.unsafe_size"), say("verdict.advice.direction_only")
        return VerdictBox("problem", name, text, (), see, to_do(advice))
    if verdict.grade == "unsafe":
        name = say("verdict.grade.unsafe_ranges") if only_the_range_fails(words) else grade_name("unsafe")
        return VerdictBox("problem", name, text, (), see, to_do(advice))
    if words.is_unproven_trend:
        advice = say("effect.unproven_trend.advice")
    grey = _is_inconclusive(words)
    return VerdictBox("unknown" if grey else "caution", grade_name("care"), text, (), see, to_do(advice))


def _what_it_concerns(words: Phrases, check: Check) -> str | None:
    """Of a ranking's several figures, the one that the reason is about."""
    details, refit = words.results.details, check.cured
    if not (
        isinstance(details, DriversDetails) and refit and refit.kind != "errors" and check.harm == "care"
    ):
        return None
    shown = [driver.effect for driver in details.clear if driver.effect and not driver.theme]
    before = next((each for each in shown if each.change == refit.effect.change and each.direction), None)
    if words.sampled or not before or check.kind == "blur":
        return None
    return say(
        "verdict.concerns",
        way=refit.description,
        variable=words.column(refit.effect.change.variable),
        before=words.size(before),
        after=words.size(refit.effect),
    )


def _solid(words: Phrases) -> VerdictBox:
    results = words.results
    see = "trust" if len(results.refits) > 1 else "health"
    if _no_group_stands_out(words):  # the page may give no one range
        name, advice = (
            say("verdict.grade.no_group"),
            say(f"verdict.advice.solid.no_group.{basis(held_constant(words))}"),
        )
        return VerdictBox("unknown", name, say("verdict.text.solid.answer"), (), see, to_do(advice))
    advice = _next_step(words)
    if _is_inconclusive(words):  # so that "solid" is not read as "there is no difference"
        name = say("verdict.grade.partly" if _both_gaps_are_clear(words) else "verdict.grade.inconclusive")
        return VerdictBox("unknown", name, results.verdict.text, (), see, to_do(advice))
    name = say("verdict.grade.barely") if is_barely_clear(words) else grade_name("solid")
    if advice in (say("verdict.advice.solid.rough"), say("verdict.advice.rough")):
        name = say("verdict.grade.rough")
    elif not all(refit.inside for refit in results.refits[1:]) and not is_barely_clear(words):
        name = say("verdict.grade.approximate")
    return VerdictBox("fine", name, results.verdict.text, (), see, to_do(advice))


def _next_step(words: Phrases) -> str:
    results, answer, details = words.results, words.results.answer, words.results.details
    if isinstance(details, DriversDetails):
        return say("verdict.advice.solid.drivers" if details.clear else "verdict.advice.solid.no_drivers")
    if answer is None:
        return _for_predictions(words)
    if words.is_unproven_trend:
        return say("effect.unproven_trend.advice")
    inside = all(refit.inside for refit in results.refits[1:])
    if _is_inconclusive(words) and details.question == "gap":
        both_clear = _both_gaps_are_clear(words)
        return say(
            "verdict.advice.solid.gaps_both_clear" if both_clear else "verdict.advice.solid.gaps_alike"
        )
    if _is_inconclusive(words) and details.question == "price":
        return say("verdict.advice.solid.unclear_revenue")
    if _is_inconclusive(words):
        return say(
            "verdict.advice.solid.inconclusive" if inside else "verdict.advice.solid.inconclusive_outside"
        )
    if answer.conclusion == "negligible":
        return say("verdict.advice.solid.negligible")
    gains = isinstance(details, PriceDetails) and details.revenue and details.revenue.direction > 0
    if gains and not results.spec.get("randomised"):  # prices that follow demand overstate only a gain
        return say("verdict.advice.solid.try_price")
    if is_barely_clear(words):
        about = {"gap": "gap", "price": "revenue"}.get(details.question, "link")
        return say(f"verdict.advice.solid.barely.{about}")
    if words.quotes("widest"):
        leads = getattr(details, "leads", ())
        apart = [end for end, lead in zip(("top", "bottom"), leads, strict=False) if lead.direction]
        return say(f"verdict.advice.solid.extremes.{'_and_'.join(apart) or 'neither'}")
    if words.quotes("reference") and len(answer.effects) > MOST_NAMED:
        return say("verdict.advice.solid.reference")
    trends = words.check("earlier_trends")
    if trends and trends.kind == "untested" and not results.spec.get("randomised"):
        return say("verdict.advice.solid.if_alike")
    if details.question in ("change", "rollout") and periods_differ(answer):
        return say(f"verdict.advice.solid.by_period.{details.question}")
    if inside and details.question == "gap":  # whose page may give no one range
        return say("verdict.advice.solid.gaps_differ")
    if inside:
        return say("verdict.advice.solid.inside")
    if len({_is_higher(words, refit.effect) for refit in results.refits}) > 1:
        return say("verdict.advice.rough")
    return say(
        "verdict.advice.solid.outside_price"
        if details.question == "price"
        else "verdict.advice.solid.outside"
    )


def _both_gaps_are_clear(words: Phrases) -> bool:
    details = words.results.details
    return details.question == "gap" and {gap.direction for gap in details.gaps} in ({1}, {-1})


def _is_higher(words: Phrases, effect: Effect) -> bool:
    return (revenue_change(words, effect) or words.measure(effect)).estimate > 0


def _for_predictions(words: Phrases) -> str:
    if words.yes_or_no:
        return say("verdict.advice.solid.chances")
    found = words.results.validation
    if not found or not found.beats_a_guess(NEAR_A_GUESS):
        return say("verdict.advice.solid.rough")
    is_rough = words.measured.low >= 0 and found.held_out.mean_miss > ROUGH_MISS * found.mean
    return say("verdict.advice.solid.rough" if is_rough else "verdict.advice.solid.prediction")


def _open(words: Phrases, check: Check) -> VerdictBox:
    refit = check.cured
    assert refit and refit.before
    asked = say(
        "verdict.open.question",
        variable=words.column(check.variable),
        before=_in_brackets(words, refit.before),
        after=_in_brackets(words, refit.effect),
    )
    others = words.columns(check.others, 3)
    more = say("verdict.open.more", others=others, count=len(check.others)) if others else None
    text = paragraph(asked, more)
    return VerdictBox("open", grade_name("open"), text, (), link_to(words, check), to_do(check.advice))


def _in_brackets(words: Phrases, effect: Effect) -> str:
    if words.results.details.question == "gap":  # a difference between gaps is neither higher nor lower
        return ""
    if revenue := revenue_with(words, effect):
        return say("verdict.open.figure.revenue", change=revenue)
    return say(
        "verdict.open.figure.clear" if effect.direction else "verdict.open.figure.unclear",
        difference=words.difference(effect),
    )


def _is_inconclusive(words: Phrases) -> bool:
    answer, details = words.results.answer, words.results.details
    if isinstance(details, DriversDetails):
        return not details.clear and bool(details.drivers)
    if isinstance(details, PriceDetails) and details.revenue:
        return not details.revenue.direction
    is_clear = not answer or answer.clear or words.trend_in_order
    return bool(answer and answer.conclusion != "negligible" and not is_clear)


def _no_group_stands_out(words: Phrases) -> bool:
    answer = words.results.answer
    return bool(answer and len(answer.effects) > 1 and _is_inconclusive(words))


def to_do(advice: str | None) -> tuple[str, str] | None:
    return (say("verdict.advice.lead_in"), advice) if advice else None
