"""One verdict, from the checks that limit the answer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from reportgen.results import Check, Grade, OpenQuestion, Pattern, PatternName, Reason, Verdict
from reportgen.verdict.causes import causes

GRADES: dict[str, Grade] = {"care": "care", "open": "open", "unsafe": "unsafe"}


def verdict(
    checks: Sequence[Check],
    patterns: Mapping[PatternName, Pattern],
    questions: Sequence[OpenQuestion],
    ignored: Mapping[str, str],
) -> Verdict:
    found = causes(checks)
    limits = [check for check in checks if check.limits_answer]
    return Verdict(
        grade=GRADES[found[0].harm] if found else "solid",
        reasons=tuple(Reason(check.name, check.variable) for check in found),
        patterns=tuple(name for name, pattern in patterns.items() if _lies_behind(name, pattern, limits)),
        questions=tuple(questions),
        ignored=dict(ignored),
    )


def _lies_behind(name: PatternName, pattern: Pattern, limits: Sequence[Check]) -> bool:
    if not pattern.detected:
        return False
    for check in limits:
        if check.cured and check.cured.kind == "cure" and check.cured.variant == name:
            return True
        if (name, check.name) == ("curve", "bend"):  # whichever variable bends most
            return True
        if name == "fan":
            behind = check.name == "stated_errors"
        else:
            about_shape = check.name in ("bend", "bent_control", "misfit", "left_out", "subjects")
            columns = {check.variable, *(check.others if check.name == "left_out" else ())}
            behind = about_shape and bool(columns & {pattern.variable, pattern.partner or pattern.variable})
        if behind:
            return True
    return False
