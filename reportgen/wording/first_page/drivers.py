"""Page 1 with no focus: the variables that go with the outcome most."""

from __future__ import annotations

from dataclasses import replace

from reportgen.document import Bar, Bars, Figure
from reportgen.results import Association, DriversDetails, PlainFigures
from reportgen.wording.axes import outcome_axis
from reportgen.wording.first_page.effect import extremes, extremes_topic
from reportgen.wording.first_page.page import Page, topic
from reportgen.wording.first_page.plain_figures import highest_and_lowest, level_bars
from reportgen.wording.first_page.prediction import accuracy_table
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say

MOST_NAMED = 4
MOST_LEVELS = 4  # of each leader, in the chart


def page(words: Phrases, answer: None, details: DriversDetails) -> Page:
    tested = [each for each in words.results.associations if each.effects]
    clear = [each for each in tested if each.stands_out]
    table = accuracy_table(words)
    if not clear:
        names = words.labels([each.variable for each in tested], MOST_NAMED)
        lead = say("drivers.none.lead", names=names) if tested else say("drivers.none.no_variables")
        return Page(
            say("first_page.topic.alone", outcome=words.outcome),
            say("drivers.none.headline"),
            lead,
            None,
            table,
        )
    leader, *others = clear
    unclear = [each.variable for each in tested if not each.stands_out]
    plain = next((each for each in details.leaders if each.variable == leader.variable), None)
    heading, headline = _headline(words, leader, plain)
    lead = paragraph(
        say("drivers.strongest" if others else "drivers.only"),
        say("drivers.also", names=words.labels([e.variable for e in others], MOST_NAMED)) if others else None,
        say("drivers.unclear", names=words.labels(unclear, MOST_NAMED)) if unclear else None,
        say("drivers.no_proof"),
    )
    return Page(heading, headline, lead, _figure(words, details), table)


def _headline(words: Phrases, leader: Association, plain: PlainFigures | None) -> tuple[str, str]:
    effect, focus = leader.surest, words.label(leader.variable)
    if effect.change.kind == "level" and plain and len(plain.groups) > 1:
        return extremes_topic(words, plain), say("effect.headline.extremes", **extremes(words, plain))
    if not effect.direction or any(slopes.clear for slopes in leader.slopes):
        return say("first_page.topic.alone", outcome=words.outcome), say("drivers.headline", focus=focus)
    difference, contrast = words.difference(effect), words.contrast(effect.change)
    return topic(words, effect.change), say("effect.headline.clear", difference=difference, contrast=contrast)


def _figure(words: Phrases, details: DriversDetails) -> Figure | None:
    bars: list[Bar] = []
    for plain in details.leaders:
        groups = highest_and_lowest(plain.groups, MOST_LEVELS)
        if len(groups) < 2:
            continue
        highest = max(groups, key=lambda group: group.adjusted)
        for group, bar in zip(groups, level_bars(words, plain.variable, groups, [highest]), strict=True):
            heading = capital(words.label(plain.variable)) if group is groups[0] else ""
            bars.append(replace(bar, heading=heading, aside=words.figure(group.mean, unit=False).text))
    if not bars:
        return None
    columns = (say("effect.chart.like_for_like"), say("effect.chart.face_value"))
    chart = Bars(outcome_axis(words, ""), tuple(bars), columns=columns)
    subtitle = say("drivers.chart.subtitle", outcome=words.quantity, rows=words.rows)
    return Figure(
        say("drivers.chart.title", focus=words.label(details.leaders[0].variable)),
        (chart,),
        subtitle=subtitle,
    )
