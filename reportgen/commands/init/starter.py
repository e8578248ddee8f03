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
class Starter:
    data: Path
    header_row: int | None
    outcome: Outcome
    chosen: list[str]  # the predictors, the most telling first
    candidates: list[str]  # all that could be predictors, in the file's order
    family: str = "linear"

    @property
    def predictors(self) -> list[str]:
        return [column for column in self.candidates if column in self.chosen]

    @property
    def formula(self) -> str:
        return f"{name(self.outcome.column)} ~ " + " + ".join(str(name(column)) for column in self.predictors)
