"""Rows that a fit to the bulk of the data rejects. Bad rows hide each other from least squares.

Concentration steps (Rousseeuw and Van Driessen) do in milliseconds what statsmodels' RLMDetSMM does
in seconds.
"""

from __future__ import annotations

import numpy as np

from reportgen.checks.unusual_rows.bad_values import MOST, spread_of

BULK = 0.7  # of the rows
BULK_SPREAD = 0.556  # the root mean square of the smallest 70% of a normal's values
STEPS = 6
FITTED_ROWS = 4_000
RANDOM_STARTS = 24
FAR = 4.0  # robust standard deviations


def misses_from_bulk(basis: np.ndarray, residual: np.ndarray, remote: np.ndarray) -> np.ndarray:
    """Each row's miss from the trimmed least-squares fit, in robust standard deviations."""
    x, y = basis[:FITTED_ROWS], residual[:FITTED_ROWS]
    n, p = x.shape
    starts = [np.ones(n, bool), *([~remote[:n]] if remote.any() else [])]
    if n <= 400 and p <= 6:  # few rows can mislead both of those
        draws = np.random.default_rng(0).random((RANDOM_STARTS, n))
        starts += list(draws <= np.partition(draws, p, axis=1)[:, p : p + 1])
    kept, bulk = np.array(starts), max(int(BULK * n), (n + p + 1) // 2)
    for _ in range(STEPS):
        coefficients = _fits(x, y, kept)
        squares = (y - coefficients @ x.T) ** 2
        kept = squares <= np.partition(squares, bulk - 1, axis=1)[:, bulk - 1 : bulk]
    losses = np.sum(squares * kept, axis=1)
    best = int(losses.argmin())
    # The trimmed fit is rough, and its misses too small. A refit of all the rows near it mends both.
    scale = np.sqrt(losses[best] / max(bulk - 2 * p, 1)) / BULK_SPREAD
    near = squares[best] <= (3 * scale) ** 2
    return misses_from(basis, residual, np.append(near, np.zeros(len(residual) - n, bool)))


def misses_from(basis: np.ndarray, residual: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Each row's miss from the fit to those kept, in their standard deviations."""
    misses = residual - basis @ _fits(basis, residual, kept[None, :])[0]
    scale = np.sqrt(np.sum(misses[kept] ** 2) / max(kept.sum() - basis.shape[1], 1))
    return misses / max(scale, 1e-9 * np.abs(misses).max(), 1e-300)


def _fits(x: np.ndarray, y: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """For each set of rows. A level with none of its rows in the set stays where least squares put it."""
    weighted = x.T * kept[:, None, :]
    products = weighted @ x
    products += 1e-12 * np.trace(products, axis1=1, axis2=2)[:, None, None] * np.eye(x.shape[1])
    return np.linalg.solve(products, (weighted @ y)[:, :, None])[:, :, 0]


def remoteness(values: np.ndarray) -> np.ndarray:
    """Each value's signed distance from the middle, in robust standard deviations."""
    ordered = np.sort(values[~np.isnan(values)])
    spread = spread_of(ordered) if len(ordered) and np.count_nonzero(np.diff(ordered)) > 2 else 0.0
    return np.nan_to_num((values - np.median(ordered)) / spread) if spread else np.zeros(len(values))


def detached(distances: np.ndarray) -> np.ndarray:
    """The rows of a second peak far out on either side. A long tail only ever thins out, and has none."""
    found, ordered = np.zeros(len(distances), bool), np.sort(distances)
    steps = np.diff(ordered[np.abs(ordered) < 3])
    least = 1.01 * float(np.median(steps[steps > 0])) if steps.any() else 0.0
    for sign in (1, -1):
        side = ordered if sign > 0 else -ordered[::-1]
        outer = side[side > 1.5]
        valleys = (cut for cut in _cuts(outer) if _is_valley(outer, cut, least, len(side)))
        found |= sign * distances > min(_void(side), next(valleys, np.inf))
    return found


def _cuts(outer: np.ndarray) -> np.ndarray:
    """Where a valley could lie, the nearest first."""
    cuts = (outer[1:] + outer[:-1])[np.diff(outer) > 0] / 2
    if len(outer) >= 300:
        cuts = np.arange(2, min(outer[-1], 40), 0.25)
    cuts = np.append((outer[:1] + 1.5) / 2, cuts)
    return np.sort(cuts[cuts > 2])


def _void(ordered: np.ndarray) -> float:
    """The last value before a gap nearly as wide as all that lies below it, with several rows beyond."""
    n = len(ordered)
    last = np.arange(int((1 - MOST) * n), n - max(4, n // 100))
    gaps, spans = ordered[last + 1] - ordered[last], ordered[last] - ordered[0]
    steps = np.diff(np.unique(ordered[: last[0] + 1])) if len(last) else np.empty(0)
    least = max(1.5, 2 * float(np.median(steps))) if len(steps) else np.inf  # a count's next value is no gap
    wide = last[(gaps > 0.7 * spans) & (gaps > least)]
    return float(ordered[wide[0]]) if len(wide) else np.inf


def _is_valley(outer: np.ndarray, cut: float, least: float, rows: int) -> bool:
    beyond = outer[np.searchsorted(outer, cut, side="right") :]
    if not 4 <= len(beyond) <= MOST * rows:
        return False
    middle = (beyond[(len(beyond) - 1) // 2] + beyond[len(beyond) // 2]) / 2
    if middle < FAR - 0.5:
        return False
    width, centres = max(1.0, least, (middle - cut) / 2), np.array([cut, middle])
    valley, peak = np.searchsorted(outer, centres + width / 2) - np.searchsorted(outer, centres - width / 2)
    return bool(peak >= 3 * valley + 2 * valley**0.5 + 3 and peak >= 0.25 * len(beyond))
