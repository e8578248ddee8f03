"""What a family supplies: statsmodels' link, variance and deviance, and the outcomes that it accepts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from reportgen.formulas.terms import Formula
from reportgen.models.scales import Scale


class Family(ABC):
    distribution: Any  # one of statsmodels' families
    least_squares = False  # the working problem is the problem itself, so one pass fits it
    bounds: tuple[float, ...] = ()  # outcomes that a coefficient reaches only at infinity
    reach = np.inf  # of the linear predictor, so that no working weight is zero or infinite

    @abstractmethod
    def scale(self, formula: Formula) -> Scale: ...

    @abstractmethod
    def fault_in(self, outcome: np.ndarray) -> tuple[np.ndarray, str]:
        """The rows whose outcome it cannot model, and what to do about them."""

    def start(self, outcome: np.ndarray) -> np.ndarray:
        """A first linear predictor."""
        return self.distribution.link(self.distribution.starting_mu(outcome))

    def saturated(self, outcome: np.ndarray) -> np.ndarray:
        """Each row's log-likelihood, were it predicted exactly."""
        return np.zeros(len(outcome))

    def working(self, linear: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The working weight and working residual of each row. Both links here are canonical."""
        mean = self.mean(linear)
        weights = self.distribution.variance(mean)
        return weights, (outcome - mean) / weights

    def mean(self, linear: np.ndarray) -> np.ndarray:
        return self.distribution.fitted(np.clip(linear, -self.reach, self.reach))
