"""Page 1 for one variable: a number, two levels or many."""

from __future__ import annotations

from dataclasses import replace

from reportgen.results import Answer, Effect, EffectDetails, PlainFigures, Slopes
from reportgen.wording import numbers as show
from reportgen.wording.first_page.effect_charts import effect_figure
from reportgen.wording.first_page.page import Page, basis, like_for_like, topic
from reportgen.wording.first_page.plain_figures import plain_table
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say


def page(words: Phrases, answer: Answer, details: EffectDetails) -> Page:
    found = finding(words, answer, details)
    cause = say(f"effect.no_proof.{basis(details.held_constant)}")
    return illustrated(words, answer, details, found._replace(lead=paragraph(found.lead, cause)))


def illustrated(words: Phrases, answer: Answer, details: EffectDetails, found: Page) -> Page:
    """With a shorter form, whose chart does without its explanation."""
    figure = effect_figure(words, answer, details)
    found = found._replace(
        figure=figure, table=plain_table(words, details.plain, basis(details.held_constant))
    )
    if not figure or words.most_names > 2:
        return found
    return found._replace(
        shorter=found._replace(figure=replace(figure, subtitle=like_for_like(words, details.held_constant)))
    )


def finding(words: Phrases, answer: Answer, details: EffectDetails) -> Page:
    """The headline and the lead, but for what may be said of cause."""
    if answer.conclusion == "negligible":
        return _negligible(words, answer, details)
    if len(answer.effects) > 1:
        return _many_levels(words, answer, details)
    varying = [each for each in slopes_of(words, answer) if each.clear]
    turning = [each for each in varying if {-1, 1} <= {effect.direction for effect in each.effects}]
    if turning:
        return _both_ways(words, answer.effect, turning[0])
    found = _clear(words, answer.effect, details) if answer.clear else _unclear(words, answer.effect, details)
    if answer.effect.change.together:
        return found._replace(lead=paragraph(found.lead, say("effect.with_lags")))
    if varying:
        return found._replace(lead=paragraph(found.lead, say("effect.varies", **_ends(words, varying[0]))))
    return found._replace(lead=paragraph(found.lead, _at_face_value(words, answer.effect, details)))


def slopes_of(words: Phrases, answer: Answer) -> tuple[Slopes, ...]:
    return next(each.slopes for each in words.results.associations if each.variable == answer.variable)


def _clear(words: Phrases, effect: Effect, details: EffectDetails) -> Page:
    change, form = effect.change, basis(details.held_constant)
    between = words.between(effect)
    if words.yes_or_no and change.kind == "level":
        first, second = (show.level(each, words.measured) for each in (effect.reached, effect.base))
        if first != second:
            headline = say("effect.headline.two_chances", first=first, second=second, **words.sides(change))
            return Page(topic(words, change), headline, say(f"effect.two_chances.{form}", between=between))
    headline = say(
        "effect.headline.clear", difference=words.difference(effect), contrast=words.contrast(change)
    )
    return Page(topic(words, change), headline, say(f"effect.clear.{form}", between=between))


def _unclear(words: Phrases, effect: Effect, details: EffectDetails) -> Page:
    change, form = effect.change, basis(details.held_constant)
    kind = "difference" if change.kind == "level" else "link"
    focus = words.column(change.variable) if kind == "difference" else words.label(change.variable)
    headline = say(f"effect.headline.no_clear_{kind}.{form}", focus=focus)
    return Page(say("first_page.topic.alone", outcome=words.outcome), headline, _range(words, effect, form))


def _range(words: Phrases, effect: Effect, form: str) -> str:
    return say(f"effect.range.{form}", between=words.between(effect), contrast=words.contrast(effect.change))


