"""One verdict, from the checks that limit the answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from reportgen.results import Check, Pattern, PatternName, Reason, Verdict


def verdict(
    checks: Sequence[Check], patterns: Mapping[PatternName, Pattern], lead: str, refits: int, unclear: bool
) -> Verdict:
    problems = [check for check in checks if check.status == "problem"]
    limits = [check for check in checks if check.limits_answer and check.status != "problem"]
    reasons = tuple(
        Reason(code=c.name, variable=c.variable, text=f"{c.title}. {c.text}") for c in (*problems, *limits)
    )
    harmful = tuple(name for name, pattern in patterns.items() if _lies_behind(name, pattern, reasons))
    what = {"answer": "the answer", "ranking": "these findings", "accuracy": "the predictions"}[lead]
    if problems:
        return Verdict("unsafe", "The figures as fitted may mislead until this is settled.", reasons, harmful)
    if limits:
        count = "one limit" if len(limits) == 1 else "these limits"
        return Verdict("care", f"You can use {what}, within {count}.", reasons, harmful)
    tried = f" We refitted it in {refits} other ways." if refits > 1 and lead == "answer" else ""
    if unclear:  # so that "solid" is not read as "there is no difference"
        what, tried = "the range", " It leaves open which way the difference runs."
    return Verdict("solid", f"Nothing we tried moves {what} enough to matter.{tried}", reasons)


def _lies_behind(name: PatternName, pattern: Pattern, reasons: Sequence[Reason]) -> bool:
    if not pattern.detected:
        return False
    if name == "fan":
        return any(reason.code == "stated_errors" for reason in reasons)
    return any(
        reason.variable and reason.variable in (pattern.variable, pattern.partner) for reason in reasons
    )
