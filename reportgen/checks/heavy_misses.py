"""How much of the error comes from the worst twentieth of the rows."""

from __future__ import annotations

import numpy as np

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.diagnosis.patterns import has_free_spread
from reportgen.verdict import thresholds

FEWEST_ROWS = 60


def check(context: Context) -> Finding | None:
    fitted = context.study.reported
    if len(fitted) < FEWEST_ROWS or fitted.model.exact or not has_free_spread(fitted):
        return None
    squares = np.sort(fitted.misses**2)
    share = float(squares[-round(len(squares) / 20) :].sum() / squares.sum())
    if share < thresholds.HEAVY_MISSES:
        return Finding("heavy_misses", "fine", "none", facts={"share": share})
    return Finding("heavy_misses", "heavy", "noted", facts={"share": share})
