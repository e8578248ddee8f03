"""What the search for unusual rows finds, and how that is graded."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.analysis.study import Study
from reportgen.checks.sensitivity.refits import MUCH, SOME, Harm, Refit
from reportgen.results import Effect, NamedRow

MIN_DF = 8
NAMED = 10
Cause = Literal["code", "units", "bloc", "alone", "few", "tail"]


@dataclass(frozen=True)
class Suspects:
    cause: Cause
    rows: np.ndarray  # in the sample
    column: str | None = None  # for a plain cause; None is the outcome
    figure: float = np.nan  # the code, or the factor


@dataclass(frozen=True)
class UnusualRows:
    named: tuple[NamedRow, ...]
    count: int = 0
    suspects: Suspects | None = None
    refit: Refit | None = None
    harm: Harm = "none"
    effects: tuple[tuple[Effect, Effect], ...] = ()  # with them, and without

    @property
    def code(self) -> float:
        """The value that they share, where it looks like a code for "unknown"."""
        return self.suspects.figure if self.suspects and self.suspects.cause == "code" else np.nan

    @property
    def errors(self) -> np.ndarray | None:
        """The rows that look like mistakes, and so must not be taken for a bend or a fan."""
        if self.suspects and (self.suspects.cause in ("code", "units") or self.harm == "unsafe"):
            return self.suspects.rows if self.suspects.rows.any() else None
        return None


def without_them(study: Study, count: int) -> str:
    return f"without the {study.phrases.count(count, 'unusual').removeprefix('1 ')}"


def harm_of(cause: Cause, refit: Refit) -> Harm:
    """Bad rows inflate the very range that would measure them, so the refit's own range is the yardstick."""
    margin = refit.margin(refit.after) or 1e-300
    pull, blur = refit.shift / margin, refit.margin(refit.before) / margin
    share = refit.shift / max(abs(refit.measure(each).estimate) for each in (refit.before, refit.after))
    if cause in ("code", "units", "bloc"):
        plain = cause != "bloc"
        if (pull > 1 and share > (SOME if plain else MUCH)) or (plain and blur > 2.5):
            return "unsafe"
        return "care" if pull > 0.6 and share > SOME else "none"
    if cause == "few" and pull > 2 and share > MUCH:
        return "unsafe"
    rests_on_them = cause == "few" and refit.before.direction and not refit.after.direction and share > 0.25
    return "care" if rests_on_them or (pull > 1.2 and share > 0.25) else "none"
