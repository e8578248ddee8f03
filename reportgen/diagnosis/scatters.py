"""The data behind residual charts: a bounded number of points, a trend and a 10-90% envelope.

Each chart's points are sorted, and rounded to what it can draw, so that one row cannot be followed from
chart to chart by its place in a list or by its digits.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from reportgen.data.levels import in_shown_order
from reportgen.formulas.evaluation import is_category
from reportgen.models.refit import SampleFit
from reportgen.results import SMALLEST_GROUP, Outline, Reals, RowGroup, Scatter, Series

POINTS = 1_200
BAND_ROWS = 10_000
BINNED_FROM = 150  # counts; fewer would make too few bins to show anything
MAX_COLOURS = 5
MAX_BOXES = 8
ACROSS, UP = 150, 60  # about the most places that a dot can be told apart in, along each axis


class Grouping(NamedTuple):
    codes: np.ndarray
    groups: list[RowGroup]
    by: tuple[str, ...]


def grouped_by_level(column: str, codes: np.ndarray, levels: list[str]) -> Grouping:
    return Grouping(codes, [RowGroup((level,)) for level in levels], (column,))


def rounded(values: np.ndarray, places: int = 1_000) -> Reals:
    """To a round step that parts their range into about so many places."""
    known = values[np.isfinite(values)]
    if not len(known) or not 1e-15 < (rough := float(np.ptp(known)) / places) < 1e15:
        return tuple(values.tolist())
    digits = -math.floor(math.log10(rough))
    step = next(size for size in (5, 2, 1) if size <= rough * 10.0**digits * 1.0001) / 10.0**digits
    return tuple((np.round(np.round(values / step) * step, digits) + 0.0).tolist())


def as_drawn(
    x: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None
) -> tuple[Reals, Reals, tuple[int, ...]]:
    across, up = np.array(rounded(x, ACROSS)), np.array(rounded(y, UP))
    order = np.lexsort((up, across) if groups is None else (groups, up, across))
    return (
        tuple(across[order].tolist()),
        tuple(up[order].tolist()),
        () if groups is None else tuple(groups[order].tolist()),
    )


def scatter(
    fitted: SampleFit, along: str | None, *, colour: Grouping | None = None, points: int = POINTS
) -> Scatter:
    x, labels = _positions(fitted, along)
    known = np.flatnonzero(~np.isnan(x))[:BAND_ROWS]
    y = fitted.misses
    if len(np.unique(fitted.outcome[:200])) == 2:
        return _binned(fitted, along, x, labels, known)
    if not fitted.model.family.least_squares:
        if len(known) >= BINNED_FROM:
            return _binned(fitted, along, x, labels, known)
        y = fitted.actual - fitted.expected
    shown = known[:points]
    across, up, groups = as_drawn(x[shown], y[shown], colour and colour.codes[shown])
    band = _envelope(x[known], y[known], bool(labels))
    return Scatter(
        variable=along,
        x=across,
        y=up,
        groups=groups,
        labels=tuple(labels),
        by=colour.by if colour else (),
        row_groups=tuple(colour.groups) if colour else (),
        band_x=rounded(band[0], ACROSS),
        trend=rounded(band[1]),
        band_low=rounded(band[2], UP),
        band_high=rounded(band[3], UP),
        logged=fitted.model.scale.name == "log",
    )


def outlined(fitted: SampleFit, along: str | None, grouping: Grouping) -> Scatter:
    """Groups that may be shown only in sum: a box for each, or its outline along a number."""
    sizes, outlines = np.bincount(grouping.codes, minlength=len(grouping.groups)), []
    shown = [code for code in np.argsort(-sizes, kind="stable") if sizes[code] >= SMALLEST_GROUP]
    for place, code in enumerate(sorted(shown[: MAX_COLOURS if along else MAX_BOXES])):
        inside = (grouping.codes == code) & ~np.isnan(fitted.rows[along] if along else fitted.fitted)
        x = fitted.rows[along][inside] if along else np.full(inside.sum(), float(place))
        if fitted.model.family.least_squares:
            middle_x, middle, low, high = _envelope(x, fitted.misses[inside], False, most=6)
        else:
            middle_x, middle, margin = _binned_misses(fitted, x, np.flatnonzero(inside), False, 6)
            low, high = middle - margin, middle + margin
        outline = Outline(grouping.groups[code], _short(middle_x), _short(low), _short(middle), _short(high))
        outlines.append(outline)
    binned, logged = not fitted.model.family.least_squares, fitted.model.scale.name == "log"
    return Scatter(
        variable=along, x=(), y=(), by=grouping.by, logged=logged, outlines=tuple(outlines), binned=binned
    )


def _short(values: np.ndarray) -> Reals:
    """A percentile can be one row's own value, so it keeps only the digits that a chart needs."""
    return tuple(float(f"{value:.4g}") if abs(value) > 1e3 else float(f"{value:.3g}") for value in values)


def few_groups(grouping: Grouping, misses: np.ndarray, most: int = MAX_COLOURS) -> Grouping:
    """With many groups, those that stand furthest out are kept apart."""
    codes, groups, by = grouping
    if len(groups) <= most:
        return grouping
    sizes = np.bincount(codes, minlength=len(groups))
    apart = np.bincount(codes, misses, len(groups)) ** 2 / np.maximum(sizes, 1) * (sizes >= SMALLEST_GROUP)
    kept = np.sort(np.argsort(-apart, kind="stable")[: most - 1])
    recoded = np.full(len(groups), len(kept))
    recoded[kept] = np.arange(len(kept))
    return Grouping(recoded[codes], [*(groups[i] for i in kept), RowGroup()], by)


