"""Page 1 for one variable: a number, two levels or many."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.results import Answer, Effect, EffectDetails, Series, Slopes
from reportgen.rounding import places_for
from reportgen.wording import numbers as show
from reportgen.wording.first_page import levels
from reportgen.wording.first_page.disagreement import against_the_answer
from reportgen.wording.first_page.effect_charts import effect_figure
from reportgen.wording.first_page.page import (
    Page,
    basis,
    estimate_sentence,
    is_outside_the_range,
    like_for_like,
    outcome_alone,
    range_sentence,
    topic,
    topic_of_contrast,
    with_right_range,
)
from reportgen.wording.first_page.plain_figures import can_occur, plain_table
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import paragraph, say
from reportgen.wording.verdict import reasons_of


def page(words: Phrases, answer: Answer, details: EffectDetails) -> Page:
    return completed(words, answer, details, finding(words, answer, details))


def about_cause(words: Phrases, answer: Answer, held_constant: tuple[str, ...]) -> str:
    if words.results.spec.get("randomised") and not words.check("comparable"):
        what = say("trial.by_lot.groups")
        if answer.effect.change.kind != "level":
            what = say("trial.by_lot.values", focus=words.column(answer.variable))
        return say(
            "trial.by_lot.clear" if answer.clear or words.trend_in_order else "trial.by_lot.unclear",
            what=what,
        )
    return say(f"effect.no_proof.{basis(held_constant)}")


def completed(words: Phrases, answer: Answer, details: EffectDetails, found: Page) -> Page:
    """With what was allowed for, what may be said of cause, the chart and the plain figures."""
    alike = like_for_like(words, details.held_constant)
    cause = about_cause(words, answer, details.held_constant)
    table = plain_table(words, details.plain, basis(details.held_constant))
    return found._replace(
        lead=paragraph(found.lead, alike, cause),
        figure=effect_figure(words, answer, details),
        table=table and replace(table, caption=against_the_answer(words, answer, details)),
    )


def finding(words: Phrases, answer: Answer, details: EffectDetails) -> Page:
    """The headline, and the lead as far as the range."""
    if answer.conclusion == "negligible":
        return _negligible(words, answer, details)
    if len(answer.effects) > 1:
        return levels.finding(words, answer, details)
    varying = [each for each in slopes_of(words, answer) if each.clear]
    turning = [each for each in varying if {-1, 1} <= {effect.direction for effect in each.effects}]
    if turning:
        return _both_ways(words, answer.effect, turning[0])
    found = _clear(words, answer.effect, details) if answer.clear else _unclear(words, answer.effect, details)
    found = found._replace(lead=paragraph(found.lead, against_matters(words, answer)))
    curves = [each for each in varying if each.by == answer.variable]
    if not answer.clear and any(part.direction for each in curves for part in each.effects):
        found = found._replace(finding=say("first_page.in_part", focus=words.label(answer.variable)))
    if answer.effect.change.together:
        return found._replace(lead=paragraph(found.lead, say("effect.with_lags")))
    if varying and "bend" not in {check.name for check in reasons_of(words)}:  # which has its own figures
        return found._replace(lead=paragraph(found.lead, _varies(words, varying[0])))
    return found


def slopes_of(words: Phrases, answer: Answer) -> tuple[Slopes, ...]:
    return next(each.slopes for each in words.results.associations if each.variable == answer.variable)


def _clear(words: Phrases, effect: Effect, details: EffectDetails) -> Page:
    change = effect.change
    heading = topic_of_contrast(words, change)
    in_chances = words.yes_or_no and not words.in_odds
    if in_chances and change.kind == "level" and can_occur(words, effect.reached, effect.base):
        first, second = (words.figure(each).text for each in (effect.reached, effect.base))
        if first != second:
            headline = say(
                f"effect.headline.two_chances.{basis(details.held_constant)}",
                first=first,
                second=second,
                **words.sides(change),
            )
            form = "disputed" if is_outside_the_range(words, effect) else "range"
            lead = say(f"effect.two_chances.{form}", **words.ends(with_right_range(words, effect)))
            return Page(heading, headline, lead)
    bends = any(check.name == "bend" for check in reasons_of(words))  # whose headline says so in any case
    varies = in_chances and change.kind != "level" and not bends
    headline = say(
        "effect.headline.on_average" if varies else "effect.headline.clear",
        difference=words.difference(effect),
        contrast=words.contrast(change),
    )
    return Page(heading, headline, range_sentence(words, effect))


def _unclear(words: Phrases, effect: Effect, details: EffectDetails) -> Page:
    change, form = effect.change, basis(details.held_constant)
    if words.is_unproven_trend:
        blanks = {"difference": words.difference(effect), "contrast": words.contrast(change)}
        lead = say("effect.unproven_trend.lead", between=words.between(effect))
        return Page(outcome_alone(words), say("effect.unproven_trend.headline", **blanks), lead)
    if change.kind == "level":
        headline = say(f"effect.headline.two_alike.{form}", both=words.both(change))
        return Page(topic(words, change), headline, _estimate(words, effect))
    headline = say(f"effect.headline.no_clear_link.{form}", focus=words.label(change.variable))
    return Page(outcome_alone(words), headline, _estimate(words, effect))


def _estimate(words: Phrases, effect: Effect) -> str:
    return estimate_sentence(words, effect, words.contrast(effect.change))


def _negligible(words: Phrases, answer: Answer, details: EffectDetails) -> Page:
    furthest = max(answer.effects, key=lambda effect: abs(effect.estimate) + effect.margin)
    return Page(
        topic(words, furthest.change),
        say(f"effect.headline.negligible.{basis(details.held_constant)}"),
        paragraph(_estimate(words, furthest), against_matters(words, answer)),
    )


def against_matters(words: Phrases, answer: Answer) -> str:
    """How the answer stands against the spec's `matters`."""
    if not answer.matters > 0:
        return ""
    matters = show.percent(answer.matters) if words.in_percent else show.gap(answer.matters, words.measured)
    found = words.measure(with_right_range(words, answer.effect))
    kind = "below" if answer.conclusion == "negligible" else "across"
    if found.low > answer.matters or found.high < -answer.matters:
        kind = "above"
    if kind != "below" and not answer.clear:
        ways = [words.way(end) for end in (found.low, found.high) if abs(end) > answer.matters]
        if len(ways) == 1:
            return say("effect.matters.one_way", matters=matters, way=say(f"doubt.unsafe.way.{ways[0]}"))
        return say("effect.matters.not_ruled_out", matters=matters)
    if kind != "below" and _ends_at(words, with_right_range(words, answer.effect), answer.matters):
        return say("effect.matters.edge")
    is_step = answer.effect.change.kind in ("step", "percent")
    return say(
        f"effect.matters.{kind}",
        matters=matters,
        who=say("effect.matters.per_step" if is_step else "effect.matters.who"),
    )


