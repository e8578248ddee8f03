"""The headline and the lead for a variable with three levels or more."""

from __future__ import annotations

import math
from collections.abc import Sequence

from reportgen.results import BLANK, MOST_NAMED, Answer, Change, Effect, EffectDetails, PlainFigures, Range
from reportgen.wording.first_page.effect_charts import is_disputed, is_mixed
from reportgen.wording.first_page.page import (
    Page,
    basis,
    estimate_sentence,
    range_sentence,
    topic,
    topic_of_contrast,
)
from reportgen.wording.first_page.plain_figures import at_either_end, estimated, has_fair_levels
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import reasons_of

HUNDREDS = Range(2, 0, math.inf)  # of percent, which is rounded too coarsely to check against the chart


def finding(words: Phrases, answer: Answer, details: EffectDetails) -> Page:
    if not answer.clear:
        return _not_clear(words, answer, details)
    quoted, plain = words.quoted_gaps, details.plain
    if not quoted:
        return Page(topic(words, answer.effect.change), say("effect.headline.differs"), say("effect.no_pair"))
    if quoted.kind == "reference":
        against = _against_reference if len(answer.effects) <= MOST_NAMED else _many_against_reference
        found = against(words, answer, quoted.gaps)
        other = _other_gap(words, quoted.other) if quoted.other else None
        return found._replace(lead=paragraph(found.lead, other))
    if quoted.kind == "widest" and plain and plain.groups and has_fair_levels(words, plain):
        return _highest_and_lowest(words, details, quoted.chief)
    return _one_gap(words, details, quoted.chief)


def _not_clear(words: Phrases, answer: Answer, details: EffectDetails) -> Page:
    widest, plain, heading = details.widest, details.plain, topic(words, answer.effect.change)
    if trend := words.trend_in_order:
        first, last = (words.quoted(answer.variable, level) for level in trend.levels)
        finding = say(f"effect.headline.in_order.{trend.kind}", first=first, last=last)
        return Page(heading, finding, say("effect.in_order"))
    if is_mixed(words) and widest and plain:
        lead = say("effect.many_mixed", average=words.average, **_extremes(words, plain, widest))
        why = say("effect.why_mixed") if reasons_of(words)[0].name != "borderline" else None
        return Page(heading, say("effect.headline.mixed"), paragraph(lead, _widest(words, widest), why))
    if not widest:
        lead = estimate_sentence(words, answer.effect, words.contrast(answer.effect.change))
    elif widest.direction and plain and plain.groups and has_fair_levels(words, plain):
        # Of many gaps, chance alone makes one wide.
        lead = say("effect.many_by_chance", average=words.average, **_extremes(words, plain, widest))
    else:
        contrast = words.contrast(widest.change)
        lead = say("effect.widest_by_chance", contrast=contrast, **_figures(words, widest))
    return Page(heading, say(f"effect.headline.many_alike.{basis(details.held_constant)}"), lead)


def _against_reference(words: Phrases, answer: Answer, named: Sequence[Effect]) -> Page:
    """A few levels, each with its figure and its range."""
    roughest = max(named, key=lambda gap: gap.margin)  # whose rounding they all take
    headline = listed([_sized(words, gap, words.difference(gap, like=roughest)) for gap in named])
    if unclear := [_where(words, gap) for gap in answer.effects if not gap.direction]:
        headline = say("effect.reference.some", clear=headline, unclear=listed(unclear, last="either"))
    ranges = [_sized(words, gap, words.between(gap)) for gap in answer.effects]
    lead = say("effect.reference.ranges", ranges=listed(ranges, separate=True))
    change = answer.effect.change
    reference = _group(words, change.variable, change.reference)
    headline = say("effect.reference.headline", reference=reference, levels=headline)
    return Page(topic(words, change), headline, lead)


def _many_against_reference(words: Phrases, answer: Answer, largest: Sequence[Effect]) -> Page:
    """The headline has every level that is clear, so that none of them is taken for the only ones."""
    sides, lead = [], []
    reference = _group(words, answer.variable, answer.effect.change.reference)
    for gap in largest:
        gaps = [each for each in answer.effects if each.direction == gap.direction]
        way = say(f"doubt.unsafe.way.{words.way(gap.direction)}")
        where = _some(words, gaps, min(MOST_NAMED + 1, words.most_names))
        if len(gaps) == len(answer.effects):
            where = say("effect.reference.every", count=len(gaps))
        elif where != (names := _some(words, gaps, words.most_names - 2)):
            lead.append(say("effect.reference.which", average=words.average, way=way, where=names))
        sides.append({"way": way, "where": where})
    for gap, which in zip(largest, ("largest", "largest_other_way"), strict=False):
        figures = _figures(words, gap) | {"where": _where(words, gap), "average": words.average}
        lead.append(say(f"effect.reference.{which}", reference=reference, **figures))
    if unclear := [gap for gap in answer.effects if not gap.direction]:
        lead.append(
            say("effect.reference.unclear", where=_some(words, unclear, words.most_names - 2, "the_rest"))
        )
    headline = say("effect.reference.one_way", reference=reference, **sides[0])
    if sides[1:]:
        headline = say("effect.reference.both_ways", first=headline, **sides[1])
    return Page(topic(words, answer.effect.change), headline, paragraph(*lead))


