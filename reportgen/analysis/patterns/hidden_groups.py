"""Groups that no column records: misses with more than one peak, and a valley between."""

from __future__ import annotations

import itertools
import math

import diptest
import numpy as np
from scipy import special

from reportgen.analysis.patterns.findings import Finding
from reportgen.analysis.patterns.remainder import Remainder

ALPHA_DIP = 0.01
# For the mixture. A small group at one end may be only a heavy tail, and needs the stronger case.
ALPHA_EVEN, ALPHA_UNEVEN, EVEN_SHARE = 0.06, 0.0005, 0.18
VALLEY = 0.8  # of the lower peak's height
LEAST_SHARE, LEAST_ROWS = 0.06, 7  # fewer are outliers
FEW_VALUES = 7  # a rating scale has a stripe for each value, and no room for groups
BINS = 96
POWERS = np.array([0.7, 1, 1.5, 2, 2.7, 4, 10])[:, None]  # of single peaks, from heavy-tailed to flat


def find_hidden_groups(
    outcome: np.ndarray, rest: Remainder, roots: np.ndarray
) -> tuple[Finding, np.ndarray] | None:
    """The finding, and each row's group."""
    misses = _misses(outcome, rest, roots)
    if len(misses) < 4 * LEAST_ROWS:
        return None
    ordered = np.sort(misses)
    trimmed = ordered[(outliers := len(ordered) // 50) : len(ordered) - outliers]
    low, span = trimmed[0], trimmed[-1] - trimmed[0]
    if not span:
        return None
    counts = np.bincount(np.minimum(((trimmed - low) / span * BINS).astype(int), BINS - 1)).astype(float)
    if not (cuts := _valleys(counts, trimmed.std() / span * BINS)):
        return None
    edges = low + (np.array(cuts) + 0.5) * span / BINS
    parts = np.split(ordered, np.searchsorted(ordered, edges))
    alpha = ALPHA_EVEN if min(len(parts[0]), len(parts[-1])) > EVEN_SHARE * len(ordered) else ALPHA_UNEVEN
    p_value = float(diptest.diptest(ordered, sort_x=False)[1])
    if p_value >= ALPHA_DIP and (p_value := _mixture_p(counts, cuts)) >= alpha:
        return None
    within = sum(part.var() * len(part) for part in parts) / len(ordered)
    centres = float(np.median(parts[0])), float(np.median(parts[-1]))
    finding = Finding("clusters", None, "unrecorded", float(1 - within / ordered.var()), p_value, centres)
    return finding, np.searchsorted(edges, rest.scaled())


def _misses(outcome: np.ndarray, rest: Remainder, roots: np.ndarray) -> np.ndarray:
    """Without the peaks that rounding, a cap or the spec's own clusters would make."""
    misses, usable, distinct = rest.scaled(), rest.free, np.unique(outcome)
    if len(distinct) <= FEW_VALUES:
        return misses[:0]
    if rest.clusters is not None and (counts := np.bincount(rest.clusters)).mean() >= 4:
        misses = misses - (np.bincount(rest.clusters, misses) / counts)[rest.clusters]
        usable = usable & (counts > 1)[rest.clusters]
    if len(distinct) < 0.7 * len(outcome):  # blur each stripe over its own step
        gaps = np.diff(distinct)
        steps = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))[
            np.searchsorted(distinct, outcome)
        ]
        misses = misses + roots * steps * np.random.default_rng(0).uniform(-0.5, 0.5, len(outcome))
    for end, beside in (distinct[:2], distinct[:-3:-1]):
        if np.sum(piled := outcome == end) > 2 * np.sum(outcome == beside) + 1:
            usable = usable & ~piled
    return misses[usable]


def _valleys(counts: np.ndarray, sd: float) -> list[int]:
    """The bins in which the smoothed histogram sinks between two sizeable peaks."""
    n = counts.sum()
    width = max(0.6 * sd * n**-0.2, 1.0)
    offsets = np.arange(-math.ceil(3 * width), math.ceil(3 * width) + 1)
    height = np.convolve(counts, np.exp(-0.5 * (offsets / width) ** 2))[offsets[-1] : -offsets[-1]]
    padded = np.concatenate([[0], height, [0]])
    peaks = np.flatnonzero((height > padded[:-2]) & (height >= padded[2:])).tolist()
    # What was trimmed from each end still belongs to the outer groups.
    below, least = counts.cumsum() + n / 48, max(LEAST_SHARE * n, LEAST_ROWS)
    while len(peaks) > 1:
        cuts = [a + int(height[a:b].argmin()) for a, b in itertools.pairwise(peaks)]
        depths = height[cuts] / np.minimum(height[peaks[:-1]], height[peaks[1:]])
        rows = np.diff([0, *below[cuts], below[-1] + n / 48])
        if depths.max() > VALLEY:
            at = int(depths.argmax())
            del peaks[at + (height[peaks[at + 1]] < height[peaks[at]])]
        elif rows.min() < least:
            del peaks[rows.argmin()]
        else:
            return cuts
    return []


def _mixture_p(counts: np.ndarray, cuts: list[int]) -> float:
    """Equally wide normal groups, against the best single peak. The dip test is weak on small samples."""
    x, n = np.arange(len(counts), dtype=float), counts.sum()
    belongs = (np.searchsorted(cuts, x) == np.arange(len(cuts) + 1)[:, None]).astype(float)
    for _ in range(15):
        rows = np.maximum(belongs @ counts, 1e-9)
        squares = (x - (belongs @ (counts * x) / rows)[:, None]) ** 2
        variance = np.sum(belongs * squares @ counts) / n + 1 / 12
        density = rows[:, None] / n * np.exp(-squares / (2 * variance)) / math.sqrt(2 * math.pi * variance)
        total = np.maximum(density.sum(axis=0), 1e-300)
        belongs = density / total
    gain = counts @ np.log(total) - _single_peak_likelihood(x, counts)
    return float(special.chdtrc(len(cuts), 2 * max(gain, 0)))


def _single_peak_likelihood(x: np.ndarray, counts: np.ndarray) -> float:
    """The best of a skewed exponential-power density, whose widths follow from its mode and power."""
    n, offsets = counts.sum(), x[:, None] - np.arange(-0.5, len(x), 3)
    powers = np.abs(offsets) ** POWERS[:, :, None]
    sides = sum((counts @ (powers * side)) ** (1 / (POWERS + 1)) for side in (offsets < 0, offsets > 0))
    width = (POWERS / n) ** (1 / POWERS) * sides ** (1 + 1 / POWERS)
    return float(-n * np.min(special.gammaln(1 + 1 / POWERS) + np.log(width) + 1 / POWERS))
