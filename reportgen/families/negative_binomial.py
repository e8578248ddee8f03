"""A count with the variance μ + μ²/θ. Theta is fitted by maximum likelihood, as in R's MASS::glm.nb.

Counts that spread no more than a Poisson's have an infinite theta, and the model is then Poisson's.
"""

from __future__ import annotations

import math

import numpy as np
import pandas as pd
from scipy import special
from statsmodels.genmod import families

from reportgen.families.family import Family
from reportgen.families.poisson import Poisson

# Both are shares of a Poisson's variance, at a typical mean.
SLIGHT = 1e-2  # with less extra, the likelihood's slope at no extra at all tells whether there is any
NEGLIGIBLE = 1e-6
LONGEST_STEP = 1.5  # in log θ
LARGE_THETA = 1e3  # from here, a series is more exact than a difference of digammas


class NegativeBinomial(Poisson):
    canonical = False
    theta: float

    def __init__(self, theta: float) -> None:
        self.theta = theta
        if math.isfinite(theta):
            self.distribution = families.NegativeBinomial(alpha=1 / theta)

    def fault_in(self, outcome: np.ndarray) -> tuple[np.ndarray, str]:
        advice = (
            "A negative binomial model needs counts: 0, 1, 2 and so on. For a rate, give the count and its "
            "'exposure'. For an amount that is never negative, use 'family: poisson'."
        )
        return (outcome < 0) | (outcome % 1 != 0), advice

    def saturated(self, outcome: np.ndarray, weights: np.ndarray) -> float:
        theta = self.theta
        if math.isinf(theta):
            return super().saturated(outcome, weights)
        ways = -special.betaln(theta, outcome + 1) - np.log(theta + outcome)
        each = ways + special.xlogy(outcome, outcome / (theta + outcome)) - theta * np.log1p(outcome / theta)
        return float(weights @ each)

    def curvature(self, linear: np.ndarray, outcome: np.ndarray) -> np.ndarray:
        return (1 + outcome / self.theta) / (1 + self.mean(linear) / self.theta)

    def theta_sums(self, linear: np.ndarray, outcome: np.ndarray, weights: np.ndarray) -> np.ndarray:
        mean = self.mean(linear)
        excess = weights @ ((outcome - mean) ** 2 - outcome)  # twice the score of 1/θ at zero
        score, bend = 0.0, 0.0
        if math.isfinite(self.theta):
            score, bend = _derivatives(self.theta, mean, outcome, weights)
        return np.array([score, bend, excess, weights @ mean, weights @ mean**2])

    def with_next_theta(self, sums: np.ndarray) -> tuple[Family, float]:
        score, bend, excess, means, squares = sums.tolist()
        typical = squares / means
        if math.isinf(self.theta):
            theta = squares / excess if excess > 0 else math.inf
        elif excess <= 0 < score and typical / self.theta < SLIGHT:
            theta = math.inf
        else:
            theta = self.theta * math.exp(_newton_step(self.theta, score, bend))
        if typical / theta < NEGLIGIBLE and excess < NEGLIGIBLE * means:
            theta = math.inf
        moved = abs(math.log1p(typical / theta) - math.log1p(typical / self.theta))
        return NegativeBinomial(theta), moved


def _derivatives(
    theta: float, mean: np.ndarray, outcome: np.ndarray, weights: np.ndarray
) -> tuple[float, float]:
    """The log-likelihood's first and second in θ, arranged so that no large terms cancel."""
    # Digammas are slow, and counts take few values.
    codes, values = pd.factorize(outcome)
    totals = np.bincount(codes, weights)
    x = theta + np.append(values, 0)
    if theta < LARGE_THETA:
        first = special.digamma(x) - np.log(x)
        second = special.polygamma(1, x) - 1 / x
    else:
        first = -1 / (2 * x) - 1 / (12 * x**2)
        second = 1 / (2 * x**2) + 1 / (6 * x**3)
    miss = (outcome - mean) / (theta + mean)
    score = totals @ (first[:-1] - first[-1]) + weights @ (np.log1p(np.maximum(miss, -1 + 1e-16)) - miss)
    bend = totals @ (second[:-1] - second[-1]) + weights @ (miss**2 / (theta + outcome))
    return float(score), float(bend)


def _newton_step(theta: float, score: float, bend: float) -> float:
    """In log θ. Where the likelihood is not concave, the longest step uphill."""
    information = -(score + theta * bend)
    if information * LONGEST_STEP <= abs(score):
        return math.copysign(LONGEST_STEP, score)
    return score / information


FAMILY = NegativeBinomial(theta=1.0)
