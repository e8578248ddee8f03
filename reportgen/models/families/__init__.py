"""The kinds of outcome that can be modelled. Each is one file."""

from __future__ import annotations

from reportgen.models.families.family import Family
from reportgen.models.families.linear import Linear
from reportgen.models.families.logistic import Logistic
from reportgen.models.families.poisson import Poisson

FAMILIES: dict[str, Family] = {"linear": Linear(), "logistic": Logistic(), "poisson": Poisson()}

__all__ = ["FAMILIES", "Family"]