def _ends_at(words: Phrases, effect: Effect, matters: float) -> bool:
    """Whether the near end of the range prints as `matters` would."""
    known = words.measure(effect)
    if known is effect.percent:
        shown = show.share_within(matters, known)
    else:
        shown = show.estimate(matters, known, words.measured, unit=False)
    return show.unsigned(shown) == words.ends(effect)["near"]


def _varies(words: Phrases, slopes: Slopes) -> str:
    weakest, *_, strongest = sorted(slopes.effects, key=lambda each: abs(words.measure(each).estimate))
    here, there = (words.where_it_is(slopes.by, each.at) for each in (strongest, weakest))
    return say("effect.varies", here=here, there=there)


def _ends(words: Phrases, slopes: Slopes) -> dict[str, str]:
    """Of a curve, its two ends; of groups, the lowest and the highest."""
    effects = slopes.effects
    if isinstance(effects[0].at, str):
        effects = tuple(sorted(effects, key=lambda effect: effect.estimate))
    first, last = effects[0], effects[-1]
    return {
        "first": words.difference(first),
        "here": words.where_it_is(slopes.by, first.at),
        "low": words.level(slopes.by, first.at),
        "last": words.difference(last),
        "high": words.level(slopes.by, last.at),
        "there": words.where_it_is(slopes.by, last.at),
    }


def _both_ways(words: Phrases, effect: Effect, slopes: Slopes) -> Page:
    """An average would hide effects in both directions."""
    change = effect.change
    kind = "curve" if slopes.by == change.variable else "groups"
    blanks = {"average": words.average, "contrast": words.inner_contrast(change), **_ends(words, slopes)}
    lead = say(f"effect.both_ways.{kind}", by=words.column(slopes.by), **blanks)
    if kind == "curve" and slopes.lines and (turn := _turning_point(words, slopes.by, slopes.lines[0])):
        return Page(outcome_alone(words), turn, lead)
    return Page(
        topic(words, change), say(f"effect.headline.both_ways.{kind}", by=words.label(slopes.by)), lead
    )


def _turning_point(words: Phrases, column: str, line: Series) -> str | None:
    """Of the model's own curve, where that turns just once."""
    ways = np.sign(np.diff(line.y))
    turns = np.flatnonzero(np.diff(ways))
    if len(turns) != 1:
        return None
    at = round(line.x[turns[0] + 1], places_for(line.x[1] - line.x[0], 1))
    kind = "peak" if ways[0] > 0 else "trough"
    return say(f"effect.turn.{kind}", focus=words.column(column), turn=words.level(column, at))
