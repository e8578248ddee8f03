"""The verdict, with its chief reason and one thing for the reader to do."""

from __future__ import annotations

from reportgen.document import VerdictBox
from reportgen.results import Check, DriversDetails
from reportgen.wording.evidence_charts import link_to
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import as_sentence, grade_name, reasons_of


def verdict_box(words: Phrases) -> VerdictBox:
    verdict, reasons = words.results.verdict, reasons_of(words)
    if verdict.grade == "solid":
        return _solid(words)
    if verdict.grade == "open":
        return _open(words, reasons[0])
    text, see, advice = verdict.text, "trust", None
    if reasons:
        more = say("verdict.more", count=len(reasons) - 1) if len(reasons) > 1 else None
        text = paragraph(as_sentence(reasons[0]), more)
        see, advice = "trust" if more else link_to(words, reasons[0]), reasons[0].advice
    if verdict.grade == "unsafe":
        return VerdictBox("problem", grade_name("unsafe"), text, (), see, to_do(advice))
    grey = _is_inconclusive(words)
    return VerdictBox("unknown" if grey else "caution", grade_name("care"), text, (), see, to_do(advice))


def _solid(words: Phrases) -> VerdictBox:
    results, linked = words.results, words.check("linked_rows")
    allowed = as_sentence(linked) if linked and linked.kind.endswith("_widened") else None
    text = paragraph(allowed, results.verdict.text)  # the link that follows is to the latter
    see = "trust" if len(results.refits) > 1 else "health"
    if _no_group_stands_out(words):  # the page may give no one range
        name, advice = say("verdict.grade.no_group"), say("verdict.advice.solid.no_group")
        return VerdictBox("unknown", name, say("verdict.text.solid.answer"), (), see, to_do(advice))
    if _is_inconclusive(words):  # so that "solid" is not read as "there is no difference"
        return VerdictBox(
            "unknown", say("verdict.grade.solid_range"), text, (), see, to_do(_next_step(words))
        )
    return VerdictBox("fine", grade_name("solid"), text, (), see, to_do(_next_step(words)))


def _next_step(words: Phrases) -> str:
    results, answer, details = words.results, words.results.answer, words.results.details
    if isinstance(details, DriversDetails):
        return say("verdict.advice.solid.drivers" if details.clear else "verdict.advice.solid.no_drivers")
    if answer is None:
        return _for_predictions(words)
    inside = all(refit.inside for refit in results.refits[1:])
    if _is_inconclusive(words):
        return say(
            "verdict.advice.solid.inconclusive" if inside else "verdict.advice.solid.inconclusive_outside"
        )
    if answer.conclusion == "negligible":
        return say("verdict.advice.solid.negligible")
    if len(answer.effects) > 1:
        return say("verdict.advice.solid.levels")
    return say("verdict.advice.solid.inside" if inside else "verdict.advice.solid.outside")


def _for_predictions(words: Phrases) -> str:
    if words.yes_or_no:
        return say("verdict.advice.solid.chances")
    return say(
        "verdict.advice.solid.prediction" if words.results.validation else "verdict.advice.solid.untested"
    )


def _open(words: Phrases, check: Check) -> VerdictBox:
    refit = check.cured
    assert refit and refit.before
    asked = say(
        "verdict.open.question",
        variable=words.column(check.variable),
        focus=words.column(refit.effect.change.variable),
        outcome=words.column(None),
    )
    either = say(
        "verdict.open.either", before=words.difference(refit.before), after=words.difference(refit.effect)
    )
    others = listed([words.column(column) for column in check.others], 3)
    more = say("verdict.open.more", others=others) if others else None
    grade = say("verdict.open.count", count=1 + len(check.others))
    return VerdictBox(
        "open", grade, paragraph(asked, either, more), (), link_to(words, check), to_do(check.advice)
    )


def _is_inconclusive(words: Phrases) -> bool:
    answer = words.results.answer
    return bool(answer and answer.conclusion != "negligible" and not answer.clear)


def _no_group_stands_out(words: Phrases) -> bool:
    answer = words.results.answer
    return bool(answer and len(answer.effects) > 1 and _is_inconclusive(words))


def to_do(advice: str | None) -> tuple[str, str] | None:
    return (say("verdict.advice.lead_in"), advice) if advice else None
