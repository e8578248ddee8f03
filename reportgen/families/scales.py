"""The scale on which a model is a straight line, and the way back to the outcome's own units."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np
from scipy import special

from reportgen.results import EffectReading, ScaleName

_LARGEST_LOG = 300  # no data reaches so far, and much further the squares of such figures overflow


class Scale:
    """The outcome as it is. The other scales override what differs."""

    name: ScaleName = "level"
    base = math.nan  # of a log
    reading: EffectReading = "amount"  # how an effect is worded
    # What an effect's estimate is: a mean difference on this scale, or one of two
    # comparisons of average outcomes.
    estimates: Literal["own scale", "difference", "log ratio"] = "own scale"

    @property
    def is_level(self) -> bool:
        return self.name == "level"

    def inverse(self, linear: np.ndarray) -> np.ndarray:
        return linear

    def smear(self, residuals: np.ndarray) -> np.ndarray:
        """For each miss, the figure whose mean turns an inverse into an average: Duan's smearing."""
        return np.zeros_like(residuals)

    def mean(self, linear: np.ndarray, smearing: float | np.ndarray) -> np.ndarray:
        return self.inverse(linear)

    def slope(self, linear: np.ndarray, smearing: float) -> np.ndarray:
        """The derivative of `mean`."""
        return np.ones_like(linear)

    def log_jacobian(self, actual: np.ndarray) -> float:
        """Added to a log-likelihood, it lets that compare with one on the outcome's own scale."""
        return 0.0


class Log(Scale):
    name: ScaleName = "log"
    reading: EffectReading = "percent"

    def __init__(self, base: float = math.e) -> None:
        self.base = base

    def inverse(self, linear: np.ndarray) -> np.ndarray:
        return self._power(linear)

    def smear(self, residuals: np.ndarray) -> np.ndarray:
        return self._power(residuals)

    def mean(self, linear: np.ndarray, smearing: float | np.ndarray) -> np.ndarray:
        return smearing * self._power(linear)

    def slope(self, linear: np.ndarray, smearing: float) -> np.ndarray:
        return smearing * math.log(self.base) * self._power(linear)

    def log_jacobian(self, actual: np.ndarray) -> float:
        return -float(np.log(actual * math.log(self.base)).sum())

    def _power(self, linear: np.ndarray) -> np.ndarray:
        logs = linear * math.log(self.base)
        return np.exp(np.where(logs > _LARGEST_LOG, np.nan, logs))


class LogOfOneMore(Log):
    """A percentage of one more than the outcome means nothing to a reader, so effects are amounts."""

    name = "log1p"
    reading = "amount"

    def inverse(self, linear: np.ndarray) -> np.ndarray:
        return super().inverse(linear) - 1

    def mean(self, linear: np.ndarray, smearing: float | np.ndarray) -> np.ndarray:
        return super().mean(linear, smearing) - 1

    def log_jacobian(self, actual: np.ndarray) -> float:
        return super().log_jacobian(actual + 1)


class Root(Scale):
    name = "root"

    def inverse(self, linear: np.ndarray) -> np.ndarray:
        return np.maximum(linear, 0) ** 2

    def smear(self, residuals: np.ndarray) -> np.ndarray:
        return residuals**2

    def mean(self, linear: np.ndarray, smearing: float | np.ndarray) -> np.ndarray:
        return self.inverse(linear) + smearing

    def slope(self, linear: np.ndarray, smearing: float) -> np.ndarray:
        return 2 * np.maximum(linear, 0)

    def log_jacobian(self, actual: np.ndarray) -> float:
        return -float(np.log(2 * np.sqrt(actual[actual > 0])).sum())


class Logit(Scale):
    name = "logit"
    estimates = "difference"

    def inverse(self, linear: np.ndarray) -> np.ndarray:
        return special.expit(linear)

    def slope(self, linear: np.ndarray, smearing: float) -> np.ndarray:
        return special.expit(linear) * special.expit(-linear)


class LogLink(Log):
    """The log of the average, not the average of the logs, so nothing needs smearing."""

    name = "log link"
    estimates = "log ratio"

    def smear(self, residuals: np.ndarray) -> np.ndarray:
        return np.ones_like(residuals)


# For a linear model whose outcome is written inside one of these functions.
OF_TRANSFORM = {"log": Log(), "log10": Log(10.0), "log2": Log(2.0), "log1p": LogOfOneMore(), "sqrt": Root()}
