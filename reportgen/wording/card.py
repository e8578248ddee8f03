"""The report card: every verdict, and the six that page 1 shows."""

from __future__ import annotations

from reportgen.document import Verdict
from reportgen.wording.patterns import pattern_verdicts
from reportgen.wording.phrases import Words

LINES = 6
SEVERITY = {"problem": 0, "caution": 1, "unknown": 2, "fine": 3}


def all_verdicts(words: Words) -> dict[str, Verdict]:
    checks = {check.name: Verdict(check.status, check.title, check.text) for check in words.results.checks}
    accuracy = {name: verdict for name, verdict in checks.items() if name == "accuracy"}
    return accuracy | pattern_verdicts(words) | checks


def report_card(words: Words) -> dict[str, Verdict]:
    """The most serious first. How well the model predicts is always there."""
    ranked = sorted(all_verdicts(words).items(), key=lambda item: SEVERITY[item[1].status])
    kept = sorted(ranked, key=lambda item: item[0] != "accuracy")[:LINES]
    return dict(item for item in ranked if item in kept)


def warns(words: Words) -> bool:
    return any(verdict.status in ("caution", "problem") for verdict in all_verdicts(words).values())
