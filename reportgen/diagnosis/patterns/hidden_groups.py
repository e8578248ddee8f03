"""Groups that no column records: misses with more than one peak, and a valley between."""

from __future__ import annotations

import itertools
import math
import warnings
from collections.abc import Iterator

import numpy as np

from reportgen.diagnosis.patterns.findings import Finding
from reportgen.diagnosis.patterns.mixture import fit_mixture
from reportgen.diagnosis.patterns.remainder import Remainder

ALPHA_DIP = 0.01
# For the mixture. A small group may be only a heavy tail, and needs the stronger case.
ALPHA_EVEN, ALPHA_UNEVEN, EVEN_SHARE = 0.03, 0.001, 0.17
BLURRED_ROWS = 700  # with more, any groups show a valley
FLAT = 2.6  # a kurtosis that even groups stay under
VALLEY = 0.8  # of the lower peak's height
LEAST_SHARE, LEAST_ROWS = 0.06, 7  # fewer are outliers
LEAST_BETWEEN = 0.5  # the groups' share of the squared error
FEW_VALUES = 7  # a rating scale has a stripe for each value, and no room for groups
BINS = 96


def find_hidden_groups(
    outcome: np.ndarray, rest: Remainder, roots: np.ndarray
) -> tuple[Finding, np.ndarray] | None:
    """The finding, and each row's group."""
    misses, usable = _misses(outcome, rest, roots)
    if (n := usable.sum()) < 4 * LEAST_ROWS or not (scale := misses[usable].std()):
        return None
    kept = misses[usable]
    for p_value, groups in _splits(kept / scale, rest, usable):
        counts = np.bincount(groups)
        means = np.bincount(groups, kept) / counts
        between = float(counts @ (means - kept.mean()) ** 2 / n / scale**2)
        # Skewed errors can leave a peak for each level of a category that is in the model.
        offsets = means[groups] - kept.mean()
        known = np.sum((offsets @ rest.basis[usable]) ** 2) / (offsets @ offsets)
        if between > LEAST_BETWEEN and known < 0.1 + rest.basis.shape[1] / n:
            everyone = np.searchsorted((means[:-1] + means[1:]) / 2, misses)
            everyone[usable] = groups
            centres = float(means[0]), float(means[-1])
            return Finding("clusters", None, "unrecorded", between, p_value, centres), everyone
    return None


def dip_test(values: np.ndarray) -> tuple[float, float]:
    """Hartigan's dip, and its p-value. Without diptest both are NaN, and the mixture alone finds groups."""
    try:
        import diptest
    except ImportError:  # it has no wheel for Linux or Windows on ARM
        return math.nan, math.nan
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # on sizes past its table
        dip, p_value = diptest.diptest(values)
    return float(dip), float(p_value)


def _splits(misses: np.ndarray, rest: Remainder, usable: np.ndarray) -> Iterator[tuple[float, np.ndarray]]:
    """Each way to part the rows that is more than chance, with its p-value."""
    n, guesses = len(misses), []
    if len(valleys := _valleys(np.sort(misses))):
        guesses.append(np.searchsorted(valleys, misses))
        if (p_value := dip_test(misses)[1]) < ALPHA_DIP:
            yield p_value, guesses[0]
    if n < 6 * rest.basis.shape[1]:  # so many free slopes could draw any groups
        return
    if n <= BLURRED_ROWS and np.mean((misses - misses.mean()) ** 4) < FLAT:
        guesses += [np.searchsorted(np.quantile(misses, cuts), misses) for cuts in ([0.5], [1 / 3, 2 / 3])]
    fits = [fit_mixture(misses, rest.basis[usable], guess) for guess in guesses if guess.any()]
    for p_value, groups in sorted(fits, key=lambda fit: fit[0]):
        fewest = np.bincount(groups, minlength=2).min()
        alpha = ALPHA_EVEN if fewest > EVEN_SHARE * n else ALPHA_UNEVEN
        if p_value < alpha and fewest >= max(LEAST_SHARE * n, LEAST_ROWS):
            yield p_value, groups


def _misses(outcome: np.ndarray, rest: Remainder, roots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Without the peaks that rounding, a pile or the spec's own clusters would make; and the rows to use."""
    misses, (distinct, counts) = rest.scaled(), np.unique(outcome, return_counts=True)
    usable = rest.free & (len(distinct) > FEW_VALUES)
    if rest.clusters is not None and (sizes := np.bincount(rest.clusters)).mean() >= 4:
        misses = misses - (np.bincount(rest.clusters, misses) / sizes)[rest.clusters]
        usable &= (sizes > 1)[rest.clusters]
    if FEW_VALUES < len(distinct) < 0.7 * len(outcome):  # blur each stripe over its own step
        gaps = np.diff(distinct)
        steps = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
        blur = np.random.default_rng(0).uniform(-0.5, 0.5, len(outcome))
        misses = misses + roots * steps[np.searchsorted(distinct, outcome)] * blur
    beside = np.maximum(np.append(counts[1:], 0), np.append(0, counts[:-1]))
    piles = distinct[(counts > 2 * beside + 3) & (counts > len(outcome) / 100)]
    return misses, usable & ~np.isin(outcome, piles)


def _valleys(ordered: np.ndarray) -> np.ndarray:
    """Where the smoothed histogram sinks between two sizeable peaks."""
    n, tail = len(ordered), len(ordered) // 50
    trimmed = ordered[tail : n - tail]
    if not (step := (trimmed[-1] - trimmed[0]) / BINS):
        return np.empty(0)
    counts = np.bincount(np.minimum(((trimmed - trimmed[0]) / step).astype(int), BINS - 1))
    # The window stops narrowing, or a large sample would show every ripple.
    width = max(0.6 * trimmed.std() / step * min(n, 1_000) ** -0.2, 1.0)
    reach = math.ceil(3 * width)
    height = np.convolve(counts, np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2))[reach:-reach]
    padded = np.concatenate([[0], height, [0]])
    peaks = np.flatnonzero((height > padded[:-2]) & (height >= padded[2:])).tolist()
    while len(peaks) > 1:
        cuts = np.array([a + height[a:b].argmin() for a, b in itertools.pairwise(peaks)])
        depths = height[cuts] / np.minimum(height[peaks[:-1]], height[peaks[1:]])
        valleys = trimmed[0] + (cuts + 0.5) * step
        rows = np.diff([0, *np.searchsorted(ordered, valleys), n])
        if depths.max() > VALLEY:
            at = int(depths.argmax())
            del peaks[at + int(height[peaks[at + 1]] < height[peaks[at]])]
        elif rows.min() < max(LEAST_SHARE * n, LEAST_ROWS):
            del peaks[rows.argmin()]
        else:
            return valleys
    return np.empty(0)
