"""Whether the size of the misses changes along the fitted value, a predictor or a category."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from reportgen.diagnosis.patterns.covariates import Covariate
from reportgen.diagnosis.patterns.findings import Finding
from reportgen.diagnosis.patterns.remainder import Remainder, clustered_p
from reportgen.results import BLANK
from reportgen.tables import Column, label_of

LEAST_RATIO = 1.5
NEAR_RATIO = 1.38
RANGE_RATIO = 1.15  # past this, one range for all would cover under 93% or over 97% at the ends
ALPHA_FITTED, ALPHA_PREDICTORS, ALPHA_BOW_TIES = 0.005, 0.004, 0.001
CAP = 0.97  # misses above this quantile count as at it, so that outliers make no fan
BINS = 24
END_RATIOS = np.geomspace(1 / 12, 12, 61)
FEW_GROUPS = 6
FEWEST_ROWS = 6  # in a group whose spread is compared


class Fan(NamedTuple):
    merit: float  # the fall in BIC
    finding: Finding


class Sizes:
    """The misses' squares give the more powerful test, and their plain sizes the steadier ratio."""

    def __init__(self, rest: Remainder, drawn: np.ndarray) -> None:
        """`drawn` are the model's own misses, as its charts show them, with any bend or groups still in."""
        self.drawn = np.abs(drawn)
        self.free, self.clusters = rest.free, rest.clusters
        signed = rest.scaled() * self.free
        self.misses, self.n = np.abs(signed), int(self.free.sum())
        cap = np.partition(self.misses[self.free], at := int(CAP * (self.n - 1)))[at]
        self.capped = np.minimum(self.misses, cap)
        self.mean = float(self.capped.sum()) / self.n
        scale = float(self.capped @ self.capped) / self.n or 1.0
        self.squares = self.capped**2 / scale
        self.centred = self.squares - self.free
        # Under skewed errors, a line that is slightly off changes the capped squares too.
        moved = self.centred - signed * 2 * (signed @ (self.misses < cap)) / scale / self.n
        self.noise = max(self.centred @ self.centred, moved @ moved, 0.5 * self.n) / (self.n - 1)

    def test(self, gain: float, df: int) -> tuple[float, float]:
        """The merit and the p-value of this gain in the squares' quasi-likelihood."""
        statistic = 2 * max(gain, 0) / self.noise
        p_value = float(special.fdtrc(df, max(self.n - df - 1, 1), statistic / df))
        return statistic - df * math.log(self.n), p_value

    def gain_along(self, trend: np.ndarray) -> float:
        """From the best spread that is a straight line in `trend`."""
        x = (trend - trend.min()) / np.ptp(trend)
        bins = (x * BINS).astype(int)
        counts = np.bincount(bins, self.free)
        middles = np.bincount(bins, x * self.free) / np.maximum(counts, 1)
        variances = (1 + (END_RATIOS[:, None] - 1) * middles) ** 2
        scales = (np.bincount(bins, self.squares) / variances).sum(axis=1) / self.n
        return float(np.max(-self.n * np.log(scales) - np.log(variances) @ counts))

    def clustered_p(self, columns: np.ndarray) -> float:
        if self.clusters is None:
            return 0.0
        along = self.centred @ columns
        return clustered_p(columns, along, self.centred - columns @ along, self.clusters)

    def typical(self, rows: np.ndarray) -> float:
        chosen = self.drawn[rows & self.free]
        return float(np.median(chosen)) if len(chosen) else math.nan

    def seen(self, first: np.ndarray, last: np.ndarray, growing: bool) -> tuple[float, ...]:
        """The typical miss in two sets of rows; nothing where a bend or groups hide the difference."""
        small, large = self.typical(first), self.typical(last)
        return (small, large) if (large > small if growing else small > large) else ()


