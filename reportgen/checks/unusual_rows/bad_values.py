"""Plain causes of bad rows, seen in one column at a time: a code for 'unknown', or values in another unit."""

from __future__ import annotations

import math
import re
from typing import Literal, NamedTuple

import numpy as np

from reportgen.tables import label_of

MOST = 0.3  # of the rows; more are a kind of row, and no slip
_CODE = re.compile(r"-?(9{2,}[789]?(\.9+)?|9+8|7{3,}|8{3,})|-[19]")


class BadValues(NamedTuple):
    cause: Literal["code", "units"]
    rows: np.ndarray
    figure: float  # the code, or how many times too large the values are


def spread_of(ordered: np.ndarray) -> float:
    """A standard deviation that up to a quarter of wild values on either side cannot move."""
    n = len(ordered)
    for share, width in ((0.25, 1.349), (0.1, 2.563)):
        if (
            spread := float(ordered[int((1 - share) * (n - 1) + 0.5)] - ordered[int(share * (n - 1) + 0.5)])
            / width
        ):
            return spread
    return 0.0


def bad_values(values: np.ndarray) -> BadValues | None:
    ordered = np.sort(values[~np.isnan(values)])
    if len(ordered) < 10:
        return None
    for sign in (1, -1):
        if _is_code(ordered if sign > 0 else -ordered[::-1], code := float(ordered[-1 if sign > 0 else 0])):
            return BadValues("code", values == code, code)
    return _other_units(values, ordered[ordered > 0]) if ordered[0] >= 0 else None


def _is_code(ordered: np.ndarray, value: float) -> bool:
    """Whether the last of these values stands apart as a code does, and not as the end of a long tail."""
    rest = ordered[: np.searchsorted(ordered, ordered[-1])]
    shared, steps = len(ordered) - len(rest), np.diff(np.unique(rest))
    if shared > MOST * len(ordered) or len(steps) < 2:
        return False
    gap, span = ordered[-1] - rest[-1], rest[-1] - rest[0]
    if gap <= 2.5 * np.median(steps[-5:]):
        return False
    if _CODE.fullmatch(label_of(value)) or (value == 9 and shared > 1 and span <= 6):
        impossible = value < 0 <= -rest[-1]  # the only negative
        return (shared > 1 and (gap > 0.15 * span or impossible)) or gap > span
    if value == 0:  # a true zero, such as no dose, is seldom rare and far from all the rest
        return (
            1 < shared < 0.15 * len(ordered)
            and gap > 2 * spread_of(rest) > 0
            and -np.median(rest) > 4.5 * spread_of(rest)
        )
    return shared > 2 and gap > 4 * span


def _other_units(values: np.ndarray, positive: np.ndarray) -> BadValues | None:
    """On a log scale, a copy of the column's own spread, a power of ten away."""
    logs = np.log10(positive)
    if len(logs) < 10:
        return None
    gaps, edge = np.diff(logs), int(MOST * len(logs))
    gaps[edge : len(gaps) - edge] = 0
    cut = int(gaps.argmax()) + 1
    steps = np.diff(np.unique(positive))
    if not len(steps) or positive[cut] - positive[cut - 1] < 3 * steps.min():  # from 1 to 2 is no gap
        return None
    rest, apart = sorted((logs[:cut], logs[cut:]), key=len, reverse=True)
    spread, distance = spread_of(rest), float(np.median(apart) - np.median(rest))
    power = round(distance)
    if not spread or not power or gaps.max() < max(spread, 0.2) or abs(distance) < 4.5 * spread:
        return None
    if abs(distance - power) > min(0.1 + 2.5 * spread / math.sqrt(len(apart)), 0.45) or np.ptp(
        apart
    ) > 1.3 * np.ptp(rest):
        return None
    if len(apart) < 3 and abs(power) < 3:  # one row a hundred times the rest may simply be large
        return None
    # Amounts often run down towards zero, and one power of ten is little, so these need a wider gap.
    if power <= 1 and (gaps.max() < 0.6 * np.ptp(rest) or (values == 0).any()):
        return None
    rows = values >= positive[cut] if power > 0 else (values > 0) & (values < positive[cut])
    return BadValues("units", rows, 10.0**power)
