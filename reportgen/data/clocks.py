"""Whether a column could order the rows in time.

Its values decide. The one exception is a bare counter: 1, 2, 3 may number weeks, shops or rows, and only
its name can tell which.
"""

from __future__ import annotations

import re

import numpy as np

from reportgen.formulas.evaluation import is_category
from reportgen.tables import Column

FEWEST_TIMES = 4
FIRST_YEAR, LAST_YEAR = 1600, 2100
_TIMES = set(
    "date time t period year yr quarter qtr month week wk day hour wave season jahr année año ano".split()
)
_NOT_TIMES = {"per", "built", "birth", "born"}
_CYCLES = {"quarter": 4, "qtr": 4, "month": 12, "day": 31, "hour": 24, "season": 4}


def words_in(column: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.replace("/", " per ")).lower())


def names_time(column: str) -> bool:
    words = set(words_in(column))
    return bool(words & _TIMES) and not words & _NOT_TIMES


def counts_time(column: str, values: Column, sampled: float = 1.0) -> bool:
    """For a column of numbers. `sampled` is the share of all the rows that `values` are."""
    if is_category(values) or np.isnan(values).mean() > 0.02:
        return False
    distinct, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) < FEWEST_TIMES:
        return False
    if _are_years(distinct) or _are_months(distinct):
        # Years of birth or of building are few at the ends and many in the middle.
        return bool(sizes.std() < 0.6 * sizes.mean())
    if not names_time(column) or not _is_counter(distinct, sizes, sampled):
        return False
    comes_round = any(distinct[-1] <= _CYCLES.get(word, 0) for word in words_in(column))
    return not (comes_round and sizes.max() > 1)


def _are_years(distinct: np.ndarray) -> bool:
    """Whole years, or even parts of them."""
    gaps = np.diff(distinct)
    even = np.mean(np.isclose(gaps, np.median(gaps), rtol=0.05)) > 0.6
    return bool(even and distinct[0] >= FIRST_YEAR and distinct[-1] <= LAST_YEAR)


def _are_months(distinct: np.ndarray) -> bool:
    """Written as 202401."""
    years, months = np.divmod(distinct, 100)
    return bool(years[0] >= FIRST_YEAR and years[-1] <= LAST_YEAR and np.isin(months, range(1, 13)).all())


def _is_counter(distinct: np.ndarray, sizes: np.ndarray, sampled: float) -> bool:
    """It counts in ones: once through, or from the start for each of several subjects."""
    if np.any(distinct % 1) or len(distinct) < 0.7 * sampled * (np.ptp(distinct) + 1):
        return False
    if sizes.max() == 1:
        return True
    return distinct[0] in (0, 1) and are_dealt_evenly(sizes, sampled)


def are_dealt_evenly(sizes: np.ndarray, sampled: float = 1.0) -> bool:
    """Whether groups are of one size by design, as the values of a measurement never are.

    Chance alone makes the sizes' variance equal their mean, and so does drawing a sample.
    """
    by_design = sizes.var() < 0.4 * (sizes.mean() - 1) + 1.5 * (1 - sampled) * sizes.mean()
    return bool(by_design)
