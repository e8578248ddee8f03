"""Any number, by least squares."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from reportgen.families.family import Family
from reportgen.families.scales import Scale


class Linear(Family):
    scale = Scale()
    least_squares = True

    @cached_property
    def distribution(self) -> Any:
        # Imported here, since `init` plans a linear model without statsmodels, which takes a second to load.
        from statsmodels.genmod import families

        return families.Gaussian()

    def fault_in(self, outcome: np.ndarray) -> tuple[np.ndarray, str]:
        return np.zeros(len(outcome), bool), ""

    def mean(self, linear: np.ndarray) -> np.ndarray:
        return linear

    def working(self, linear: np.ndarray, outcome: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return np.ones(len(linear)), outcome - linear


FAMILY = Linear()
