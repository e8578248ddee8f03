"""A count, or any amount that is never negative."""

from __future__ import annotations

import numpy as np
from scipy import special
from statsmodels.genmod import families

from reportgen.formulas.terms import Formula
from reportgen.models.families.family import Family
from reportgen.models.scales import LogLink, Scale


class Poisson(Family):
    distribution = families.Poisson()
    bounds = (0.0,)
    reach = 200.0

    def scale(self, formula: Formula) -> Scale:
        return LogLink()

    def fault_in(self, outcome: np.ndarray) -> tuple[np.ndarray, str]:
        return (
            outcome < 0,
            "A Poisson model takes nothing negative. Filter such rows out, or remove 'family'.",
        )

    def start(self, outcome: np.ndarray) -> np.ndarray:
        return super().start(outcome) if outcome.any() else np.zeros(len(outcome))

    def saturated(self, outcome: np.ndarray) -> np.ndarray:
        return special.xlogy(outcome, outcome) - outcome - special.gammaln(outcome + 1)
