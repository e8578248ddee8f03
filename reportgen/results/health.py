"""How large each matter of a model's health is, so that its words can follow its size.

These are read from the finished records, and so serve a stored file of any format. None grades the answer.
"""

from __future__ import annotations

import math
from typing import Literal

from reportgen.results.diagnosis import LogVsLevel, Pattern
from reportgen.results.models import Model, Vif
from reportgen.results.predictions import Validation

FEW_ROWS = 50  # with fewer, nearly every fan goes unseen
PLAIN_FAN = 1.25  # times: a smaller ratio of misses is not seen in a chart
MARKED_VIF = 5  # the range is over twice as wide
HEAVY_VIF = 10  # and over three times
TOTAL_VIF = 100  # the other variables hold 99% of it
SAME_MISS = 0.05  # of the larger of two average misses: their bars then look alike
STRONG_GAIN = 0.3  # of a guess's average miss, which goes with an R² of about a half
WEAK_AUC, STRONG_AUC = 0.6, 0.75


def has_few_rows(model: Model) -> bool:
    return model.n < FEW_ROWS


def spread_ratio(fan: Pattern) -> float:
    """The wider misses over the narrower, as the chart has them. NaN where it does not show the fan."""
    if not fan.sizes or not min(fan.sizes) > 0:
        return math.nan
    ratio = max(fan.sizes) / min(fan.sizes)
    return ratio if ratio >= PLAIN_FAN else math.nan


def overlap_degree(found: Vif) -> Literal["low", "marked", "heavy", "total"]:
    if found.vif > TOTAL_VIF:
        return "total"
    if found.vif > HEAVY_VIF:
        return "heavy"
    return "marked" if found.vif > MARKED_VIF else "low"


def widening(found: Vif) -> float:
    """How many times as wide the variable's range is for its overlap."""
    return math.sqrt(found.vif)


def _is_clearly_less(miss: float, other: float) -> bool:
    return miss < (1 - SAME_MISS) * other


def scale_that_misses_less(found: LogVsLevel) -> Literal["log", "level", "either"]:
    """By the average miss alone. The recommendation weighs other measures too."""
    level, log = (form.accuracy.mean_miss for form in found.forms[:2])
    if _is_clearly_less(log, level):
        return "log"
    return "level" if _is_clearly_less(level, log) else "either"


def miss_against_guess(found: Validation) -> float:
    """The model's average miss on unseen rows, over that of guessing the average."""
    guess = found.guessing.mean_miss
    return found.held_out.mean_miss / guess if guess else math.nan


def miss_degree(found: Validation) -> Literal["strong", "modest", "weak", "worse"]:
    ratio = miss_against_guess(found)
    if _is_clearly_less(1, ratio):
        return "worse"
    if not _is_clearly_less(ratio, 1):
        return "weak"
    return "strong" if ratio <= 1 - STRONG_GAIN else "modest"


def sorting_degree(found: Validation) -> Literal["strong", "modest", "weak"]:
    """How well a model of a yes/no outcome tells the likely from the unlikely."""
    if found.held_out.auc >= STRONG_AUC:
        return "strong"
    return "modest" if found.held_out.auc >= WEAK_AUC else "weak"
