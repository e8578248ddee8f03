"""A change to the model, in words."""

from __future__ import annotations

from collections.abc import Sequence

from reportgen.results import CureStep
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import say


def describe_steps(words: Phrases, steps: Sequence[CureStep]) -> str:
    """What follows 'with': 'the log of price and a squared term in area'."""
    phrases = []
    added = [column for step in steps if step.kind == "add" for column in step.variables]
    if added:
        phrases.append(say("cures.step.add", labels=words.labels(added)))
    phrases += [_step(words, step) for step in steps if step.kind != "add"]
    return listed(phrases)


def _step(words: Phrases, step: CureStep) -> str:
    outcome = words.measured_label
    labels = [words.label(column) for column in step.variables]
    if step.kind == "log_outcome" and labels:
        return say("cures.step.logs", labels=listed([outcome, *labels]))
    if not labels:
        return say(f"cures.step.{step.kind}", outcome=outcome)
    return say(f"cures.step.{step.kind}", label=labels[0], other=labels[-1])
