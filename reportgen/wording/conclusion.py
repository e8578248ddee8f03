"""Whether the answer survived the alternatives."""

from __future__ import annotations

from reportgen.document import Verdict
from reportgen.results import Alternative, Answer
from reportgen.wording.phrases import Words

ANOTHER_SIZE = 1.5  # a ratio to the answer, for an estimate that is also outside its range


def conclusion(words: Words) -> Verdict | None:
    answer = words.results.answer
    if answer is None or len(answer.alternatives) < 2:
        return None
    own, *others = answer.alternatives
    direction = answer.effect.amount.direction
    if own.effect.amount.direction != direction:
        text = "The sample on which alternatives are tried is too small to test this conclusion."
        return Verdict("unknown", "The conclusion could not be put to the test", text)
    if differing := [each for each in others if each.effect.amount.direction != direction]:
        # A method before an extra variable, a reversal before a loss of clarity, and then the simplest.
        first = min(
            differing,
            key=lambda a: (a.kind == "column", a.effect.amount.direction * direction, len(a.description)),
        )
        opening = (
            (f"changed in {len(differing)} of {len(others)} alternative analyses")
            if others[1:]
            else "did not survive"
        )
        found = words.difference(first.effect, not words.logged if first.kind == "scale" else None)
        care = " But that variable may be a consequence and not a cause." * (first.kind == "column")
        text = (
            f"The conclusion {opening}: {first.description}, we find {found}.{care}{_baseline(words, answer)}"
        )
        return Verdict("caution", "The conclusion depends on choices in the analysis", text)
    return _survived(words, answer, others)


def _survived(words: Words, answer: Answer, others: list[Alternative]) -> Verdict:
    own, baseline = words.measure(answer.alternatives[0].effect), _baseline(words, answer)
    ordered = sorted((each.effect for each in others), key=lambda effect: words.measure(effect).estimate)
    low, high = (words.size(effect, like=answer.effect) for effect in (ordered[0], ordered[-1]))
    span = f"estimates from {low} to {high}" if low != high else f"an estimate of {low}"
    tried = {
        1: (f"the one alternative we tried ({others[0].description})"),
        2: "both alternative analyses we tried",
    }
    analyses = tried.get(len(others), f"all {len(others)} alternative analyses we tried")
    sizes = [words.measure(effect).estimate for effect in ordered]
    apart = [size / own.estimate for size in sizes if own.direction and not own.low <= size <= own.high]
    if any(not 1 / ANOTHER_SIZE < ratio < ANOTHER_SIZE for ratio in apart):
        text = f"The direction survived {analyses}, but the size is less sure, with {span}.{baseline}"
        return Verdict("caution", "The direction holds, but the size varies", text)
    return Verdict(
        "fine", "The conclusion holds up", f"The conclusion survived {analyses}, with {span}.{baseline}"
    )


def _baseline(words: Words, answer: Answer) -> str:
    own = words.size(answer.alternatives[0].effect, like=answer.effect)
    return f" These use a sample, on which the reported model gives {own}." if words.on_sample else ""
