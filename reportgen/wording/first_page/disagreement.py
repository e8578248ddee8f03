"""What to say under the plain figures, where they would seem to contradict the answer."""

from __future__ import annotations

from collections.abc import Sequence

from reportgen.results import Answer, Effect, EffectDetails, GapDetails, PlainGroup
from reportgen.wording.first_page.plain_figures import differ_from_plain
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say


def against_the_answer(words: Phrases, answer: Answer, details: EffectDetails) -> str:
    groups = details.plain.groups if details.plain else ()
    if len(groups) < 2:
        return ""
    how = None
    if len(answer.effects) > 1:
        how = say("first_page.caption.reordered") if _reordered(words, groups) else None
    elif _reversed(words, answer.effect, groups):
        how = say("first_page.caption.reversed")
    return paragraph(how, _why(words, answer, details, groups, bool(how)))


def against_the_gaps(words: Phrases, details: GapDetails) -> str:
    if not (details.held_constant and details.gaps):
        return ""
    ours, theirs = (group.means for group in details.groups)
    if any(_against(words, gap, *means) for gap, *means in zip(details.gaps, ours, theirs, strict=True)):
        return paragraph(say("first_page.caption.gap_reversed"), say("first_page.caption.adjusted"))
    return ""


def _why(
    words: Phrases, answer: Answer, details: EffectDetails, groups: Sequence[PlainGroup], disagree: bool
) -> str | None:
    """The table's title has said that nothing is allowed for, which is enough unless the two disagree."""
    if details.held_constant:
        if disagree:
            return say("first_page.caption.adjusted")
        # A waterfall starts from a difference at face value, which a reader checks against the table.
        checked = details.moved and answer.effect.change.kind == "level" and len(answer.effects) == 1
        return say("first_page.caption.estimated") if checked and words.results.model.logged else None
    if words.is_typical:
        return say("first_page.caption.typical")
    if answer.effect.change.kind == "level":
        return say("first_page.caption.estimated") if differ_from_plain(words, groups) else None
    has_bars = not words.results.relation and differ_from_plain(words, groups)
    return say("first_page.caption.trend") if disagree or has_bars else None


def _reversed(words: Phrases, effect: Effect, groups: Sequence[PlainGroup]) -> bool:
    first, last = groups[0], groups[-1]
    if effect.change.kind == "level":
        by_level = {group.level: group for group in groups}
        if not {effect.change.level, effect.change.reference} <= by_level.keys():
            return False
        first, last = by_level[effect.change.reference], by_level[effect.change.level]
    return _against(words, effect, last.mean, first.mean)


def _against(words: Phrases, effect: Effect, ours: float, theirs: float) -> bool:
    return _above(words, theirs, ours) if effect.estimate > 0 else _above(words, ours, theirs)


def _reordered(words: Phrases, groups: Sequence[PlainGroup]) -> bool:
    """Whether the table has another group at the top than the answer does, or at the bottom."""
    means = [group.mean for group in sorted(groups, key=lambda group: group.adjusted)]
    return _above(words, max(means), means[-1]) or _above(words, means[0], min(means))


def _above(words: Phrases, one: float, other: float) -> bool:
    """As the table prints them."""
    return one > other and words.figure(one).text != words.figure(other).text