def _where(words: Phrases, gap: Effect) -> str:
    return say("phrases.where.named", level=_group(words, gap.change.variable, gap.change.level))


def _sized(words: Phrases, gap: Effect, size: str) -> str:
    return say("effect.reference.level", size=size, where=_where(words, gap))


def _some(words: Phrases, gaps: Sequence[Effect], most: int, counted: str = "many") -> str:
    """'for a and b', or else how many they are."""
    if len(gaps) > max(most, 2):
        return say(f"effect.reference.{counted}", count=len(gaps))
    names = [_group(words, gap.change.variable, gap.change.level) for gap in gaps]
    return say("phrases.where.named", level=listed(names))


def _other_gap(words: Phrases, gap: Effect) -> str:
    """Two levels on either side of the reference may differ more surely than either does from it."""
    change = gap.change
    first, last = (_group(words, change.variable, level) for level in (change.level, change.reference))
    return say("effect.reference.other_gap", first=first, last=last)


def _group(words: Phrases, column: str, level: str | None) -> str:
    """Under a heading that names the column, so that a code need not repeat it."""
    if level != BLANK and words.is_coded(column, level):
        return say("effect.reference.code", level=words.quoted(column, level))
    return words.name(column, level)


def _one_gap(words: Phrases, details: EffectDetails, gap: Effect) -> Page:
    headline = say(
        "effect.headline.clear", difference=words.difference(gap), contrast=words.contrast(gap.change)
    )
    wider = say("effect.wider_gaps") if details.widest and details.widest.change != gap.change else None
    which = say("effect.widest_of_several" if words.quotes("widest") else "effect.surest")
    lead = paragraph(range_sentence(words, gap), which, wider)
    return Page(topic_of_contrast(words, gap.change), headline, lead)


def _highest_and_lowest(words: Phrases, details: EffectDetails, widest: Effect) -> Page:
    plain = details.plain
    assert plain
    which = say("effect.extremes.all", count=len(plain.groups))
    if plain.hidden:
        which = say("effect.extremes.hidden", count=plain.hidden)
    constant = words.check("no_information")
    if constant and constant.kind == "no_events" and constant.variable == plain.variable:
        names = [words.quoted(plain.variable, level) for level in constant.levels]
        which = say("effect.extremes.aside", levels=listed(names, 3))
    return Page(
        _extremes_topic(words, plain),
        say("effect.headline.extremes", **_extremes(words, plain, widest)),
        paragraph(which, _tie(words, plain, widest), _widest(words, widest), _leads(words, details)),
    )


def _tie(words: Phrases, plain: PlainFigures, widest: Effect) -> str | None:
    for group in at_either_end(words, plain.groups):
        if group.level not in (widest.change.level, widest.change.reference):
            figure = words.figure(estimated(words, group)).text
            return say("effect.tied", figure=figure, where=words.where(plain.variable, group.level))
    return None


def _leads(words: Phrases, details: EffectDetails) -> str | None:
    if not details.leads:
        return None
    if is_disputed(words):  # no gap is then called clear, but a tie still is one
        ties = [_two_levels(words, each.change) for each in details.leads if not each.direction]
        if len(ties) < 2:
            return say("effect.leads.tie", pair=ties[0]) if ties else None
    top, bottom = ("clear" if each.direction else "unclear" for each in details.leads)
    above, below = (_two_levels(words, each.change) for each in details.leads)
    return say(f"effect.leads.{top}.{bottom}", top=above, bottom=below)


def _two_levels(words: Phrases, change: Change) -> str:
    first, last = (words.quoted(change.variable, level) for level in (change.level, change.reference))
    # Bare numbers would be read as amounts.
    return say("phrases.list.two" if first.startswith("“") else "effect.two_codes", first=first, last=last)


def _extremes_topic(words: Phrases, plain: PlainFigures) -> str:
    """It names the variable too, where its levels will not."""
    if all(words.is_coded(plain.variable, group.level) for group in plain.groups):
        return say("first_page.topic.alone", outcome=words.first_page_quantity)
    return say("first_page.topic.by", outcome=words.first_page_quantity, focus=words.set_off(plain.variable))


def _extremes(words: Phrases, plain: PlainFigures, widest: Effect) -> dict[str, str]:
    """The levels that are highest and lowest, like for like."""
    figures = {group.level: words.figure(estimated(words, group)).text for group in plain.groups}
    change = widest.change
    return {"high": figures[change.level], "low": figures[change.reference], **words.sides(change)}


def _widest(words: Phrases, widest: Effect) -> str:
    if multiples := words.times(widest, least=HUNDREDS):
        times, low, high = multiples
        return say("effect.widest.times", times=times, low=low, high=high)
    return say(
        "effect.widest.percent" if words.in_percent else "effect.widest.amount", **_figures(words, widest)
    )


def _figures(words: Phrases, effect: Effect) -> dict[str, str]:
    return {"difference": words.difference(effect), "between": words.between(effect)}
