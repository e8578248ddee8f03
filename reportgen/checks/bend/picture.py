"""The outcome along the focus, with all else held equal: the data's averages, and a flexible curve."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.effects.contrasts import Comparer
from reportgen.data.exposure import exposure_of
from reportgen.diagnosis.scatters import binned_means, rounded
from reportgen.models.refit import SampleFit
from reportgen.results import SMALLEST_GROUP, Series

MOST_DOTS = 16
FEWEST_DOTS = 4


def curve_picture(flexible: SampleFit, column: str) -> tuple[Series, ...]:
    """The curve is taken only at the dots, since a spline can swing freely where there are few rows."""
    known = ~np.isnan(flexible.rows[column])
    values, comparer = flexible.rows[column][known], Comparer(flexible, [column])
    exposure = exposure_of(flexible.formula, flexible.rows)[known]
    weights = flexible.weights[known] * exposure
    misses = (flexible.actual - flexible.expected)[known] / exposure * flexible.plan.rate_per
    dots = binned_means(values, misses, MOST_DOTS, weights, rows_each=SMALLEST_GROUP + 2)
    if len(dots.x) < FEWEST_DOTS:
        return ()
    curve = np.array([comparer.average_at(column, value) for value in dots.x])
    if not np.isfinite(curve).all():
        return ()
    # A dot is the curve plus its rows' average miss, which keeps the other variables equal.
    heights = curve + dots.y
    if flexible.actual.min() >= 0:
        heights = np.clip(heights, 0, 1 if flexible.model.family.yes_or_no else None)
    return Series("averages", dots.x, rounded(heights)), Series("curve", dots.x, rounded(curve))
