"""Page 1 with no focus: how much each variable explains, and the direction and size of the leaders."""

from __future__ import annotations

from typing import NamedTuple

from reportgen.document import Axis, Bar, Bars, Cell, Figure, ReportTable
from reportgen.results import Driver, DriversDetails, Effect, Range
from reportgen.wording import numbers as show
from reportgen.wording.axes import effect_axis
from reportgen.wording.first_page.page import Page, topic
from reportgen.wording.first_page.prediction import accuracy_table
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, paragraph, say


class Room(NamedTuple):
    bars: int
    rows: int
    names: int  # in any one list


ROOMS = (Room(6, 4, 4), Room(5, 3, 3), Room(4, 2, 2), Room(3, 1, 2), Room(2, 0, 2), Room(0, 0, 2))


def page(words: Phrases, answer: None, details: DriversDetails) -> Page:
    found = None
    for room in reversed(ROOMS):
        found = _page(words, details, room)._replace(shorter=found)
    assert found
    return found


def _page(words: Phrases, details: DriversDetails, room: Room) -> Page:
    if not details.clear:
        return _none_clear(words, details, room)
    leader, *others = details.clear
    unclear = [column for driver in details.drivers if not driver.clear for column in driver.variables]
    heading, headline = _headline(words, leader)
    rank = "strongest" if details.strongest else "among"
    also = [column for driver in others for column in driver.variables]
    lead = paragraph(
        say("drivers.average") if _varies(words, leader) and _has_figure(leader) else None,
        say(f"drivers.{rank if others else 'only'}", count=len(details.clear)),
        say("drivers.theme", names=words.labels(leader.variables, room.names)) if leader.theme else None,
        say("drivers.also", names=words.labels(also, room.names)) if others else None,
        say("drivers.unclear", names=words.labels(unclear, room.names)) if unclear else None,
        say("drivers.no_proof"),
    )
    return Page(heading, headline, lead, _figure(words, details, room), _table(words, details, room))


def _none_clear(words: Phrases, details: DriversDetails, room: Room) -> Page:
    tested = [column for driver in details.drivers for column in driver.variables]
    kind = "together" if details.together and len(tested) > 1 else "none"
    lead = say("drivers.no_variables")
    if tested:
        lead = say(f"drivers.{kind}.lead", names=words.labels(tested, room.names))
    heading = say("first_page.topic.alone", outcome=words.outcome)
    return Page(heading, say(f"drivers.{kind}.headline"), lead, None, accuracy_table(words))


def _has_figure(driver: Driver) -> bool:
    return bool(driver.effect and driver.effect.direction)


def _varies(words: Phrases, driver: Driver) -> bool:
    """Whether its effect is an average along a curve, or over groups that differ."""
    column = driver.effect and driver.effect.change.variable
    slopes = [one for each in words.results.associations if each.variable == column for one in each.slopes]
    return any(one.clear for one in slopes)


def _headline(words: Phrases, leader: Driver) -> tuple[str, str]:
    effect, alone = leader.effect, say("first_page.topic.alone", outcome=words.outcome)
    if not effect or not effect.direction:
        return alone, say("drivers.headline.linked", focus=_name(words, leader))
    blanks = {"difference": words.difference(effect), "contrast": words.contrast(effect.change)}
    if leader.theme:
        return alone, say("drivers.headline.theme", **blanks)
    return topic(words, effect.change), say("effect.headline.clear", **blanks)


def _name(words: Phrases, driver: Driver) -> str:
    names = words.labels(driver.variables, 2)
    return say("drivers.chart.together", names=names) if len(driver.variables) > 1 else names


def _bar(name: str, share: Range, strong: bool) -> Bar:
    return Bar(capital(name), share, show.percent(share.estimate), strong)


def _figure(words: Phrases, details: DriversDetails, room: Room) -> Figure | None:
    first = details.drivers[0]
    bars = [_bar(_name(words, driver), driver.share, driver.clear) for driver in details.drivers]
    title = say("drivers.chart.close")
    if details.strongest:
        title = say("drivers.chart.strongest", focus=_name(words, first))
    elif len(bars) == 1 and first.theme:
        title = say("drivers.chart.theme")
        for share in words.results.shares:
            if share.variables[0] in first.variables:
                bars.append(
                    _bar(words.labels(share.variables), Range(share.r2, share.low, share.high), False)
                )
    elif len(details.clear) == 1:
        title = say("drivers.chart.only", focus=_name(words, details.clear[0]))
    elif not first.share.high > 0:  # with no ranges, no ranking is claimed
        title = say("drivers.chart.plain")
    shown = bars[: room.bars]
    if len(shown) < 2:
        return None
    subtitle = paragraph(
        say("drivers.chart.subtitle", outcome=words.measured.label),
        say("effect.chart.ranges", range=words.range_name) if first.share.high > 0 else None,
        say("drivers.chart.grey") if not all(bar.strong for bar in shown) else None,
        say("drivers.chart.more", count=len(bars) - len(shown)) if len(shown) < len(bars) else None,
    )
    return Figure(title, (Bars(Axis("", "percent", "%"), tuple(shown)),), subtitle=subtitle)


def _table(words: Phrases, details: DriversDetails, room: Room) -> ReportTable | None:
    rows: list[tuple[Cell, ...]] = []
    for driver in details.clear[: room.rows]:
        if effect := driver.effect:
            span = "" if words.exact else words.span(effect, unit=False)
            rows.append((_comparison(words, driver, effect), words.cell(effect), span))
    if not rows:
        return None
    header = tuple(say(f"effects.column.{key}") for key in ("comparison", "difference", "range"))
    return ReportTable("leaders", effect_axis(words).label, header, tuple(rows))


def _comparison(words: Phrases, driver: Driver, effect: Effect) -> str:
    name = words.comparison(effect.change)
    if driver.theme:
        return say("drivers.in_step", comparison=name, others=words.labels(driver.variables[1:], 2))
    if _varies(words, driver):
        return say("effects.row.on_average", comparison=name)
    return name
