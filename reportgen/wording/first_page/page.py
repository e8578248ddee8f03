"""What each kind of question puts on page 1, and the lines that several of them share."""

from __future__ import annotations

from typing import NamedTuple

from reportgen.document import Figure, ReportTable
from reportgen.results import Change
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import say


class Page(NamedTuple):
    topic: str  # the headline's first line
    finding: str  # and its second
    lead: str
    figure: Figure | None = None
    table: ReportTable | None = None
    has_range: bool = True
    shorter: Page | None = None  # in its place, if long names make it too long


def topic(words: Phrases, change: Change) -> str:
    """It names the variable too, where the finding's own words will not."""
    sides = (change.level, change.reference)
    if change.kind == "level" and not any(words.is_coded(change.variable, side) for side in sides):
        return say("first_page.topic.by", outcome=words.outcome, focus=words.label(change.variable))
    return say("first_page.topic.alone", outcome=words.outcome)


def like_for_like(words: Phrases, held_constant: tuple[str, ...]) -> str:
    """What the phrase means in this report."""
    if not held_constant:
        return ""
    return say("first_page.like_for_like", controls=words.labels(held_constant, 5))


def basis(held_constant: tuple[str, ...]) -> str:
    """Picks between the two forms of a sentence."""
    return "adjusted" if held_constant else "plain"
