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
    # Rows of different folds can share a rank without being alike. Pooled, they would split an event.
    mostly_distinct = len(np.unique(held.predicted)) > len(held.predicted) / 2
    keys = np.column_stack([held.ranks, held.predicted * mostly_distinct])
    pools = np.unique(-keys, axis=0, return_inverse=True)[1].ravel()
    weights = held.weights / held.weights.sum()

    def running(values: np.ndarray) -> np.ndarray:
        return np.r_[0.0, np.bincount(pools, values).cumsum()]

    counts = np.rint(np.linspace(0, rows, 11))  # whole rows, or a tenth could hold part of an event
    boundaries, sizes = counts / rows, np.diff(counts)
    taken = running(weights)
    events = np.interp(boundaries, taken, running(weights * held.actual))
    expected = np.interp(boundaries, taken, running(weights * held.predicted))
    predicted = np.diff(expected) / np.diff(boundaries)
    actual = np.clip(np.diff(events) / np.diff(boundaries), 0, 1).round(12)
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
