"""What to say under the plain figures, where they would seem to contradict the answer."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from reportgen.results import Answer, Effect, EffectDetails, GapDetails, PlainGroup
from reportgen.wording.first_page.plain_figures import FAIR_LEVEL, differ_from_plain
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say

SKEWED = 1.05  # an average over its median


def against_the_answer(words: Phrases, answer: Answer, details: EffectDetails) -> str:
    groups = details.plain.groups if details.plain else ()
    if len(groups) < 2:
        return ""
    how = None
    if answer.clear and answer.effect.change.kind != "level" and _turns(groups):
        return say("first_page.caption.turns")
    if len(answer.effects) > 1:
        if words.results.grade == "unsafe":  # its page ranks nothing
            return ""
        how = say("first_page.caption.reordered") if _reordered(words, groups) else None
    elif ends := _ends(answer.effect, groups):
        ours, theirs = ends
        has_medians = not (words.yes_or_no or words.results.model.is_rate)
        if _against(words, answer.effect, ours.mean, theirs.mean):
            if has_medians and _against(words, answer.effect, theirs.median, ours.median):
                return say("first_page.caption.averages_reversed")
            how = say("first_page.caption.reversed")
        elif has_medians and answer.clear and _against(words, answer.effect, ours.median, theirs.median):
            return say("first_page.caption.medians_reversed")
    return paragraph(how, _why(words, answer, details, groups, bool(how)))


def against_the_gaps(words: Phrases, details: GapDetails) -> str:
    if not (details.held_constant and details.gaps):
        return ""
    ours, theirs = (group.means for group in details.groups)
    both = zip(details.gaps, ours, theirs, strict=True)
    if any(gap.direction and _against(words, gap, *means) for gap, *means in both):
        return paragraph(say("first_page.caption.gap_reversed"), say("first_page.caption.adjusted"))
    return ""


def _why(
    words: Phrases, answer: Answer, details: EffectDetails, groups: Sequence[PlainGroup], disagree: bool
) -> str | None:
    """The table's title has said that nothing is allowed for, which is enough unless the two disagree."""
    if details.held_constant:
        # A waterfall starts from a difference at face value, which a reader checks against the table.
        checked = details.moved and details.question == "effect" and len(answer.effects) == 1
        checked = checked and answer.effect.change.kind == "level" and words.results.grade != "unsafe"
        logged = say("first_page.caption.logged") if checked and words.results.model.logged else None
        if disagree:
            return paragraph(say("first_page.caption.adjusted"), logged)
        if words.results.model.logged and len(answer.effects) > 1 and _far_from_plain(groups):
            return say("first_page.caption.from_percentages")
        return logged
    if words.is_typical and any(group.mean > SKEWED * group.median for group in groups):
        return say("first_page.caption.typical")
    if answer.effect.change.kind == "level":
        pooled = words.results.model.is_rate and words.results.model.family == "negative_binomial"
        why = (
            say("first_page.caption.pooled", rows=words.rows)
            if pooled
            else say("first_page.caption.estimated")
        )
        return why if differ_from_plain(words, groups) else None
    return say("first_page.caption.trend") if disagree else None


def _far_from_plain(groups: Sequence[PlainGroup]) -> bool:
    return any(not group.mean / FAIR_LEVEL <= group.adjusted <= group.mean * FAIR_LEVEL for group in groups)


def _ends(effect: Effect, groups: Sequence[PlainGroup]) -> tuple[PlainGroup, PlainGroup] | None:
    """The rows that a reader compares: a level and its reference, or the ends of a steady run of bands."""
    change, by_level = effect.change, {group.level: group for group in groups}
    if change.kind != "level":
        return (groups[-1], groups[0]) if _is_steady(groups) else None
    if change.level in by_level and change.reference in by_level:
        return by_level[change.level], by_level[change.reference]
    return None


def _is_steady(bands: Sequence[PlainGroup]) -> bool:
    """Whether the plain figures only rise, or only fall."""
    means = [band.mean for band in bands]
    return means in (sorted(means), sorted(means, reverse=True))


def _turns(bands: Sequence[PlainGroup]) -> bool:
    """Whether the plain figures rise and fall, each by enough for a reader to see two trends."""
    moves = np.diff([band.mean for band in bands])
    return bool(min(moves.max(), -moves.min()) > np.abs(moves).max() / 4)


def _against(words: Phrases, effect: Effect, ours: float, theirs: float) -> bool:
    return _above(words, theirs, ours) if effect.estimate > 0 else _above(words, ours, theirs)


def _reordered(words: Phrases, groups: Sequence[PlainGroup]) -> bool:
    """Whether the table has another group at the top than the answer does, or at the bottom."""
    means = [group.mean for group in sorted(groups, key=lambda group: group.adjusted)]
    return _above(words, max(means), means[-1]) or _above(words, means[0], min(means))


def _above(words: Phrases, one: float, other: float) -> bool:
    """As the table prints them."""
    return one > other and words.figure(one).text != words.figure(other).text
