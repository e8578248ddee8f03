"""Which gaps to quote, of a variable with three levels or more. Page 1 and the checks both follow this."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import replace

from reportgen.analysis.effects.contrasts import Comparer, effect_of, effects_of
from reportgen.analysis.effects.plain import MANY_LEVELS, adjusted_by_level, fewest_shown
from reportgen.analysis.study import Study
from reportgen.results import MOST_NAMED, Effect, QuotedGaps


def quoted_gaps(study: Study, effects: Sequence[Effect], has_reference: bool) -> QuotedGaps:
    """`has_reference` is whether the reference means something, and is not just the first level."""
    widest, surest = widest_gap(study, effects), max(effects, key=lambda effect: effect.sureness)
    clearest = widest and _clearest_gap(study, effects, widest)
    if has_reference and (gaps := _against_reference(study, effects)):
        return QuotedGaps("reference", gaps, _if_it_adds(clearest or widest, effects))
    if clearest:
        return QuotedGaps("clearest", (clearest,))
    if widest and (widest.direction or not surest.direction):
        return QuotedGaps("widest", (widest,))
    return QuotedGaps("clearest", (surest,))


def widest_gap(study: Study, effects: Sequence[Effect]) -> Effect | None:
    """Of the levels that the plain figures show, the highest against the lowest, like for like."""
    ranked = _lowest_first(study, effects)
    if len(ranked) < 2:
        return None
    return effect_of(study.reported, replace(effects[0].change, level=ranked[-1], reference=ranked[0]))


def leads_at_the_ends(study: Study, effects: Sequence[Effect]) -> tuple[Effect, ...]:
    """The gap between the two highest of those levels, and that between the two lowest."""
    ranked, change = _lowest_first(study, effects), effects[0].change
    if len(ranked) < 3:
        return ()
    top, bottom = (
        effect_of(study.reported, replace(change, level=higher, reference=lower))
        for lower, higher in (ranked[-2:], ranked[:2])
    )
    return (top, bottom) if top and bottom else ()


def _against_reference(study: Study, effects: Sequence[Effect]) -> tuple[Effect, ...]:
    """The clear ones, in their own order. Of many, the largest shown, then the largest the other way."""
    clear = [gap for gap in effects if gap.direction]
    if len(effects) <= MOST_NAMED:
        return tuple(clear)
    shown = _lowest_first(study, effects)
    ranked = sorted((gap for gap in clear if gap.change.level in shown), key=lambda gap: -abs(gap.estimate))
    opposite = [gap for gap in ranked if gap.direction != ranked[0].direction]
    return (*ranked[:1], *opposite[:1])


def _if_it_adds(gap: Effect | None, effects: Sequence[Effect]) -> Effect | None:
    """A clear gap between two other levels, unless their gaps from the reference have shown it already."""
    if not (gap and gap.direction):
        return None
    ends = [each for each in effects if each.change.level in (gap.change.level, gap.change.reference)]
    return gap if len(ends) == 2 and not all(each.direction for each in ends) else None


def _clearest_gap(study: Study, effects: Sequence[Effect], widest: Effect) -> Effect | None:
    """The surest gap between two levels, if it holds where the widest does not.

    Small levels tend to the extremes, so a gap holds only if it passes Bonferroni's correction for all pairs.
    """
    ranked = _lowest_first(study, effects)
    pairs = list(itertools.combinations(ranked, 2))
    if len(ranked) > MANY_LEVELS or study.is_clear(widest.p_value * len(pairs)):
        return None
    change = effects[0].change
    comparer = Comparer(study.reported, [change.variable])
    contrasts = [comparer.contrast(replace(change, level=high, reference=low)) for low, high in pairs]
    surest = max(effects_of(study.reported, list(filter(None, contrasts))), key=lambda gap: gap.sureness)
    holds = study.is_clear(surest.p_value * len(pairs)) or (surest.direction and not widest.direction)
    return surest if holds else None


def _lowest_first(study: Study, effects: Sequence[Effect]) -> list[str]:
    sizes, adjusted = study.variables[effects[0].change.variable].levels, adjusted_by_level(effects)
    fewest = fewest_shown(sizes.values())
    shown = [level for level, size in sizes.items() if size >= fewest and level in adjusted]
    return sorted(shown, key=adjusted.__getitem__)
