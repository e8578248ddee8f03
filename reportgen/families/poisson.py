"""A count, or any amount that is never negative."""

from __future__ import annotations

import numpy as np
from scipy import special
from statsmodels.genmod import families

from reportgen.families.family import Family
from reportgen.families.scales import LogLink


class Poisson(Family):
    distribution = families.Poisson()
    scale = LogLink()
    counts = True
    canonical = True
    known_dispersion = True
    bounds = (0.0,)
    limit = 200.0

    def fault_in(self, outcome: np.ndarray) -> tuple[np.ndarray, str]:
        advice = "A Poisson model takes nothing negative. Filter such rows out, or remove 'family'."
        return outcome < 0, advice

    def start(self, outcome: np.ndarray) -> np.ndarray:
        return super().start(outcome) if outcome.any() else np.zeros(len(outcome))

    def saturated(self, outcome: np.ndarray, weights: np.ndarray) -> float:
        return float(weights @ (special.xlogy(outcome, outcome) - outcome - special.gammaln(outcome + 1)))


FAMILY = Poisson()
