"""A yes-or-no outcome."""

from __future__ import annotations

import numpy as np
from statsmodels.genmod import families

from reportgen.formulas.terms import Formula
from reportgen.models.families.family import Family
from reportgen.models.scales import Logit, Scale


class Logistic(Family):
    distribution = families.Binomial()
    bounds = (0.0, 1.0)
    reach = 30.0

    def scale(self, formula: Formula) -> Scale:
        return Logit()

    def fault_in(self, outcome: np.ndarray) -> tuple[np.ndarray, str]:
        advice = "A logistic model needs yes or no, or 1 or 0. Write a condition, such as I(status == 2)."
        return (outcome != 0) & (outcome != 1), advice
