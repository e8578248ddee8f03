"""An axis's limits, and round numbers along it in the reader's units."""

from __future__ import annotations

import datetime
import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from reportgen.document import Axis
from reportgen.render.charts.canvas import SMALL, widest
from reportgen.rounding import places_for
from reportgen.wording import numbers as show
from reportgen.wording.sentences import say

EPOCH = datetime.date(1970, 1, 1)
MULTIPLES = {"trillion": 1e12, "billion": 1e9, "million": 1e6, "thousand": 1e3}
Ticks = list[tuple[float, str]]


@dataclass(frozen=True)
class Extent:
    """Data -> points on the canvas."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: object) -> np.ndarray:
        return self.start + (np.asarray(values, float) - self.low) / (self.high - self.low) * (
            self.end - self.start
        )


def limits(axis: Axis, values: Iterable[float], zero: bool) -> tuple[float, float]:
    if axis.names:
        return -0.5, len(axis.names) - 0.5
    known = np.array([*values, *(axis.limits or ()), *([0.0] if zero else [])], float)
    known = known[np.abs(known) < 1e300]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 1.0)
    if high - low <= 1e-12 * abs(high):
        return low - (abs(low) * 0.1 or 1), high + (abs(high) * 0.1 or 1)
    return low - 0.04 * (high - low), high + 0.04 * (high - low)


def ticks(axis: Axis, low: float, high: float, length: float, across: bool) -> Ticks:
    """As many as fit in `length` points without touching."""
    if not axis.numbered:
        return []
    if axis.names:
        return list(enumerate(axis.names))
    found: Ticks = []
    for count in range(int(np.clip(length // (45 if across else 20), 3, 7)), 0, -1):
        found = [(at, text) for at, text in _round_numbers(axis, low, high, count) if low <= at <= high]
        gaps = np.diff([at for at, _ in found]) * length / (high - low)
        needed = widest((text for _, text in found), SMALL) + 9 if across else 11
        if np.all(gaps >= needed):
            break
    return found


def _even(low: float, high: float, count: int, whole: bool = False) -> np.ndarray:
    return np.asarray(
        MaxNLocator(count, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=2).tick_values(low, high)
    )


def _round_numbers(axis: Axis, low: float, high: float, count: int) -> Ticks:
    if axis.scale == "date":
        return _dates(low, high, count)
    if axis.scale == "year":
        return [(at, f"{at:.0f}") for at in _even(low, high, count, whole=True)]
    if axis.scale in ("log", "ratio"):
        return _logs(axis, max(low, -300), min(high, 300), count)
    values = _even(low, high, count)
    return list(zip(values, _labels(values * (100 if axis.scale == "percent" else 1), axis), strict=True))


def _labels(values: np.ndarray, axis: Axis) -> list[str]:
    top, step = np.abs(values).max(), np.diff(values).min() if len(values) > 1 else abs(values[0])
    multiple, size = "", 1.0
    for name, each in MULTIPLES.items():
        if step >= each / 10 and max(each, 1e4) <= top < 1e15:
            multiple, size = name, each
            break
    labels = []
    for value in values:
        text = show.number(value / size, places=places_for(step / size, 2), signed=axis.signed)
        text = show.trimmed(text)
        if multiple and text != "0":
            text = say(f"page.axis.{multiple}", number=text)
        labels.append(show.with_unit(text, axis.unit))
    return labels


def _logs(axis: Axis, low: float, high: float, count: int) -> Ticks:
    if axis.scale == "ratio":
        if high - low < 1.6:
            shares = _even(math.expm1(low), math.expm1(high), count + 1)
        else:
            doublings = _even(low / math.log(2), high / math.log(2), count, whole=True)
            shares = 2.0 ** np.union1d(doublings, [0]) - 1
        return [
            (math.log1p(s), show.percent(s, signed=True) if abs(s) > 1e-12 else "0") for s in shares if s > -1
        ]
    if high - low < 2:
        values = _even(math.exp(low), math.exp(high), count)
        return [(math.log(v), text) for v, text in zip(values, _labels(values, axis), strict=True) if v > 0]
    first, last = math.floor(low / math.log(10)), math.ceil(high / math.log(10))
    decades = (high - low) / math.log(10)
    digits = (1, 2, 5) if 3 * decades <= count + 1 else (1, 3) if 2 * decades <= count + 1 else (1,)
    values = np.array(
        [d * 10.0**p for p in range(first, last + 1, max(1, round(decades / count))) for d in digits]
    )
    return [(math.log(v), _labels(np.array([v]), axis)[0]) for v in values]


def _dates(low: float, high: float, count: int) -> Ticks:
    if not -700_000 < low < high < 2_900_000:  # outside the calendar
        return []
    if high - low < 90:
        return [(at, _date("day", at)) for at in _even(low, high, count, whole=True)]
    step = next(
        (m for m in (1, 2, 3, 6, 12, 24, 60, 120, 240, 600) if (high - low) / 30.4 / m <= count), 1200
    )
    months = (
        np.arange(int(low / 30.44 // step) * step, high / 30.44 + step, step)
        .astype(int)
        .astype("datetime64[M]")
    )
    days = months.astype("datetime64[D]").astype(int).tolist()
    return [(at, _date("year" if step >= 12 else "month", at)) for at in days if low <= at <= high]


def _date(precision: str, days: float) -> str:
    date = EPOCH + datetime.timedelta(days=days)
    if precision == "year":
        return str(date.year)
    month = say(f"page.months.{date.month}")
    return say(f"page.axis.{precision}", day=date.day, month=month, year=str(date.year))
