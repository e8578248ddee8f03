"""What one panel of the health page says, and what its finding harms."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from reportgen.document import Bar, Chart, HealthPanel, Standing
from reportgen.results import Range
from reportgen.wording.first_page import is_about_groups
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, say
from reportgen.wording.verdict import single_turn

Harm = Literal[
    "nothing",
    "slight",
    "rough",  # single predictions, though nothing is at fault
    "minor",
    "own_figures",  # of the variables that overlap
    "other_figures",  # and the focus is not among them
    "joined",  # page 1 takes the variables that overlap as one
    "predictions",
    "no_predictions",  # they are no better than a guess
    "answer",  # it is behind a reason of the verdict
    "unjudged",
    "not_applicable",
]
STANDINGS: dict[Harm, Standing] = {
    "nothing": "fine",
    "slight": "fine",
    "rough": "fine",
    "minor": "noted",
    "own_figures": "noted",
    "other_figures": "noted",
    "joined": "noted",
    "predictions": "noted",
    "no_predictions": "noted",
    "answer": "caution",
    "unjudged": "unknown",
    "not_applicable": "unknown",
}


@dataclass(frozen=True)
class Panel:
    anchor: str
    harm: Harm
    text: str
    chart: Chart | None = None
    name: str = ""  # where it is not the usual one

    def drawn(self, words: Phrases) -> HealthPanel:
        name = self.name or say(f"health.name.{self.anchor}")
        if self.harm == "answer" and is_about_groups(words):
            harm = say("health.harms.combined")
        elif self.harm == "answer" and single_turn(words):
            harm = say("health.harm.joined")
        elif self.harm == "answer":
            harm = say(f"health.harms.{subject(words)}")
        elif self.harm == "predictions" and subject(words) == "predictions":
            harm = say("health.harm.some_predictions")
        else:
            harm = say(f"health.harm.{self.harm}")
        return HealthPanel(name, STANDINGS[self.harm], harm, self.text, self.chart, self.anchor)


def subject(words: Phrases) -> Literal["answer", "findings", "predictions"]:
    """What the verdict is on."""
    if words.results.answer:
        return "answer"
    return "predictions" if words.results.details.question == "prediction" else "findings"


def is_a_reason(words: Phrases, check: str) -> bool:
    return any(reason.code == check for reason in words.results.verdict.reasons)


def solid_bar(label: str, value: float, text: str, strong: bool) -> Bar:
    return Bar(capital(label), Range(value, math.nan, math.nan), text, strong)