def _positions(fitted: SampleFit, along: str | None) -> tuple[np.ndarray, list[str]]:
    """Each row's place along the chart, and the labels of a category."""
    if along is None:
        return fitted.fitted if fitted.model.scale.name == "log" else fitted.model.scale.inverse(
            fitted.fitted
        ), []
    if not is_category(values := fitted.rows[along]):
        return values, []
    codes, distinct = pd.factorize(in_shown_order(values, fitted.plan.variable(along).order), sort=True)
    return np.where(codes < 0, np.nan, codes), list(distinct)


def _binned(
    fitted: SampleFit, along: str | None, x: np.ndarray, labels: list[str], known: np.ndarray
) -> Scatter:
    """The raw misses of a yes/no outcome or a count show only stripes."""
    places, means, margins = _binned_misses(fitted, x[known], known, bool(labels), 30)
    return Scatter(
        variable=along,
        x=rounded(places),
        y=rounded(means),
        labels=tuple(labels),
        band_x=rounded(places),
        band_low=rounded(-margins),
        band_high=rounded(margins),
        binned=True,
    )


def _binned_misses(
    fitted: SampleFit, x: np.ndarray, rows: np.ndarray, by_value: bool, most: int
) -> np.ndarray:
    """In bins of x: the mean x, the mean miss in the outcome's units, and two standard errors of that."""
    misses, weights = (fitted.actual - fitted.expected)[rows], fitted.weights[rows]
    which = _bins(x, by_value, int(np.clip(len(x) ** 0.5 // 2, 1, most)))
    sizes, totals = np.bincount(which), np.bincount(which, weights) + 1e-300
    variances = fitted.model.family.distribution.variance(fitted.expected[rows]) * weights**2
    variances *= np.sum((weights * misses) ** 2) / (variances.sum() or 1)
    found = [
        np.bincount(which, x * weights),
        np.bincount(which, misses * weights),
        2 * np.bincount(which, variances) ** 0.5,
    ]
    return (np.array(found) / totals)[:, sizes >= SMALLEST_GROUP]


def binned_means(
    x: np.ndarray,
    y: np.ndarray,
    most: int,
    weights: np.ndarray | None = None,
    rows_each: int = 2 * SMALLEST_GROUP,
) -> Series:
    which = _with_small_ones_joined(_bins(x, False, int(np.clip(len(x) // rows_each, 1, most))))
    large = np.bincount(which) >= SMALLEST_GROUP
    weights = np.ones(len(x)) if weights is None else weights
    totals = np.bincount(which, weights)[large]
    x = np.bincount(which, weights * x)[large] / totals
    y = np.bincount(which, weights * y)[large] / totals
    return Series("averages", rounded(x), rounded(y))


def points_and_means(
    name: str, x: np.ndarray, y: np.ndarray, bins: int, weights: np.ndarray | None = None
) -> Series:
    across, up, _ = as_drawn(x[:POINTS], y[:POINTS])
    return Series(name, across, up, averages=binned_means(x, y, bins, weights))


def _bins(x: np.ndarray, by_value: bool, count: int, finer_ends: bool = False) -> np.ndarray:
    distinct = np.unique(x)
    if by_value or len(distinct) <= min(12, max(count, len(x) // SMALLEST_GROUP)):
        return np.searchsorted(distinct, x)
    shares = np.linspace(0, 1, count + 1)[1:-1]
    shares = (1 - np.cos(np.pi * shares)) / 2 if finer_ends else shares
    return np.searchsorted(np.unique(np.quantile(x, shares, method="lower")), x)


def _with_small_ones_joined(bins: np.ndarray) -> np.ndarray:
    """To their neighbours. Left out, they would take a long tail of rare values with them."""
    joined, current, rows = [], 0, 0
    for size in np.bincount(bins):
        joined.append(current)
        rows += size
        if rows >= SMALLEST_GROUP:
            current, rows = current + 1, 0
    return np.minimum(np.array(joined, int), max(current - 1, 0))[bins]


def _envelope(x: np.ndarray, y: np.ndarray, by_value: bool, most: int = 14) -> np.ndarray:
    """In bins of x with at least ten rows: the median x, the mean y, and y's 10th and 90th
    percentiles.
    """
    if not len(x):
        return np.empty((4, 0))
    count = min(max(len(x) // 25, 3), 6 + len(x) // 250, most, max(len(x) // (SMALLEST_GROUP + 2), 1))
    # Narrower bins at the ends, where a fan or a bend shows, once there are rows enough.
    which = _bins(x, by_value, count, finer_ends=len(x) >= 1000)
    order, sizes = np.lexsort((y, which)), np.bincount(which)
    large = sizes >= SMALLEST_GROUP
    starts, sizes = (sizes.cumsum() - sizes)[large], sizes[large]
    ordered, sums = y[order], np.concatenate([[0], y[order].cumsum()])
    low, high = (np.interp(starts + share * (sizes - 1), np.arange(len(y)), ordered) for share in (0.1, 0.9))
    return np.array(
        [np.sort(x)[starts + sizes // 2], (sums[starts + sizes] - sums[starts]) / sizes, low, high]
    )
