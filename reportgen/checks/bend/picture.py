"""The outcome along the focus, with all else held equal: the data's averages, and a flexible curve."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.effects.contrasts import Comparer
from reportgen.diagnosis.scatters import binned_means, rounded
from reportgen.models.refit import SampleFit
from reportgen.results import SMALLEST_GROUP, Series

MOST_DOTS = 16
FEWEST_DOTS = 4


def curve_picture(flexible: SampleFit, column: str) -> tuple[Series, ...]:
    """The curve is taken only at the dots, since a spline can swing freely where there are few rows."""
    known, working = ~np.isnan(flexible.rows[column]), flexible.working
    roots, comparer = working.roots[known], Comparer(flexible, [column])
    values, misses = flexible.rows[column][known], working.residual[known] / roots
    dots = binned_means(values, misses, MOST_DOTS, roots**2, rows_each=SMALLEST_GROUP + 2)
    curve = np.array([comparer.average_at(column, value) for value in dots.x])
    heights = np.array([comparer.average_at(column, *dot) for dot in zip(dots.x, dots.y, strict=True)])
    if len(dots.x) < FEWEST_DOTS or not np.isfinite([curve, heights]).all():
        return ()
    return Series("averages", dots.x, rounded(heights)), Series("curve", dots.x, rounded(curve))
