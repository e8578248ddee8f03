"""The outcome through time: for two groups before and after a change, and actual beside fitted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reportgen.analysis.effects.groupings import Fitted, by_level, by_period
from reportgen.analysis.effects.levels import members
from reportgen.analysis.study import Study
from reportgen.data.plain_figures import Cell, Cells, Split, ValueOf
from reportgen.diagnosis.scatters import UP, rounded
from reportgen.formulas.nodes import name
from reportgen.results import SMALLEST_GROUP, Change, Series

MOST_PERIODS = 400


def around_the_change(study: Study, change: Change) -> tuple[tuple[Series, ...], tuple[Series, ...]]:
    """Each group's means before and after. Then each group's series over time, where the spec names a
    time, followed by one that holds only the time of the change.
    """
    if not (partner := change.partner):
        return (), ()
    group = by_level(study, change.variable)
    side = by_level(study, partner.variable)
    if not (time := study.plan.roles.time):
        [cells] = study.plain_figures([(group, side)])
        return _before_and_after(study, change, partner, cells), ()
    levels = str(change.level), str(change.reference)
    fewest = min(members(level, study.reported, change.variable).sum() for level in levels)
    period, stretch = _periods(study, time, fewest)
    groupings = [(group, side), (side, period), (group, period), (group, stretch)]
    cells, sides, periods, stretches = study.plain_figures(groupings, [ValueOf(name(time))])
    before_and_after = _before_and_after(study, change, partner, cells)
    lines = [_series(study, level, _actual, _of(level, periods), _of(level, stretches)) for level in levels]
    if any(len(line.x) <= 2 for line in lines):
        return before_and_after, ()
    return before_and_after, (*lines, _time_of_change(partner, sides))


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


def _before_and_after(study: Study, change: Change, partner: Change, cells: Cells) -> tuple[Series, ...]:
    found = []
    for level in (change.level, change.reference):
        before = cells.get((level, partner.reference))
        after = cells.get((level, partner.level))
        if not (before and after):
            return ()
        found.append(Series(str(level), (0.0, 1.0), (_actual(study, before), _actual(study, after))))
    return tuple(found)


def _series(
    study: Study, label: str, height: Callable[[Study, Cell], float], periods: Cells, stretches: Cells
) -> Series:
    def line(cells: list[Cell]) -> Series:
        heights = np.array([height(study, cell) for cell in cells])
        return Series(label, tuple(map(_time, cells)), rounded(heights, 3 * UP))

    large = [cell for cell in stretches.values() if cell.rows >= SMALLEST_GROUP]
    return replace(line(list(periods.values())), averages=line(large))


def _time_of_change(partner: Change, sides: Cells) -> Series:
    last = max(_time(cell) for (side, _), cell in sides.items() if side != partner.level)
    first = min(_time(cell) for (side, _), cell in sides.items() if side == partner.level)
    return Series("change", ((last + first) / 2 if last < first else first,), ())
