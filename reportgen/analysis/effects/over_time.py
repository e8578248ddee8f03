"""The outcome through time: for two groups before and after a change, and actual beside fitted."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.analysis.diagnosis.scatters import UP, rounded
from reportgen.analysis.effects.levels import members
from reportgen.analysis.study import Study
from reportgen.results import SMALLEST_GROUP, Change, Series

MOST_PERIODS = 400


def _typical(study: Study, values: np.ndarray, periods: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each period's mean. Under a transformed outcome it is taken on that scale, as the effect is."""
    means = np.bincount(periods, values * weights) / np.maximum(np.bincount(periods, weights), 1e-300)
    return study.model.scale.inverse(means) if study.formula.transform else means


def before_and_after(study: Study, change: Change) -> tuple[Series, ...]:
    if not change.partner:
        return ()
    fitted, found = study.reported, []
    after = members(change.partner.level, fitted, change.partner.variable).astype(int)
    for level in (change.level, change.reference):
        rows = members(level, fitted, change.variable)
        if not np.bincount(after[rows], minlength=2).all():
            return ()
        means = _typical(study, fitted.outcome[rows], after[rows], fitted.weights[rows])
        found.append(Series(str(level), (0.0, 1.0), tuple(means.tolist())))
    return tuple(found)


def groups_over_time(study: Study, change: Change) -> tuple[Series, ...]:
    """Each group's series, and then one that holds only the time of the change."""
    fitted, time = study.reported, study.plan.roles.time
    if not change.partner or not time:
        return ()
    found = [
        _series(study, str(level), fitted.outcome, members(level, fitted, change.variable))
        for level in (change.level, change.reference)
    ]
    after = members(change.partner.level, fitted, change.partner.variable)
    last, first = np.nanmax(fitted.rows[time][~after]), np.nanmin(fitted.rows[time][after])
    start = Series("change", ((last + first) / 2 if last < first else first,), ())
    return (*found, start) if all(len(series.x) > 2 for series in found) else ()


def actual_and_fitted(study: Study) -> tuple[Series, Series] | None:
    """Only along the spec's own time, since each point shows when a row was."""
    fitted, everyone = study.reported, np.ones(len(study.reported), bool)
    if study.plan.roles.time in (None, *study.formula.absorbed):  # absorbed, each period is fitted exactly
        return None
    predicted = fitted.fitted if study.formula.transform else fitted.expected
    found = _series(study, "actual", fitted.outcome, everyone), _series(study, "fitted", predicted, everyone)
    return found if len(found[0].x) > 3 else None


def _series(study: Study, label: str, values: np.ndarray, rows: np.ndarray) -> Series:
    fitted = study.reported
    times = fitted.rows[str(study.plan.roles.time)]
    rows = rows & ~np.isnan(times)
    distinct, own_periods = np.unique(times[rows], return_inverse=True)

    def means(most: int, fewest_rows: int) -> Series:
        periods = own_periods * most // len(distinct) if len(distinct) > most > 0 else own_periods
        sizes = np.bincount(periods)
        x = np.bincount(periods, times[rows]) / sizes
        y = _typical(study, values[rows], periods, fitted.weights[rows])
        shown = sizes >= fewest_rows
        return Series(label, tuple(x[shown].tolist()), rounded(y[shown], 3 * UP))

    fewer = min(MOST_PERIODS, rows.sum() // (SMALLEST_GROUP + 1))
    return replace(means(MOST_PERIODS, 1), averages=means(fewer, SMALLEST_GROUP))
