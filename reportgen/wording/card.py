"""The report card, and what to do next."""

from __future__ import annotations

from reportgen.document import Verdict
from reportgen.wording.patterns import pattern_verdicts
from reportgen.wording.phrases import Words

LINES = 6
STEPS = 3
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


def next_steps(words: Words) -> list[str]:
    results = words.results
    checks = sorted(
        (c for c in results.checks if c.status != "fine" and c.advice), key=lambda c: SEVERITY[c.status]
    )
    steps = [str(check.advice) for check in checks if check.status == "problem"]
    scale, clusters = results.model.log_vs_level, results.model.patterns["clusters"]
    if results.suggested:
        steps.append(f"Refit with {results.suggested.description}, and compare the results.")
    elif scale and scale.recommendation == ("level" if words.logged else "log"):
        steps.append(
            f"Refit in {'amounts' if words.logged else 'percentages'}, which describe {words.outcome} better."
        )
    elif results.model.patterns["curve"].detected:
        steps.append("Do not rely on predictions at the extremes, where the model's shape fits worst.")
    if clusters.detected and clusters.variable is None:
        steps.append(f"Find out what divides the {words.rows} into groups, and record it.")
    steps += [str(check.advice) for check in checks if check.status == "caution"]
    if results.answer and not results.answer.effect.amount.direction:
        steps.insert(
            0,
            f"Plan on the whole range, {words.span(results.answer.effect)}, and not on the single estimate.",
        )
    if not steps:
        changes = "Before acting on a link as if it were a cause, test it in a trial."
        steps = [f"The checks call for no change to the model. {changes}" if not warns(words) else changes]
    return steps[:STEPS]
