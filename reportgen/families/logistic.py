"""A yes-or-no outcome, or the share of successes in a row's trials, which are then its weight."""

from __future__ import annotations

import numpy as np
from scipy import special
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
        advice = (
            "A logistic model needs yes or no, or 1 or 0. Write a condition, such as I(status == 2). For a "
            "count or a share of successes, put their count left of the '~' and add 'trials: COLUMN'."
        )
        return (outcome != 0) & (outcome != 1), advice

    def saturated(self, outcome: np.ndarray, weights: np.ndarray) -> float:
        mixed = (outcome > 0) & (outcome < 1)  # a row that is all yes or all no adds nothing
        share, trials = outcome[mixed], weights[mixed]
        ways = -np.log1p(trials) - special.betaln(trials * share + 1, trials * (1 - share) + 1)
        return float(np.sum(ways - trials * (special.entr(share) + special.entr(1 - share))))


FAMILY = Logistic()
