"""Page 1 with no focus: how much each variable explains, and the direction and size of the leaders."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from reportgen.document import Axis, Bar, Bars, Cell, Figure, ReportTable
from reportgen.results import Driver, DriversDetails, Effect, Range
from reportgen.wording import numbers as show
from reportgen.wording.axes import effect_axis, outcome_axis
from reportgen.wording.first_page.effect_charts import WAYS
from reportgen.wording.first_page.page import Page, outcome_alone, topic_of_contrast
from reportgen.wording.first_page.plain_figures import (
    MOST_LEVEL_BARS,
    about_level_bars,
    has_fair_levels,
    highest_and_lowest,
    level_bars,
)
from reportgen.wording.first_page.prediction import accuracy_table
from reportgen.wording.phrases import Phrases, listed
from reportgen.wording.sentences import capital, paragraph, say


class Room(NamedTuple):
    bars: int
    rows: int
    names: int  # in any one list


ROOMS = (
    Room(7, 6, 6),
    Room(6, 5, 4),
    Room(5, 4, 3),
    Room(4, 3, 3),
    Room(3, 2, 2),
    Room(2, 1, 2),
    Room(0, 1, 2),
)


def page(words: Phrases, answer: None, details: DriversDetails) -> Page:
    found = None
    for room in reversed(ROOMS):
        found = _page(words, details, room)._replace(shorter=found)
    assert found
    return found


def _page(words: Phrases, details: DriversDetails, room: Room) -> Page:
    if not details.clear:
        return _none_clear(words, details, room)
    leader = details.clear[0]
    others = [column for driver in details.clear[1:] if not driver.theme for column in driver.variables]
    heading, headline = _headline(words, leader, room)
    table, by = _table(words, details, room), _varies_with(words, leader)
    themes = [driver for driver in details.clear[1:] if driver.theme]
    lead = paragraph(
        say("drivers.average", by=words.column(by)) if by and _has_figure(leader) else None,
        _leading_theme(words, leader) if leader.theme else None,
        say("drivers.also", names=_names(words, others, room)) if others else None,
        None if details.clear[1:] or leader.theme else say("drivers.only"),
        *(say("drivers.also_theme", names=_names(words, theme.variables, room)) for theme in themes),
        *(_without_a_figure(words, driver) for driver in details.clear[: room.rows]),
        _unclear(words, details, room),
        _came_close(words, details),
        _held_equal(words, details),
        say("effect.no_proof.adjusted"),
    )
    return Page(heading, headline, lead, _figure(words, details, room), table)


def _leading_theme(words: Phrases, theme: Driver) -> str:
    """Its figure has no place in the table, where each of the others is held equal."""
    # Every name, since the headline and the chart may have room for only the first.
    names, effect = _names(words, theme.variables, ROOMS[0]), theme.effect
    if not (effect and effect.direction):
        return say("drivers.theme", names=names)
    change = effect.change
    where = say("drivers.at_higher", variable=words.column(change.variable))
    if change.kind == "level":
        ours, reference = (
            words.where_it_is(change.variable, change.level),
            words.quoted(change.variable, change.reference),
        )
        where = say("drivers.at_level", ours=ours, reference=reference)
    way = say(f"drivers.theme_way.{WAYS[effect.direction]}", average=words.average_outcome, where=where)
    return paragraph(way, say("drivers.but_theme", names=names))


def _without_a_figure(words: Phrases, driver: Driver) -> str | None:
    """A rise and a fall can average to nothing."""
    if driver.theme or not driver.effect or driver.effect.direction or not _varies_with(words, driver):
        return None
    return say("drivers.no_one_figure", variable=words.column(driver.effect.change.variable))


def _names(words: Phrases, columns: Sequence[str], room: Room, rest: str = "other_factors") -> str:
    names = [words.label(column) for column in columns]
    if len(names) > room.names:
        names[room.names - 1 :] = [say(f"drivers.{rest}", count=len(names) - room.names + 1)]
    return listed(names, room.names)


def _unclear(words: Phrases, details: DriversDetails, room: Room) -> str | None:
    columns = [column for driver in details.drivers if not driver.clear for column in driver.variables]
    if len(columns) > room.names:
        return say("drivers.unclear.many", count=len(columns))
    return (
        say("drivers.unclear.named", count=len(columns), names=words.after_colon(columns))
        if columns
        else None
    )


def _came_close(words: Phrases, details: DriversDetails) -> str | None:
    """Clear alone, as in R's table, but not after the correction for their number."""
    unclear = {column for driver in details.drivers if not driver.clear for column in driver.variables}
    close = [each for each in words.results.associations if each.clear and not each.stands_out]
    names = [
        each.variable for each in close if each.variable in unclear and any(e.direction for e in each.effects)
    ]
    return say("drivers.close", count=len(names), names=words.columns(names)) if names else None


def _none_clear(words: Phrases, details: DriversDetails, room: Room) -> Page:
    tested = [column for driver in details.drivers for column in driver.variables]
    kind = "together" if details.together and len(tested) > 1 else "none"
    lead = say("drivers.no_variables")
    if tested:
        names = words.after_colon(tested) if len(tested) <= 2 * room.names else _names(words, tested, room)
        lead = paragraph(say(f"drivers.{kind}.lead", names=names), _came_close(words, details))
    headline = say(f"drivers.{kind}.headline")
    table = accuracy_table(words) if kind == "together" else None
    return Page(outcome_alone(words), headline, lead, None, table)


