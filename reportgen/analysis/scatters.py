"""The data behind residual charts: a bounded number of points, a trend and a 10-90% envelope."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.fitting.trial import Trial
from reportgen.formulas.evaluation import is_category
from reportgen.results import Scatter

POINTS = 1_200
BAND_ROWS = 10_000
MAX_COLOURS = 5


def rounded(values: np.ndarray) -> tuple[float, ...]:
    """To a ten-thousandth of their range: finer than any chart shows, and short in results.json."""
    known = values[np.isfinite(values)]
    span = float(np.ptp(known)) if len(known) else 0.0
    return tuple(
        np.round(values, 4 - int(np.floor(np.log10(span)))).tolist()
        if 1e-15 < span < 1e15
        else values.tolist()
    )


def scatter(
    trial: Trial, along: str | None, colour: tuple[np.ndarray, list[str]] | None = None, points: int = POINTS
) -> Scatter:
    values, y = trial.fitted if along is None else trial.rows[along], trial.residual
    labels: list[str] = []
    if is_category(values):
        codes, distinct = pd.factorize(values, sort=True)
        x, labels = np.where(codes < 0, np.nan, codes), list(distinct)
    else:
        x = values
    known = np.flatnonzero(~np.isnan(x))[:BAND_ROWS]
    shown, groups = known[:points], np.empty(0, int)
    if colour:
        groups, labels = colour[0][shown], colour[1]
    band = _envelope(x[known], y[known], is_category(values)) if len(known) else np.empty((4, 0))
    logged = trial.formula.log_base is not None
    band_x, trend, low, high = map(rounded, band)
    points_x, points_y = rounded(x[shown]), rounded(y[shown])
    return Scatter(
        along, points_x, points_y, tuple(groups.tolist()), tuple(labels), band_x, trend, low, high, logged
    )


def few_groups(codes: np.ndarray, labels: list[str], residual: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """With many groups, those that stand furthest out keep a colour."""
    sizes = np.bincount(codes, minlength=len(labels))
    weight = np.bincount(codes, residual**2, len(labels)) - sizes * np.median(residual**2)
    if len(labels) <= MAX_COLOURS:
        return codes, labels
    kept = np.sort(np.argsort(-weight)[: MAX_COLOURS - 1])
    recoded = np.full(len(labels), len(kept))
    recoded[kept] = np.arange(len(kept))
    return recoded[codes], [*(labels[i] for i in kept), "all others"]


def _envelope(x: np.ndarray, y: np.ndarray, by_value: bool) -> np.ndarray:
    """In bins of x: the median x, the mean y, and y's 10th and 90th percentiles."""
    distinct = np.unique(x)
    if by_value or len(distinct) <= 12:
        edges = distinct[:-1]
    else:
        bins = int(np.clip(len(x) // 25, 3, 6 + len(x) // 250).clip(3, 14))
        even = np.linspace(0, 1, bins + 1)[1:-1]
        # Narrower bins at the ends, where a fan or a bend shows, once there are rows enough.
        shares = (1 - np.cos(np.pi * even)) / 2 if len(x) >= 1000 else even
        edges = np.unique(np.quantile(x, shares, method="lower"))
    which = np.searchsorted(edges, x)
    order = np.lexsort((y, which))
    sizes = np.bincount(which)
    starts = (sizes.cumsum() - sizes)[sizes >= 5]
    sizes = sizes[sizes >= 5]
    ordered, sums = y[order], np.concatenate([[0], y[order].cumsum()])
    low, high = (np.interp(starts + share * (sizes - 1), np.arange(len(y)), ordered) for share in (0.1, 0.9))
    return np.array(
        [np.sort(x)[starts + sizes // 2], (sums[starts + sizes] - sums[starts]) / sizes, low, high]
    )
