"""Any number, by least squares."""

from __future__ import annotations

import numpy as np
from statsmodels.genmod import families

from reportgen.formulas.terms import Formula
from reportgen.models.families.family import Family
from reportgen.models.scales import Scale, outcome_scale


class Linear(Family):
    distribution = families.Gaussian()
    least_squares = True

    def scale(self, formula: Formula) -> Scale:
        return outcome_scale(formula)

    def fault_in(self, outcome: np.ndarray) -> tuple[np.ndarray, str]:
        return np.zeros(len(outcome), bool), ""

    def working(self, linear: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.ones(len(linear)), outcome - linear
