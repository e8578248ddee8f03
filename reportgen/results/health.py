"""How large each matter of a model's health is, so that its words can follow its size.

These are read from the finished records, and so serve a stored file of any format. None grades the answer.
"""

from __future__ import annotations

import math
from typing import Literal

from reportgen.results.diagnosis import Pattern
from reportgen.results.models import Model, Vif
from reportgen.results.predictions import Validation

FEW_ROWS = 50  # with fewer, nearly every fan goes unseen
MARKED_VIF = 5  # this and the next are the usual rules of thumb
HEAVY_VIF = 10
TOTAL_VIF = 100  # the other variables hold 99% of it
WEAK_R2, STRONG_R2 = 0.1, 0.5  # on unseen rows
WEAK_AUC, STRONG_AUC = 0.6, 0.75
LOST_R2 = 0.2  # from the model's own rows to unseen ones, more than the luck of the folds


def has_few_rows(model: Model) -> bool:
    return model.n < FEW_ROWS


def spread_ratio(fan: Pattern) -> float:
    """The wider misses over the narrower, as the chart has them. NaN where it does not show the fan."""
    if not fan.sizes or not min(fan.sizes) > 0:
        return math.nan
    return max(fan.sizes) / min(fan.sizes)


def overlap_degree(found: Vif) -> Literal["low", "marked", "heavy", "total"]:
    if found.vif > TOTAL_VIF:
        return "total"
    if found.vif > HEAVY_VIF:
        return "heavy"
    return "marked" if found.vif > MARKED_VIF else "low"


def widening(found: Vif) -> float:
    """How many times as wide the variable's range is for its overlap."""
    return math.sqrt(found.vif)


def fit_degree(found: Validation) -> Literal["strong", "modest", "weak", "falls"]:
    """By the rows that the model has not seen."""
    held = found.held_out
    if found.fitted.r2 > 2 * WEAK_R2 and found.fitted.r2 - held.r2 > LOST_R2:
        return "falls"
    if held.r2 >= STRONG_R2 or held.auc >= STRONG_AUC:
        return "strong"
    if held.r2 >= WEAK_R2 or held.auc >= WEAK_AUC:
        return "modest"
    return "weak"
