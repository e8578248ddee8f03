"""What the search for patterns passes between its steps, and on to the cures."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from reportgen.results import PatternName


@dataclass(frozen=True)
class Finding:
    """See results.Pattern for the fields, and docs/diagnosis.md for the shapes."""

    pattern: PatternName
    variable: str | None
    shape: str
    strength: float
    p_value: float
    sizes: tuple[float, ...]
    places: tuple[str, ...] = ()
    partner: str | None = None


@dataclass(frozen=True)
class Findings:
    judged: bool = False
    main: dict[PatternName, Finding] = field(default_factory=dict)  # the strongest of each pattern
    structure: tuple[Finding, ...] = ()  # every curve and cluster, the strongest first


@dataclass(frozen=True)
class Remainder:
    """The fit with the structure found so far taken out. All of it is weighted."""

    basis: np.ndarray
    residual: np.ndarray
    leverage: np.ndarray

    @property
    def df(self) -> int:
        return self.basis.shape[0] - self.basis.shape[1]

    def scaled(self) -> np.ndarray:
        """Residuals with equal variance, if the errors have."""
        return self.residual / np.sqrt(np.maximum(1 - self.leverage, 1e-9))
