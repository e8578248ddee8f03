"""The verdict's own words, and the texts that results.json holds for it and for the checks."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Standing
from reportgen.results import Check, Grade, Results
from reportgen.wording.findings import described, worded
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say


def with_verdict_texts(results: Results) -> Results:
    words = Phrases(results)
    checks = {check.name: worded(words, check) for check in results.checks}
    reasons = tuple(replace(each, text=in_full(checks[each.code])) for each in results.verdict.reasons)
    return replace(
        results,
        checks=tuple(checks.values()),
        refits=tuple(described(words, refit) for refit in results.refits),
        verdict=replace(results.verdict, text=_text(words), reasons=reasons),
    )


def grade_name(grade: Grade) -> str:
    return say(f"verdict.grade.{grade}")


def standing(check: Check) -> Standing:
    if check.harm == "noted" or (check.harm == "none" and check.featured):
        return "noted"
    return check.status


def reasons_of(words: Phrases) -> list[Check]:
    """The checks behind the verdict, the chief one first. In format 1 a reason may be a pattern instead."""
    return [check for reason in words.results.verdict.reasons if (check := words.check(reason.code))]


def as_sentence(check: Check) -> str:
    return say("verdict.sentence", title=check.title)


def only_the_range_fails(words: Phrases) -> bool:
    """Whether all that is unsafe is a range too narrow."""
    unsafe = [check.cured for check in reasons_of(words) if check.harm == "unsafe"]
    return bool(words.results.answer and unsafe) and all(refit and refit.kind == "errors" for refit in unsafe)


def only_the_size_fails(words: Phrases) -> bool:
    """Whether each unsafe fault has been refitted, and every refit is clear in the answer's own direction."""
    results, answer = words.results, words.results.answer
    effect = words.leading_effect
    if results.verdict.grade != "unsafe" or not (answer and answer.clear and effect and effect.direction):
        return False
    if results.details.question not in ("effect", "trial", "gap") or only_the_range_fails(words):
        return False
    limits = [check for check in results.checks if check.limits_answer]
    # Rows that look like errors are to be checked before anything is concluded.
    unsafe = [check for check in limits if check.harm == "unsafe"]
    if any(check.cured is None or check.kind in ("code", "odd_value", "units") for check in unsafe):
        return False
    refits = [check.cured.effect for check in limits if check.cured]
    return all((each.change, each.direction) == (effect.change, effect.direction) for each in refits)


def single_turn(words: Phrases) -> Check | None:
    """A peak or a trough in the focus, where nothing else puts the link in doubt."""
    results, reasons = words.results, reasons_of(words)
    if results.details.question != "effect" or results.since or results.outcomes or not reasons:
        return None
    if results.by and (
        results.groups_differ or results.verdict.grade != "unsafe"
    ):  # page 1 is about the groups
        return None
    chief, *others = reasons
    is_alone = not any(check.harm in ("open", "unsafe") for check in others)
    return chief if "turn" in chief.figures and is_alone else None


def in_full(check: Check) -> str:
    return paragraph(as_sentence(check), check.text)


def _text(words: Phrases) -> str:
    results = words.results
    grade = results.verdict.grade
    subject = "answer" if results.answer else results.details.question
    if grade != "solid":
        return say(f"verdict.text.{grade}.{subject}")
    others = results.refits[1:]
    if outside := [refit for refit in others if not refit.inside]:
        if all(refit.kind == "column" for refit in outside):
            return say("verdict.text.outside_by_column", variable=words.column(outside[0].variable))
        return say("verdict.text.outside")
    is_one_range = not results.answer or len(results.answer.effects) == 1
    if (
        others and is_one_range and results.details.question != "gap"
    ):  # whose page gives no range with two ends
        return say("verdict.text.inside", count=len(others))
    return say(f"verdict.text.solid.{subject}")
