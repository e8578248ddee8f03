"""The outcome through time: for two groups before and after a change, and actual beside fitted."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.analysis.effects.groupings import Fitted, by_level, by_period
from reportgen.analysis.effects.levels import members
from reportgen.analysis.study import Study
from reportgen.data.moments import Moments
from reportgen.data.parts import Part
from reportgen.data.plain_figures import Cell, Cells, Split, ValueOf
from reportgen.diagnosis.scatters import UP, rounded
from reportgen.formulas.nodes import name
from reportgen.results import SMALLEST_GROUP, Change, ChangeDetails, Effect, Series, TwoMeans

MOST_PERIODS = 400


def two_by_two(study: Study, change: Change) -> tuple[TwoMeans, ...]:
    """The plain outcome in the four cells of a product, if each has rows enough to show."""
    assert change.partner
    [cells] = study.plain_figures(
        [(by_level(study, change.variable), by_level(study, change.partner.variable))]
    )
    found = []
    for level in (change.level, change.reference):
        first, second = cells.get((level, change.partner.reference)), cells.get((level, change.partner.level))
        if not (first and second):
            return ()
        means = _actual(study, first), _actual(study, second)
        found.append(TwoMeans(str(level), means, (first.rows, second.rows)))
    return tuple(found)


def change_details(study: Study, effect: Effect, held_constant: tuple[str, ...]) -> ChangeDetails:
    change = effect.change
    groups = two_by_two(study, change)
    lines, start = _groups_over_time(study, change)
    return ChangeDetails(
        held_constant=held_constant,
        groups=groups,
        changed=None,
        over_time=lines,
        start=start,
        otherwise=_had_it_moved_alike(study, groups[0], effect) if groups else math.nan,
    )


def _had_it_moved_alike(study: Study, ours: TwoMeans, effect: Effect) -> float:
    """The later mean less the estimate, so that the chart has the gap that the headline gives."""
    size = effect.measure(study.in_percent).estimate
    if study.in_percent:
        return ours.means[1] / (1 + size) if size > -1 else math.nan
    return ours.means[1] - size


def _groups_over_time(study: Study, change: Change) -> tuple[tuple[Series, ...], float]:
    """Each group's series, and the time of the change. Only along the spec's own time."""
    time, partner = study.plan.roles.time, change.partner
    if not (time and partner):
        return (), math.nan
    group, side = by_level(study, change.variable), by_level(study, partner.variable)
    levels = str(change.level), str(change.reference)
    fewest = min(members(level, study.reported, change.variable).sum() for level in levels)
    period, stretch = _periods(study, time, fewest)
    groupings = [(side, period), (group, period), (group, stretch)]
    sides, periods, stretches = study.plain_figures(groupings, [ValueOf(name(time))])
    lines = [_series(study, level, _actual, _of(level, periods), _of(level, stretches)) for level in levels]
    ours, theirs = ({at for _, at in _of(level, periods)} for level in levels)
    # Where each row has a time of its own, the lines would join single cases.
    if min(len(ours), len(theirs)) <= 2 or 2 * len(ours & theirs) < min(len(ours), len(theirs)):
        return (), math.nan
    return tuple(lines), _time_of_change(partner, sides)


def actual_and_fitted(study: Study) -> tuple[Series, Series] | None:
    """Only along the spec's own time, since each point shows when a row was."""
    time = study.plan.roles.time
    if time is None or time in study.formula.absorbed:  # absorbed, each period is fitted exactly
        return None
    period, stretch = _periods(study, time, len(study.fit.sample))
    measures = ValueOf(name(time)), Fitted(study.model.estimates)
    periods, stretches = study.plain_figures([(period,), (stretch,)], measures)
    if len(periods) <= 3:
        return None
    actual = _series(study, "actual", _actual, periods, stretches)
    return actual, _series(study, "fitted", _fitted, periods, stretches)


def time_span(study: Study) -> tuple[float, float]:
    """The first and last of the spec's own time, over all the rows."""
    if (time := study.plan.roles.time) is None:
        return math.nan, math.nan
    moments = sum(study.parts.map("Finding the period", partial(_moments_of, time)), Moments())
    return moments.low, moments.high


def _moments_of(column: str, part: Part) -> Moments:
    return Moments.of(part.rows[column])


def _periods(study: Study, time: str, rows: int) -> tuple[Split, Split]:
    """As fine as a chart can draw; and in stretches of ten rows or so, for a private report."""
    fewer = int(np.clip(rows // (SMALLEST_GROUP + 1), 1, MOST_PERIODS))
    return by_period(study, time, MOST_PERIODS), by_period(study, time, fewer)


def _of(level: str, cells: Cells) -> Cells:
    return {key: cell for key, cell in cells.items() if key[0] == level}


def _actual(study: Study, cell: Cell) -> float:
    """Under a transformed outcome the mean is taken on that scale, as the effect is."""
    if study.formula.transform:
        return float(study.model.scale.inverse(np.array(cell.transformed_mean)))
    return cell.mean


def _fitted(study: Study, cell: Cell) -> float:
    """In the same terms as `_actual`."""
    mean = cell.means[1]
    if study.formula.transform:
        return float(study.model.scale.inverse(np.array(mean)))
    return study.plan.rate_per * mean * cell.weight / cell.exposure


def _time(cell: Cell) -> float:
    """Less the last digits, in which the mean of many rows of one time can miss it."""
    return float(f"{cell.means[0]:.11g}")


def _series(
    study: Study, label: str, height: Callable[[Study, Cell], float], periods: Cells, stretches: Cells
) -> Series:
    def line(cells: list[Cell]) -> Series:
        heights = np.array([height(study, cell) for cell in cells])
        return Series(label, tuple(map(_time, cells)), rounded(heights, 3 * UP))

    large = [cell for cell in stretches.values() if cell.rows >= SMALLEST_GROUP]
    return replace(line(list(periods.values())), averages=line(large))


def _time_of_change(partner: Change, sides: Cells) -> float:
    last = max(_time(cell) for (side, _), cell in sides.items() if side != partner.level)
    first = min(_time(cell) for (side, _), cell in sides.items() if side == partner.level)
    return (last + first) / 2 if last < first else first