def _has_figure(driver: Driver) -> bool:
    return bool(driver.effect and driver.effect.direction and not driver.theme)


def _varies_with(words: Phrases, driver: Driver) -> str | None:
    """The variable, if its effect is an average along a curve or over groups that differ."""
    column = driver.effect and driver.effect.change.variable
    slopes = [one for each in words.results.associations if each.variable == column for one in each.slopes]
    return next((one.by for one in slopes if one.clear), None)


def _headline(words: Phrases, leader: Driver, room: Room) -> tuple[str, str]:
    effect = leader.effect
    if not effect or not _has_figure(leader):
        return outcome_alone(words), say("drivers.headline.linked", focus=_name(words, leader, room))
    blanks = {"difference": words.difference(effect), "contrast": words.contrast(effect.change)}
    return topic_of_contrast(words, effect.change), say("effect.headline.clear", **blanks)


def _name(words: Phrases, driver: Driver, room: Room) -> str:
    names = _names(words, driver.variables, room, "related_factors")
    return say("drivers.chart.together", names=names) if len(driver.variables) > 1 else names


def _bar(name: str, score: float) -> Bar:
    """A share of the variation means nothing to this reader. A later page has it."""
    text = show.number(score, places=0) if score >= 1 else say("drivers.chart.under_one")
    return Bar(capital(name), Range(score, math.nan, math.nan), text, True)


def _figure(words: Phrases, details: DriversDetails, room: Room) -> Figure | None:
    """Only the clear links: an unclear one may have a longer bar, from what it shares with the others."""
    first = details.clear[0]
    top = max(driver.share.estimate for driver in details.clear) or 1
    bars = [_bar(_name(words, driver, room), 100 * driver.share.estimate / top) for driver in details.clear]
    if len(bars) == 1:
        return _by_the_leader(words, details) if room.bars else None
    title = say("drivers.chart.close")
    if details.strongest:
        title = say("drivers.chart.strongest", focus=_name(words, first, room))
    elif not first.share.high > 0:  # with no ranges, no ranking is claimed
        title = say("drivers.chart.plain")
    shown = bars[: room.bars]
    if len(shown) < 2:
        return None
    subtitle = paragraph(
        say("drivers.chart.subtitle", outcome=words.column(None)),
        say("drivers.chart.more", count=len(shown)) if len(shown) < len(bars) else None,
    )
    return Figure(title, (Bars(Axis(""), tuple(shown)),), subtitle=subtitle)


def _by_the_leader(words: Phrases, details: DriversDetails) -> Figure | None:
    plain = details.plain
    if not plain or len(plain.groups) < 2:
        return None
    focus = words.set_off(plain.variable)
    title, form = say("drivers.chart.only", focus=focus), "adjusted" if len(details.drivers) > 1 else "plain"
    if details.clear[0].theme:  # like for like, the rest of the theme would be held equal
        plain = replace(plain, groups=tuple(replace(each, adjusted=each.mean) for each in plain.groups))
        title, form = say("drivers.chart.theme", focus=focus), "plain"
    if not has_fair_levels(words, plain):
        return None
    groups = highest_and_lowest(plain.groups, MOST_LEVEL_BARS)
    subtitle = about_level_bars(words, plain, form)
    bars = Bars(outcome_axis(words, ""), level_bars(words, plain.variable, groups, groups))
    return Figure(title, (bars,), subtitle=subtitle)


def _held_equal(words: Phrases, details: DriversDetails) -> str | None:
    if len(details.drivers) == 1:
        return None
    return paragraph(say("drivers.held_equal"), _at_face_value(words, details))


def _at_face_value(words: Phrases, details: DriversDetails) -> str | None:
    """The plain figures of the two levels in the headline."""
    leader = details.clear[0]
    if not (details.plain and leader.effect and _has_figure(leader) and leader.effect.change.kind == "level"):
        return None
    change = leader.effect.change
    means = {group.level: words.figure(group.mean).text for group in details.plain.groups}
    if not {change.level, change.reference} <= means.keys():
        return None
    figures = {"first": means[change.level], "second": means[change.reference]}
    return say("drivers.face_value", average=words.plain_average, **figures, **words.sides(change))


def _table(words: Phrases, details: DriversDetails, room: Room) -> ReportTable | None:
    rows: list[tuple[Cell, ...]] = []
    for driver in details.clear[: room.rows]:
        if (effect := driver.effect) and _has_figure(driver):
            span = "" if words.exact else words.span(effect, unit=False)
            rows.append((_comparison(words, driver, effect), words.cell(effect), span))
    if not rows:
        return None
    difference = effect_axis(words).label
    # A shorter heading: the layout breaks no line between a quotation mark and a bracket.
    if words.yes_or_no and not words.in_odds:
        difference = say("drivers.table.points")
    header = (say("effects.column.comparison"), difference, say("effects.column.range"))
    return ReportTable(
        "leaders",
        say(
            "drivers.table.others" if not _has_figure(details.clear[0]) else "drivers.table.title",
            count=len(rows),
        ),
        header,
        tuple(rows),
    )


def _comparison(words: Phrases, driver: Driver, effect: Effect) -> str:
    change = effect.change
    name = words.comparison(change)
    if change.kind == "level" and not words.is_coded(change.variable, change.level):
        name = say(
            "drivers.levels", label=words.results.variables[change.variable].label, **words.pair(change)
        )
    if _varies_with(words, driver):
        return say("effects.row.on_average", comparison=name)
    return name
