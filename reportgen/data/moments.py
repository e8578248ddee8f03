"""Summaries of one column that can be taken part by part and merged exactly."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from reportgen.data.parts import Part, Parts

BINS = 4096
Values = Callable[[Part], tuple[np.ndarray, np.ndarray | None]]  # a part's values, and a count for each


@dataclass(frozen=True)
class Moments:
    n: float = 0
    mean: float = 0.0
    squares: float = 0.0  # about the mean
    low: float = math.inf
    high: float = -math.inf
    blanks: int = 0
    whole: bool = True

    @classmethod
    def of(cls, values: np.ndarray, counts: np.ndarray | None = None) -> Moments:
        rows = len(values)
        values, counts = _known(values, counts)
        if not len(values):
            return cls(blanks=rows)
        mean = float(np.average(values, weights=counts))
        gaps = values - mean
        with np.errstate(over="ignore"):
            squares = float(gaps @ (gaps if counts is None else gaps * counts))
        n = len(values) if counts is None else float(counts.sum())
        whole = all(np.array_equal(some, np.rint(some)) for some in (values[:50], values))
        return cls(n, mean, squares, float(values.min()), float(values.max()), rows - len(values), whole)

    def __add__(self, other: Moments) -> Moments:
        n, gap = self.n + other.n, other.mean - self.mean
        share = other.n / n if n else 0.0
        squares = self.squares + other.squares + gap * gap * self.n * share
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Moments(
            n,
            self.mean + gap * share,
            squares,
            low,
            high,
            self.blanks + other.blanks,
            self.whole and other.whole,
        )

    @property
    def sd(self) -> float:
        return math.sqrt(self.squares / max(self.n - 1, 1))


def _known(values: np.ndarray, counts: np.ndarray | None) -> tuple[np.ndarray, np.ndarray | None]:
    gaps = np.isnan(values)
    return (values[~gaps], None if counts is None else counts[~gaps]) if gaps.any() else (values, counts)


def quantiles(parts: Parts, values: Values, shares: np.ndarray, moments: Moments) -> np.ndarray:
    """R's default quantiles, exactly, without sorting the data: count into bins, then look into a few."""
    positions = shares * (moments.n - 1)
    ranks = np.concatenate([np.floor(positions), np.ceil(positions)])
    counted = np.sum(list(parts.map("Placing spline knots", partial(_count, values, moments))), axis=0)
    wanted = np.unique(np.searchsorted(counted.cumsum(), ranks, side="right"))
    found = list(parts.map("Placing spline knots", partial(_within, values, moments, wanted)))
    inside, counts = (np.concatenate(each) for each in zip(*found, strict=True))
    order = np.argsort(inside)
    counted[wanted] = 0
    reached = counts[order].cumsum() + counted.cumsum()[_bins(inside[order], moments)]
    below, above = inside[order][np.searchsorted(reached, ranks, side="right")].reshape(2, -1)
    return below + (above - below) * (positions % 1)


def _bins(values: np.ndarray, moments: Moments) -> np.ndarray:
    return ((values - moments.low) / (moments.high - moments.low or 1) * BINS).astype(int)


def _count(values: Values, moments: Moments, part: Part) -> np.ndarray:
    known, counts = _known(*values(part))
    return np.bincount(_bins(known, moments), counts, BINS + 1)


def _within(values: Values, moments: Moments, bins: np.ndarray, part: Part) -> tuple[np.ndarray, np.ndarray]:
    known, counts = _known(*values(part))
    inside = np.isin(_bins(known, moments), bins)
    distinct, which = np.unique(known[inside], return_inverse=True)
    return distinct, np.bincount(which, None if counts is None else counts[inside])