def find_fans(
    sizes: Sizes, axes: Mapping[str | None, Covariate], categories: Mapping[str, Column]
) -> list[Finding]:
    """Every real change in spread, whatever its size; the best account of it first."""
    if not sizes.mean:
        return []
    alpha = ALPHA_PREDICTORS / max(len(axes) + len(categories) - (None in axes), 1)
    alpha += 0 if None in axes else ALPHA_FITTED  # a lone predictor is the fitted value too
    fans: list[Fan] = []
    for column, axis in axes.items():
        fans += _along(column, axis, sizes, (alpha if column else ALPHA_FITTED, ALPHA_BOW_TIES / len(axes)))
    for column, values in categories.items():
        fans += _by_group(column, values, sizes, alpha)
    # The fitted value comes first where a predictor ranks the rows just as it does.
    fans.sort(key=lambda fan: (-round(fan.merit, 6), fan.finding.variable is not None))
    return [fan.finding for fan in fans]


def _along(column: str | None, axis: Covariate, sizes: Sizes, alphas: tuple[float, float]) -> Iterator[Fan]:
    shapes = ("widening", "narrowing"), ("bow-tie", "bulge")
    for trend, (rising, falling), alpha in zip(axis.trends, shapes, alphas, strict=True):
        if (trend @ sizes.centred) ** 2 < 4 * sizes.noise:  # a cheap way to say no
            continue
        merit, p_value = sizes.test(sizes.gain_along(trend), 1)
        if p_value >= alpha or (p_value := max(p_value, sizes.clustered_p(trend[:, None]))) >= alpha:
            continue
        slope, ordered = float(trend @ (sizes.capped - sizes.mean * sizes.free)), np.sort(trend)
        low, lower, higher, high = ordered[(np.array([0.1, 0.2, 0.8, 0.9]) * len(trend)).astype(int)]
        if low == high:  # mostly one value: compare that with the rest
            low, high = ordered[0], ordered[-1]
        ends = sizes.mean + slope * low, sizes.mean + slope * high
        ratio = float(max(ends) / max(min(ends), 0.02 * max(ends)))
        first, last = trend <= lower, trend >= higher
        if lower == higher:
            first, last = trend < 0, trend > 0
        typical = sizes.seen(first, last, growing=slope > 0)
        yield Fan(merit, Finding("fan", column, rising if slope > 0 else falling, ratio, p_value, typical))


def _by_group(column: str, values: Column, sizes: Sizes, alpha: float) -> Iterator[Fan]:
    codes, labels = pd.factorize(values, use_na_sentinel=False)
    counts = np.bincount(codes, sizes.free)
    large = np.flatnonzero(counts >= max(FEWEST_ROWS, sizes.n // 50))
    if len(large) < 2:
        return
    rows, squares = counts[large], np.bincount(codes, sizes.squares)[large] + 1e-9
    gain = rows.sum() * math.log(squares.sum() / rows.sum()) - rows @ np.log(squares / rows)
    merit, p_value = sizes.test(gain / (1 + np.mean(1 / rows)), len(large) - 1)  # after Bartlett
    if p_value < alpha and sizes.clusters is not None:
        columns = (codes[:, None] == large) * sizes.free[:, None] / np.sqrt(rows)
        # Where each group is one cluster, the clusters cannot be compared within groups.
        nested = len(np.unique(sizes.clusters * len(counts) + codes)) == len(counts)
        p_value = max(p_value, 0 if nested else sizes.clustered_p(columns))
    if p_value >= alpha:
        return
    means = np.bincount(codes, sizes.capped) / np.maximum(counts, 1)
    large = large[np.argsort(means[large], kind="stable")]
    ends = large[[0, -1]]
    low, high = means[ends]
    if len(large) > FEW_GROUPS:  # the extremes of many groups are far apart by chance alone
        low, high = np.quantile(means[large], [0.1, 0.9], weights=counts[large], method="inverted_cdf")
    typical = sizes.seen(codes == ends[0], codes == ends[1], growing=True)
    places = tuple(_label(labels[end]) for end in ends)
    yield Fan(
        merit,
        Finding("fan", column, "by group", float(high / max(low, 0.02 * high)), p_value, typical, places),
    )


def _label(value: str | float) -> str:
    return value if isinstance(value, str) else BLANK if pd.isna(value) else label_of(value)
