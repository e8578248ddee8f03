"""The data behind a finding's picture. Each series carries what a private report may show of it."""

from __future__ import annotations

import numpy as np

from reportgen.diagnosis.scatters import POINTS, binned_means, points_and_means, rounded
from reportgen.results import SMALLEST_GROUP, Series

BINS = 24
ACROSS, UP = 150, 60  # about the most places that a dot can be told apart in


def marked_points(x: np.ndarray, y: np.ndarray, marked: np.ndarray) -> tuple[Series, Series]:
    """The other rows, and then the marked ones, rounded alike."""
    known = np.isfinite(x) & np.isfinite(y)
    across = np.array(rounded(np.where(known, x, np.nan), ACROSS))
    up = np.array(rounded(np.where(known, y, np.nan), UP))
    found = []
    for name, rows in (("rest", known & ~marked), ("marked", known & marked)):
        points = sorted(zip(across[rows][:POINTS].tolist(), up[rows][:POINTS].tolist(), strict=True))
        found.append(_of_single_rows(name, [x for x, _ in points], [y for _, y in points]))
    return found[0], found[1]


def points(name: str, x: np.ndarray, y: np.ndarray) -> Series:
    known = np.isfinite(x) & np.isfinite(y)
    return points_and_means(name, x[known], y[known], BINS)


def averages(x: np.ndarray, y: np.ndarray) -> Series:
    known = np.isfinite(x) & np.isfinite(y)
    return binned_means(x[known], y[known], BINS)


def histograms(values: np.ndarray, groups: dict[str, np.ndarray]) -> tuple[Series, ...]:
    """The rows of each group, counted in the same bins."""
    known = np.isfinite(values)
    edges = np.histogram_bin_edges(values[known], BINS)
    middles = rounded((edges[1:] + edges[:-1]) / 2)
    found = []
    for name, rows in groups.items():
        counts = np.histogram(values[rows & known], edges)[0]
        found.append(_of_single_rows(name, list(middles), counts.astype(float).tolist()))
    return tuple(found)


def group_means(codes: np.ndarray, y: np.ndarray, marked: np.ndarray) -> tuple[Series, Series]:
    """Each group's mean, from the lowest to the highest: the others, and then the marked groups."""
    sizes = np.bincount(codes)
    means = np.bincount(codes, y) / sizes
    rank = np.argsort(np.argsort(means, kind="stable")) + 1.0
    rest, ours = marked_points(rank, means, np.isin(np.arange(len(means)), marked))
    if sizes.min() < SMALLEST_GROUP:
        return rest, ours
    return Series(rest.name, rest.x, rest.y), Series(ours.name, ours.x, ours.y)


def _of_single_rows(name: str, x: list[float], y: list[float]) -> Series:
    return Series(name, tuple(x), tuple(y), averages=Series(name, (), ()))
