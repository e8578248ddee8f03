"""Parallel lines through unlabelled groups, against one line with single-peaked errors.

Unrecorded groups tilt a least-squares line, which blurs them in a small sample. Refitting the
slopes with the groups brings them back into focus.
"""

from __future__ import annotations

import math

import numpy as np
from scipy import special

ROUNDS = 20
LEAST_GAP = 3  # standard deviations between neighbours; closer groups leave no valley worth the name
POWERS = np.array([0.7, 1, 1.5, 2, 2.7, 4, 10])[:, None]  # of single peaks, from heavy-tailed to flat


def fit_mixture(misses: np.ndarray, basis: np.ndarray, groups: np.ndarray) -> tuple[float, np.ndarray]:
    """From a first guess at equally wide normal groups: the p-value, and a better guess."""
    n, count = len(misses), int(groups.max()) + 1
    belongs, moved = (groups == np.arange(count)[:, None]).astype(float), misses
    for _ in range(ROUNDS):
        rows = belongs.sum(axis=1) + 1e-9
        centres = belongs @ moved / rows
        moved = moved - basis @ ((moved - centres @ belongs) @ basis)
        squares = (moved - centres[:, None]) ** 2
        variance = np.sum(belongs * squares) / n + 1e-12
        density = rows[:, None] / n * np.exp(-squares / (2 * variance)) / math.sqrt(2 * math.pi * variance)
        total = density.sum(axis=0) + 1e-300
        belongs = density / total
    if np.diff(centres).min() < LEAST_GAP * math.sqrt(variance):
        return 1.0, groups
    gain = np.log(total).sum() - max(map(_single_peak_likelihood, (misses, moved)))
    # What free slopes and a further group gain by chance, as found by simulation.
    gain -= (basis.shape[1] - 1) * (0.5 + 0.3 * (count - 2)) + 1.5 * (count - 2)
    return float(special.chdtrc(1, 2 * max(gain, 0))), belongs.argmax(axis=0)


def _single_peak_likelihood(values: np.ndarray) -> float:
    """The best of a skewed exponential-power density, whose widths follow from its mode and power."""
    n, modes = len(values), np.quantile(values, np.linspace(0, 1, 21))
    offsets = values[:, None] - modes
    powers = np.abs(offsets) ** POWERS[:, :, None]
    sides = sum(np.sum(powers * side, axis=1) ** (1 / (POWERS + 1)) for side in (offsets < 0, offsets > 0))
    width = (POWERS / n) ** (1 / POWERS) * sides ** (1 + 1 / POWERS)
    return float(-n * np.min(special.gammaln(1 + 1 / POWERS) + np.log(width) + 1 / POWERS))
