"""The range of a new case under a log link, with the spread that the data shows and not a Poisson's."""

from __future__ import annotations

import numpy as np
from scipy import optimize, stats

from reportgen.models.refit import SampleFit
from reportgen.results import Series

BEYOND, STEP = 6.0, 0.04  # in the log of the mean: how far past the data the table goes, and how finely
MOST_STEPS = 2_000


def range_ends(fitted: SampleFit, confidence: float, whole: bool) -> tuple[Series, Series]:
    """Along the linear predictor: a negative binomial's quantiles for counts, and a gamma's for amounts."""
    top = fitted.fitted.max() + BEYOND
    bottom = max(fitted.fitted.min() - BEYOND, top - MOST_STEPS * STEP)  # lower, a mean is as good as zero
    grid = np.arange(bottom, top, STEP)
    mean, tails = np.exp(grid), np.array([[(1 - confidence) / 2], [(1 + confidence) / 2]])
    linear, square = _variance_function(fitted)
    variance = linear * mean + square * mean**2
    if whole:
        variance = np.maximum(variance, mean * (1 + 1e-6))
        low, high = stats.nbinom.ppf(tails, mean**2 / (variance - mean), mean / variance)
    else:
        variance = np.maximum(variance, 1e-12 * mean**2)
        low, high = stats.gamma.ppf(tails, mean**2 / variance, scale=variance / mean)
    # Zeros may be commoner than either shape allows. Where they are, the range starts at zero.
    order = np.argsort(fitted.fitted, kind="stable")
    for rows in np.array_split(order, int(np.clip(len(order) // 200, 1, 10)))[::-1]:
        if np.mean(fitted.actual[rows] == 0) > tails[0, 0]:
            low[grid <= (np.inf if rows[-1] == order[-1] else fitted.fitted[rows[-1]])] = 0
    places = tuple(grid.round(4).tolist())
    return Series("low", places, tuple(low.tolist())), Series("high", places, tuple(high.tolist()))


def _variance_function(fitted: SampleFit) -> np.ndarray:
    """The a and b of a·mean + b·mean², by reweighted least squares on the squared misses."""
    theta = fitted.model.family.theta
    if theta and not fitted.model.absorbed:  # a theta beside absorbed effects understates the spread
        return np.array([1.0, 1 / theta])
    mean = np.maximum(fitted.expected, 1e-100)  # that of a far-out row can underflow to zero
    squares = (
        (fitted.actual - mean) ** 2
        * len(fitted)
        / max(len(fitted) * fitted.model.df_residual / fitted.model.n, 1)
    )
    columns = np.column_stack([mean, mean**2])
    variance = mean * np.mean(squares / mean)
    for _ in range(3):
        # Floored, or one event where next to none was expected would settle the whole function.
        noise = np.maximum(variance, np.median(variance) / 4) + 1e-300
        found = optimize.nnls(columns / noise[:, None], squares / noise)[0]
        variance = columns @ found
    return found
