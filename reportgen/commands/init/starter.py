"""What init has decided, before it is put into words."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from reportgen.formulas.nodes import name


@dataclass(frozen=True)
class Outcome:
    column: str
    values: np.ndarray  # as numbers, with NaN for a blank
    reference: str | None = None  # which of two labels counts as no, where they are not yes and no


@dataclass(frozen=True, kw_only=True)
class Survey:
    weight: str | None = None
    strata: str | None = None
    unit: str | None = None
    columns: tuple[str, ...] = ()  # all that describe the design; none is ever a predictor


@dataclass(frozen=True, kw_only=True)
class Starter:
    data: Path
    header_row: int | None
    outcome: Outcome
    chosen: list[str]  # the predictors, the most telling first
    candidates: list[str]  # all that could be predictors, in the file's order
    time: str | None
    subject: str | None
    survey: Survey
    focus: str | None = None
    family: str = "linear"

    @property
    def predictors(self) -> list[str]:
        """The focus comes first, so that a column which repeats it is the one to be left out."""
        chosen = [column for column in self.candidates if column in self.chosen]
        return list(dict.fromkeys([*filter(None, [self.focus]), *chosen]))

    @property
    def formula(self) -> str:
        return f"{name(self.outcome.column)} ~ " + " + ".join(str(name(column)) for column in self.predictors)
