"""Page 1 with no focus: how much each variable explains, and the direction and size of the leaders."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from reportgen.document import Axis, Bar, Bars, Cell, Figure, ReportTable
from reportgen.results import Driver, DriversDetails, Effect, Range
from reportgen.wording import numbers as show
from reportgen.wording.axes import effect_axis
from reportgen.wording.first_page.page import Page, outcome_alone, topic_of_contrast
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

LONG_BAR = 0.25  # of the longest


def page(words: Phrases, answer: None, details: DriversDetails) -> Page:
    found = None
    for room in reversed(ROOMS):
        found = _page(words, details, room)._replace(shorter=found)
    assert found
    return found


def _page(words: Phrases, details: DriversDetails, room: Room) -> Page:
    if not details.clear:
        return _none_clear(words, details, room)
    leader, count = details.clear[0], len(details.clear)
    heading, headline = _headline(words, leader, room)
    table = _table(words, details, room)
    rank = "strongest" if details.strongest else "among"
    themes = [driver for driver in details.clear[: room.rows] if driver.theme]
    lead = paragraph(
        say("drivers.average") if _varies(words, leader) and _has_figure(leader) else None,
        say(f"drivers.{rank}", count=count - 1) if count > 1 else say("drivers.only"),
        *(say("drivers.theme", names=_names(words, theme.variables, room)) for theme in themes),
        _unclear(words, details, room),
        say("drivers.no_proof"),
    )
    return Page(
        heading, headline, lead, _figure(words, details, room), table, bool(table) and not words.exact
    )


def _names(words: Phrases, columns: Sequence[str], room: Room) -> str:
    names = [words.label(column) for column in columns]
    if len(names) > room.names:
        names[room.names - 1 :] = [say("drivers.other_factors", count=len(names) - room.names + 1)]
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


def _none_clear(words: Phrases, details: DriversDetails, room: Room) -> Page:
    tested = [column for driver in details.drivers for column in driver.variables]
    kind = "together" if details.together and len(tested) > 1 else "none"
    lead = say("drivers.no_variables")
    if tested:
        names = words.after_colon(tested) if len(tested) <= 2 * room.names else _names(words, tested, room)
        lead = say(f"drivers.{kind}.lead", names=names)
    headline = say(f"drivers.{kind}.headline")
    return Page(outcome_alone(words), headline, lead, None, accuracy_table(words), has_range=False)


def _has_figure(driver: Driver) -> bool:
    return bool(driver.effect and driver.effect.direction and not driver.theme)


def _varies(words: Phrases, driver: Driver) -> bool:
    """Whether its effect is an average along a curve, or over groups that differ."""
    column = driver.effect and driver.effect.change.variable
    slopes = [one for each in words.results.associations if each.variable == column for one in each.slopes]
    return any(one.clear for one in slopes)


def _headline(words: Phrases, leader: Driver, room: Room) -> tuple[str, str]:
    effect = leader.effect
    if not effect or not _has_figure(leader):
        return outcome_alone(words), say("drivers.headline.linked", focus=_name(words, leader, room))
    blanks = {"difference": words.difference(effect), "contrast": words.contrast(effect.change)}
    return topic_of_contrast(words, effect.change), say("effect.headline.clear", **blanks)


def _name(words: Phrases, driver: Driver, room: Room) -> str:
    names = _names(words, driver.variables, room)
    return say("drivers.chart.together", names=names) if len(driver.variables) > 1 else names


def _bar(name: str, share: float, strong: bool) -> Bar:
    return Bar(capital(name), Range(share, math.nan, math.nan), show.percent(share), strong)


def _figure(words: Phrases, details: DriversDetails, room: Room) -> Figure | None:
    first = details.drivers[0]
    bars = [
        _bar(_name(words, driver, room), driver.share.estimate, driver.clear) for driver in details.drivers
    ]
    title = say("drivers.chart.close")
    if details.strongest:
        title = say("drivers.chart.strongest", focus=_name(words, first, room))
    elif len(bars) == 1 and first.theme:
        title = say("drivers.chart.theme")
        for share in words.results.shares:
            if share.variables[0] in first.variables:
                bars.append(_bar(words.labels(share.variables), share.r2, False))
    elif len(details.clear) == 1:
        title = say("drivers.chart.only", focus=_name(words, details.clear[0], room))
    elif not first.share.high > 0:  # with no ranges, no ranking is claimed
        title = say("drivers.chart.plain")
    shown = bars[: room.bars]
    if len(shown) < 2:
        return None
    subtitle = paragraph(
        say("drivers.chart.subtitle", outcome=words.measured_label),
        _about_grey(shown),
        say("drivers.chart.more", count=len(bars) - len(shown)) if len(shown) < len(bars) else None,
    )
    return Figure(title, (Bars(Axis("", "percent", "%"), tuple(shown)),), subtitle=subtitle)


def _about_grey(bars: list[Bar]) -> str | None:
    grey = [bar.value.estimate for bar in bars if not bar.strong]
    if not grey:
        return None
    is_long = max(grey) > LONG_BAR * max(bar.value.estimate for bar in bars)
    return say("drivers.chart.long_grey" if is_long else "drivers.chart.grey")


def _table(words: Phrases, details: DriversDetails, room: Room) -> ReportTable | None:
    rows: list[tuple[Cell, ...]] = []
    for driver in details.clear[: room.rows]:
        if effect := driver.effect:
            span = "" if words.exact else words.span(effect, unit=False)
            rows.append((_comparison(words, driver, effect, room), words.cell(effect), span))
    if not rows:
        return None
    header = (say("effects.column.comparison"), effect_axis(words).label, say("effects.column.range"))
    return ReportTable(
        "leaders",
        say(
            "drivers.table.all" if len(rows) == len(details.clear) else "drivers.table.some", count=len(rows)
        ),
        header,
        tuple(rows),
    )


def _comparison(words: Phrases, driver: Driver, effect: Effect, room: Room) -> str:
    name = words.comparison(effect.change)
    if driver.theme:
        return say("drivers.in_step", comparison=name, others=_names(words, driver.variables[1:], room))
    if _varies(words, driver):
        return say("effects.row.on_average", comparison=name)
    return name
