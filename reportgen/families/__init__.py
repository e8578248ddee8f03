"""The kinds of outcome that can be modelled. Each is the file of its name, and holds a FAMILY."""

from __future__ import annotations

import importlib
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from reportgen.families.family import Family

FamilyName = Literal["linear", "logistic", "case_control", "poisson", "negative_binomial"]


@cache
def family_named(name: str) -> Family:
    # Loaded on first use, so that a spec is checked before any numerical library is.
    return importlib.import_module(f"{__name__}.{name}").FAMILY
