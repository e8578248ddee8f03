"""Which findings are causes, and in what order. A finding is named by its check, or as check.kind."""

from __future__ import annotations

from collections.abc import Sequence

from reportgen.results import Check
from reportgen.verdict.rule import gravity

# Bad values can pass for any other fault.
FIRST = ("perfect_fit", "disguise", "unusual_rows.code", "unusual_rows.odd_value", "unusual_rows.units")
# Between these two lists come the faults of design, in the order of the checks.
LAST = (
    "unusual_rows",
    "one_subject",
    "other_models",
    "left_out",
    "revenue",
    "lost_rows",
    "overlap",
    "accuracy",
    "ranges",
    "borderline",
    "few_rows",
    "not_judged",
)


def causes(checks: Sequence[Check]) -> list[Check]:
    """The findings that limit the answer, the chief one first, and without its symptoms."""
    limits = [check for check in checks if check.limits_answer]
    limits.sort(key=lambda check: (-gravity(check.harm), _place(check)))
    return [check for check in limits if not _is_symptom(check, limits[0])]


def _is_symptom(check: Check, chief: Check) -> bool:
    """A refit shares the model's faults, so what it shows means little until an earlier one is mended."""
    if check.name == "borderline":
        return check is not chief
    if chief.harm != "unsafe" or check.cured is None or check.cured.kind == "errors":
        return False
    return _place(check) > _place(chief)


def _place(check: Check) -> int:
    order = [*FIRST, None, *LAST]
    for name in (f"{check.name}.{check.kind}", check.name):
        if name in order:
            return order.index(name)
    return order.index(None)
