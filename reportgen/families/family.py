"""What a family supplies: its traits, the outcomes that it accepts, and statsmodels' link and variance.

Other code asks for a trait, and never for a family's name.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from reportgen.families.scales import Scale


class Family(ABC):
    distribution: Any  # one of statsmodels' families
    scale: Scale  # that of its link

    least_squares = False  # the working problem is the problem itself, so one pass fits it
    yes_or_no = False  # the outcome is one of two, and its mean is a chance
    counts = False  # the outcome adds up over an exposure, and 0 or 1 is a count like any other
    absorbs = True  # absorbed effects leave its slopes consistent
    predicts = True  # its fitted values say something of cases outside the data
    canonical = False  # the mean's slope in the linear predictor is the variance
    known_dispersion = False  # the variance of a whole outcome follows from its mean

    bounds: tuple[float, ...] = ()  # outcomes that a coefficient reaches only at infinity
    limit = math.inf  # of the linear predictor, so that no working weight is zero or infinite
    theta: float | None = None  # a parameter of the variance that is fitted with the coefficients

    @abstractmethod
    def fault_in(self, outcome: np.ndarray) -> tuple[np.ndarray, str]:
        """The rows whose outcome it cannot model, and what to do about them."""

    def start(self, outcome: np.ndarray) -> np.ndarray:
        """A first linear predictor."""
        return self.distribution.link(self.distribution.starting_mu(outcome))

    def saturated(self, outcome: np.ndarray, weights: np.ndarray) -> float:
        """The log-likelihood, were each row predicted exactly. Needed only with a known dispersion."""
        return 0.0

    def mean(self, linear: np.ndarray) -> np.ndarray:
        return self.distribution.fitted(np.clip(linear, -self.limit, self.limit))

    def working(self, linear: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's working weight, (dμ/dη)² / V(μ), and its working residual, (y − μ) / (dμ/dη)."""
        mean = self.mean(linear)
        variance = self.distribution.variance(mean)
        if self.canonical:  # the same, with less work and no digits lost far out
            return variance, (outcome - mean) / variance
        slope = self.distribution.link.inverse_deriv(np.clip(linear, -self.limit, self.limit))
        return slope**2 / variance, (outcome - mean) / slope

    def curvature(self, linear: np.ndarray, outcome: np.ndarray) -> np.ndarray | None:
        """Each row's observed information over its expected, where Fisher scoring alone is unreliable."""
        return None

    def theta_sums(self, linear: np.ndarray, outcome: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """What `with_next_theta` needs from these rows. It is added up over all of them."""
        return np.zeros(0)

    def with_next_theta(self, sums: np.ndarray) -> tuple[Family, float]:
        """The family a step nearer to theta's estimate, and the share by which that moves a variance."""
        return self, 0.0
