"""A number along which misses may bend or fan out, in forms that do not depend on its units."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import patsy

from reportgen.analysis.additions import whiten

FAR = 4.5  # robust standard deviations


def natural_spline(x: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """The straight part, then the bends, and no constant: one row for each column."""
    knots = np.unique(knots)
    if len(knots) < 3:
        return x[None, :]
    basis = patsy.cr(x, knots=knots[1:-1], lower_bound=knots[0], upper_bound=knots[-1])
    # With a constant and x, the inner knots' columns span all that the whole basis does.
    return np.vstack([x, basis.T[1:-1]])


class Covariate:
    def __init__(self, values: np.ndarray, roots: np.ndarray) -> None:
        """`roots` are the square roots of the weights. A blank is put at the mean."""
        self.roots = roots
        self.known = ~np.isnan(values)
        known = values[self.known] if self.known.any() else np.zeros(1)
        # Rounded, so that equal values stay equal in any units.
        standard = np.round((values - known.mean()) / (known.std() or 1), 9)
        self.x = np.where(self.known, standard, 0.0)
        self.ordered = np.sort(self.x)
        self.distinct = 1 + np.count_nonzero(np.diff(self.ordered))

    def quantiles(self, shares: np.ndarray | list[float]) -> np.ndarray:
        return self.ordered[np.rint(np.multiply(shares, len(self.x) - 1)).astype(int)]

    @cached_property
    def rank(self) -> np.ndarray:
        """From 0 to 1; ties share their middle."""
        starts = np.flatnonzero(np.diff(self.ordered, prepend=-np.inf))
        counts = np.diff(starts, append=len(self.x))
        rank = np.empty(len(self.x))
        rank[np.argsort(self.x)] = np.repeat((starts + counts / 2) / len(rank), counts)
        return rank

    @cached_property
    def trends(self) -> np.ndarray:
        """Two centred rows of length 1: the rank, and its distance from the middle."""
        rows = np.vstack([self.rank, np.abs(self.rank - 0.5) * (self.distinct > 2)])
        rows -= rows.mean(axis=1, keepdims=True)
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return rows / np.where(lengths > 1e-9, lengths, np.inf)

    @cached_property
    def remoteness(self) -> np.ndarray | None:
        """Each row's distance from the rest, if any is far."""
        low, middle, high = self.quantiles([0.15, 0.5, 0.85])
        scale = (high - low) / 2.07
        if not scale or max(middle - self.ordered[0], self.ordered[-1] - middle) < FAR * scale:
            return None
        return np.abs(self.x - middle) / scale

    @cached_property
    def square(self) -> np.ndarray:
        return self._block(np.vstack([self.x, self.x**2]))

    @cached_property
    def spline(self) -> np.ndarray:
        """Orthonormal, so that one product with the misses screens it."""
        shares = [0.05, 0.35, 0.65, 0.95] if len(self.x) < 150 else [0.03, 0.25, 0.5, 0.75, 0.97]
        knots = np.unique(self.quantiles(shares))
        if len(knots) < len(shares):  # where values are few or mostly tied, spread the knots among them
            knots = np.quantile(np.unique(self.x), shares, method="nearest")
        block = self._block(natural_spline(self.x, knots))
        products = block.T @ block
        return block @ whiten(products, np.sqrt(products.diagonal()))

    @cached_property
    def rich_spline(self) -> np.ndarray:
        """Enough to follow a sharp or many-humped curve, whose leftovers would pass for another pattern."""
        count = int(np.clip(len(self.x) // 12, 5, 14))
        knots = self.quantiles((1 - np.cos(np.pi * (np.arange(count) + 0.5) / count)) / 2)
        rank = self.rank - 0.5
        return self._block(np.vstack([natural_spline(self.x, knots), self.x**2, rank, rank * rank * rank]))

    def _block(self, rows: np.ndarray) -> np.ndarray:
        weights = self.roots**2
        return ((rows - (rows @ weights / weights.sum())[:, None]) * self.roots).T
