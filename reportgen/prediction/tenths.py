"""Unseen rows in ten equal groups, by their predicted chance: for calibration and gains."""

from __future__ import annotations

import numpy as np

from reportgen.prediction.folds import HeldOut
from reportgen.results import SMALLEST_GROUP, Tenth


def tenths(held: HeldOut, rows: int) -> tuple[Tenth, ...]:
    """The likeliest first. `rows` is how many cases or trials the tested rows stand for.

    Tied rows are pooled, and a pool that spans a boundary gives each side its share. So the figures are
    the average over every order of the ties.
    """
    if len(held.actual) < 10 * SMALLEST_GROUP or not held.actual.any():
        return ()
    pools = np.unique(-held.ranks, return_inverse=True)[1]
    weights = held.weights / held.weights.sum()

    def running(values: np.ndarray) -> np.ndarray:
        return np.r_[0.0, np.bincount(pools, values).cumsum()]

    boundaries = np.linspace(0, 1, 11)
    taken = running(weights)
    events = np.interp(boundaries, taken, running(weights * held.actual))
    predicted = 10 * np.diff(np.interp(boundaries, taken, running(weights * held.predicted)))
    actual = np.clip(10 * np.diff(events), 0, 1)
    sizes = np.diff(np.rint(boundaries * rows))
    found = []
    for i in range(10):
        found.append(
            Tenth(
                rows=int(sizes[i]),
                predicted=float(predicted[i]),
                actual=float(actual[i]),
                lift=float(actual[i] / events[-1]),
                found=float(events[i + 1] / events[-1]),
            )
        )
    return tuple(found)