def _negligible(words: Phrases, answer: Answer, details: EffectDetails) -> Page:
    form, focus = basis(details.held_constant), words.label(answer.variable)
    furthest = max(answer.effects, key=lambda effect: abs(effect.estimate) + effect.margin)
    return Page(
        say("first_page.topic.by", outcome=words.outcome, focus=focus),
        say(f"effect.headline.negligible.{form}"),
        paragraph(
            _range(words, furthest, form), too_small(words, answer), _at_face_value(words, furthest, details)
        ),
    )


def too_small(words: Phrases, answer: Answer) -> str:
    if words.in_percent:
        return say("effect.too_small", matters=show.percent(answer.matters))
    return say("effect.too_small", matters=show.gap(answer.matters, words.measured))


def _at_face_value(words: Phrases, effect: Effect, details: EffectDetails) -> str:
    alone = details.alone
    if not alone or alone.change != effect.change:
        return ""
    if not details.moved and alone.estimate * effect.estimate > 0:
        return ""
    return say("effect.face_value", difference=words.difference(alone, like=effect))


def _ends(words: Phrases, slopes: Slopes) -> dict[str, str]:
    """Of a curve, its two ends; of groups, the lowest and the highest."""
    effects = slopes.effects
    if isinstance(effects[0].at, str):
        effects = tuple(sorted(effects, key=lambda effect: effect.estimate))
    first, last = effects[0], effects[-1]
    return {
        "by": words.label(slopes.by),
        "first": words.difference(first),
        "here": words.where(slopes.by, first.at),
        "last": words.difference(last),
        "there": words.where(slopes.by, last.at),
    }


def _both_ways(words: Phrases, effect: Effect, slopes: Slopes) -> Page:
    """An average would hide effects in both directions."""
    change = effect.change
    kind = "curve" if slopes.by == change.variable else "groups"
    return Page(
        say("first_page.topic.by", outcome=words.outcome, focus=words.label(change.variable)),
        say(f"effect.headline.both_ways.{kind}", by=words.label(slopes.by)),
        say("effect.both_ways", contrast=words.contrast(change), **_ends(words, slopes)),
    )


def _many_levels(words: Phrases, answer: Answer, details: EffectDetails) -> Page:
    form, focus, widest = basis(details.held_constant), words.label(answer.variable), details.widest
    alone = say("first_page.topic.alone", outcome=words.outcome)
    if not answer.clear:
        headline = say(f"effect.headline.no_clear_difference.{form}", focus=focus)
        if widest and widest.direction and details.plain:  # of many gaps, chance alone makes one wide
            lead = say(f"effect.many_by_chance.{form}", **extremes(words, details.plain))
            return Page(alone, headline, lead, has_range=False)
        return Page(alone, headline, _range(words, widest or answer.effect, form))
    if not (widest and widest.direction and details.plain):
        return Page(alone, say("effect.headline.differs", focus=focus), _range(words, answer.effect, form))
    return Page(
        extremes_topic(words, details.plain),
        say("effect.headline.extremes", **extremes(words, details.plain)),
        say(f"effect.widest.{form}", between=words.between(widest), contrast=words.contrast(widest.change)),
    )


def extremes_topic(words: Phrases, plain: PlainFigures) -> str:
    """It names the variable too, where its levels will not."""
    if all(words.is_coded(plain.variable, group.level) for group in plain.groups):
        return say("first_page.topic.alone", outcome=words.quantity)
    return say("first_page.topic.by", outcome=words.quantity, focus=words.label(plain.variable))


def extremes(words: Phrases, plain: PlainFigures) -> dict[str, str]:
    """The levels that are lowest and highest, like for like."""
    lowest, *_, highest = sorted(plain.groups, key=lambda group: group.adjusted)
    column = plain.variable
    there = words.where(column, highest.level)
    if words.is_coded(column, lowest.level) and words.is_coded(column, highest.level):
        there = say("phrases.where.coded_again", level=words.quoted(column, highest.level))
    low, high = words.figure(lowest.adjusted).text, words.figure(highest.adjusted).text
    return {"low": low, "here": words.where(column, lowest.level), "high": high, "there": there}
