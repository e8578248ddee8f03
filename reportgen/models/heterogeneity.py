"""Whether separate estimates share one true value."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from reportgen.models.covariance.estimator import NORMAL
from reportgen.results import Effect


def same_effect(effects: Sequence[Effect], confidence: float) -> float:
    """The p-value. `confidence` is that of the effects' ranges, whose widths give the degrees of freedom."""
    measured = [effect for effect in effects if effect.std_error > 0]
    if len(measured) < 2:
        return math.nan
    estimates = np.array([effect.estimate for effect in measured])
    errors = np.array([effect.std_error for effect in measured])
    critical = np.array([effect.margin for effect in measured]) / errors
    level = (1 + confidence) / 2
    is_z = critical < special.ndtri(level) * (1 + 1e-7)
    return cochran_q(estimates, errors, np.where(is_z, NORMAL, special.stdtridf(level, critical)))


def same_correlated_effect(effects: Sequence[Effect], correlations: np.ndarray, units: int) -> float:
    """The p-value of Hotelling's T², for estimates that rest on the same subjects."""
    estimates = np.array([effect.estimate for effect in effects])
    errors = np.array([effect.std_error for effect in effects])
    contrasts = np.diff(np.eye(len(effects)), axis=0)
    gaps, count = contrasts @ estimates, len(contrasts)
    variance = contrasts @ (correlations * np.outer(errors, errors)) @ contrasts.T
    t_squared = gaps @ np.linalg.pinv(variance) @ gaps
    return float(special.fdtrc(count, units - count, t_squared * (units - count) / count / (units - 1)))


def cochran_q(estimates: np.ndarray, errors: np.ndarray, df: np.ndarray) -> float:
    """The p-value of Cochran's Q, with each t turned into the z of the same tail.

    Plain Q takes the errors as known, and so finds false differences among groups of few clusters.
    """
    low, span = estimates.min(), np.ptp(estimates)

    def q(position: float) -> float:
        t = (estimates - low - position * span) / errors
        tails = np.maximum(special.stdtr(df, -np.abs(t)), 1e-300)
        return float(np.sum(special.ndtri(tails) ** 2))

    if not span:
        return 1.0
    # With few degrees of freedom Q can dip at each estimate, so the search starts from the best of a grid.
    grid = np.unique(np.round(np.r_[np.linspace(0, 1, 21), (estimates - low) / span], 12))
    best = int(np.argmin([q(position) for position in grid]))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    least = optimize.minimize_scalar(q, bounds=bounds, method="bounded", options={"xatol": 1e-9}).fun
    return float(special.chdtrc(len(estimates) - 1, min(least, q(grid[best]))))
