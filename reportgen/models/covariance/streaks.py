"""Errors for misses that run in streaks: the wider of an AR(1) covariance and the cosine estimator.

With a few hundred periods or fewer, Newey-West ranges are much too narrow. The AR(1) form is right for the
usual kind of streak, and the equal-weighted cosine estimator (Lazarus, Lewis, Stock and Watson) for the rest.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import fft, linalg

from reportgen.data.rows import Rows
from reportgen.messages import Message, spaced
from reportgen.models.covariance.estimator import Covariance, Estimator, Variance
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.models.estimates import Working

MOST_MEMORY = 0.97  # nearer 1, no range is honest, and the check on drift takes over


class Streaks(Estimator):
    def accumulate(self, rows: Rows, working: Working) -> GroupSums:
        counts = self.setting.plan.weights.counts(rows)
        plain = np.column_stack([np.ones(len(rows)), working.residual, working.basis])
        values = np.hstack([plain if counts is None else plain * counts[:, None], self.scores(rows, working)])
        return GroupSums.of(periods_of(rows[str(self.errors.time)], self.errors.period), values)

    def merge(self, pieces: Sequence[GroupSums]) -> GroupSums:
        return GroupSums.merged(pieces)

    def finish(self, sums: GroupSums) -> Covariance:
        variances = streak_variances(sums.in_order())
        method = Message("notes.errors.streaks", time=spaced(str(self.errors.time)))
        return Covariance("streaks", method, variances, max(len(sums.keys) - 2, 1), len(sums.keys))


def periods_of(times: np.ndarray, period: float) -> np.ndarray:
    """Past some thousands of different times, neighbours are taken together, which keeps the sums small."""
    return np.floor(times / period) if period else times


def streak_variances(sums: np.ndarray) -> tuple[Variance, Variance]:
    """For each period in order, `sums` has the rows, the misses, the design's columns and then the scores."""
    roots, (basis, scores) = np.sqrt(sums[:, :1]), np.hsplit(sums[:, 2:], 2)
    return _autoregressive(sums[:, 1] / roots[:, 0], basis / roots), cosine_variance(scores)


def autocorrelation(values: np.ndarray) -> float:
    return float(values[1:] @ values[:-1] / (values @ values or 1))


def _autoregressive(misses: np.ndarray, basis: np.ndarray) -> Variance:
    periods, seen = len(misses), autocorrelation(misses)
    # Fitting takes some of each streak out of the misses, and so understates their memory.
    fitted = max(float(np.sum(basis**2)), 2.0)
    memory = float(np.clip(seen + (fitted * (1 + seen) + 2 * seen) / periods, 0, MOST_MEMORY))
    # The inverse of an AR(1) correlation matrix has three diagonals.
    diagonal = np.r_[1, np.full(periods - 2, 1 + memory**2), 1]
    bands = np.array([np.full(periods, -memory), diagonal]) / (1 - memory**2)
    shape = basis.T @ linalg.solveh_banded(bands, basis)
    variance = float(misses @ misses) / max(periods - np.trace(shape), 0.1 * periods)
    df = np.clip(2 * periods * (1 - memory) / (1 + memory) - 2, 3, max(periods - 2, 3))
    return Variance(variance * shape, float(df))


def cosine_variance(scores: np.ndarray) -> Variance:
    count = min(max(3, int(0.4 * len(scores) ** (2 / 3))), len(scores) - 1)
    slow = fft.dct(scores, axis=0)[1 : count + 1]
    return Variance(slow.T @ slow / (2 * count), count)
