"""What each kind of question puts on page 1, and the lines that several of them share."""

from __future__ import annotations

from typing import NamedTuple

from reportgen.document import Figure, ReportTable
from reportgen.results import Change, Effect
from reportgen.results.verdict import corrected
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import say
from reportgen.wording.verdict import reasons_of

MOST_CONTROLS = 6


class Page(NamedTuple):
    topic: str  # the headline's first line
    finding: str  # and its second
    lead: str
    figure: Figure | None = None
    table: ReportTable | None = None
    notes: tuple[str, ...] = ()  # for the foot of the page
    rows_used: int | None = None  # by separate models for groups, if the page is about those
    shorter: Page | None = None  # in its place, if long names make it too long


def topic(words: Phrases, change: Change) -> str:
    """For a finding that does not name the variable."""
    if change.is_one_result:
        return outcome_alone(words)
    return say(
        "first_page.topic.by" if change.kind == "level" or words.yes_or_no else "first_page.topic.with",
        outcome=words.outcome,
        focus=words.set_off(change.variable),
    )


def topic_of_contrast(words: Phrases, change: Change) -> str:
    """For a finding with the contrast in it, which names the variable unless its levels stand alone."""
    sides = (change.level, change.reference)
    if change.kind == "level" and not any(words.is_coded(change.variable, side) for side in sides):
        return topic(words, change)
    return outcome_alone(words)


def outcome_alone(words: Phrases) -> str:
    return say("first_page.topic.alone", outcome=words.outcome)


def of_several(words: Phrases) -> str:
    """For a page that follows one pair of many levels."""
    answer = words.results.answer
    if answer and len(answer.effects) > 1:
        return say(
            "first_page.of_several", count=len(answer.effects) + 1, focus=words.column(answer.variable)
        )
    return ""


def held_constant(words: Phrases) -> tuple[str, ...]:
    return getattr(words.results.details, "held_constant", ())


def like_for_like(words: Phrases, controls: tuple[str, ...]) -> str:
    """What the phrase means in this report."""
    if not controls:
        return ""
    if len(controls) > min(MOST_CONTROLS, words.most_names):
        return say("first_page.like_for_like.some", count=len(controls))
    absorbed = [each.variable for each in words.results.model.absorbed if each.variable in controls]
    others = [column for column in controls if column not in absorbed]
    return say(
        f"first_page.like_for_like.{'all' if not absorbed else 'both' if others else 'absorbed'}",
        controls=words.columns(others),
        absorbed=listed([words.column(column) for column in absorbed], last="either"),
    )


def estimate_sentence(words: Phrases, effect: Effect, contrast: str) -> str:
    """For a headline that gives no figure."""
    figures = {
        "difference": words.difference(effect),
        "between": words.between(with_right_range(words, effect)),
    }
    figures["average"] = words.average_outcome
    return say(
        "first_page.estimate.clear" if effect.direction else "first_page.estimate.unclear",
        contrast=contrast,
        **figures,
    )


def range_sentence(words: Phrases, effect: Effect) -> str:
    """For a headline that gives the figure."""
    if (wider := with_right_range(words, effect)) is not effect:
        return say("first_page.estimate.range", between=words.between(wider))
    if bend := next((check for check in reasons_of(words) if check.name == "bend"), None):
        variable = words.column(bend.variable)
        return say("first_page.estimate.average", variable=variable, between=words.between(effect))
    form = "disputed" if is_outside_the_range(words, effect) else "range"
    return say(f"first_page.estimate.{form}", between=words.between(effect))


def is_outside_the_range(words: Phrases, effect: Effect) -> bool:
    """Whether the verdict's chief reason gives a figure that the range would deny."""
    refits = [check.cured for check in reasons_of(words)[:1] if check.cured]
    return any(refit.effect.change == effect.change and not refit.inside for refit in refits)


def with_right_range(words: Phrases, effect: Effect) -> Effect:
    return corrected(effect, words.results.checks)


def basis(controls: tuple[str, ...]) -> str:
    """Picks between the two forms of a sentence."""
    return "adjusted" if controls else "plain"
