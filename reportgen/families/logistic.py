"""A yes-or-no outcome."""

from __future__ import annotations

import numpy as np
from statsmodels.genmod import families

from reportgen.families.family import Family
from reportgen.families.scales import Logit


class Logistic(Family):
    distribution = families.Binomial()
    scale = Logit()
    yes_or_no = True
    absorbs = False
    canonical = True
    known_dispersion = True
    bounds = (0.0, 1.0)
    limit = 30.0

    def fault_in(self, outcome: np.ndarray) -> tuple[np.ndarray, str]:
        advice = "A logistic model needs yes or no, or 1 or 0. Write a condition, such as I(status == 2)."
        return (outcome != 0) & (outcome != 1), advice


FAMILY = Logistic()
