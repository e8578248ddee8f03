"""What each count is out of, and the round amount of that in which rates are given."""

from __future__ import annotations

import math

import numpy as np

from reportgen.data.rows import Rows
from reportgen.formulas.terms import Formula


def exposure_of(formula: Formula, rows: Rows) -> np.ndarray:
    """1 for each row where the outcome is no rate."""
    if not formula.is_rate:
        return np.ones(len(rows))
    return np.exp(sum(rows.values(offset) for offset in formula.offsets))


def exposure_column(formula: Formula) -> str | None:
    """None where the offset is anything but the log of one column."""
    [offset, *others] = formula.offsets
    if others or not offset.calls("log") or offset.args[0].kind != "name":
        return None
    return offset.args[0].value


def round_amount(rate: float) -> float:
    """The least of 1, 100, 1,000, 10,000 and so on that holds one event or more. Nobody says 'per 10'."""
    if not 0 < rate < 1:
        return 1.0
    return max(10.0 ** math.ceil(-math.log10(rate) - 1e-9), 100.0)
