"""A yes-or-no outcome whose rows were picked by that outcome. The odds ratios hold, and no chance does."""

from __future__ import annotations

import math

from reportgen.families.logistic import Logistic
from reportgen.families.scales import Logit
from reportgen.results import EffectReading


class LogOdds(Logit):
    """An effect is a percentage of the odds, which picking by the outcome leaves as it is."""

    base = math.e
    reading: EffectReading = "percent"
    estimates = "own scale"  # type: ignore[assignment]


class CaseControl(Logistic):
    scale = LogOdds()
    predicts = False


FAMILY = CaseControl()
