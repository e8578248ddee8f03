"""A variable that enters a model by its levels: which factor has them, and a value for each."""

from __future__ import annotations

import math

import numpy as np

from reportgen.data.rows import Rows
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import Node
from reportgen.models.refit import SampleFit
from reportgen.results import BLANK, Change


def level_factor(fitted: SampleFit, variable: str) -> Node | None:
    """The factor whose levels stand for the variable, if it enters as a category and in no other way."""
    factors = fitted.formula.factors_of(variable)
    if (
        len(factors) != 1
        or factors[0] not in fitted.model.design.coding.levels
        or len(factors[0].names()) > 1
    ):
        return None
    # A category that is only compared, as in I(zone == "south"), has its own levels to speak of.
    return factors[0] if is_plain(factors[0]) or not is_category(fitted.rows[variable]) else None


def is_plain(factor: Node) -> bool:
    return (factor.args[0] if factor.calls("C") else factor).kind == "name"


def value_for(level: str, fitted: SampleFit, variable: str) -> float | str:
    """A value of the variable that has this level: 6 for C(cyl), some 150 for I(hp > 100)."""
    factor, values = level_factor(fitted, variable), fitted.rows[variable]
    if factor is None or is_plain(factor):
        return level if is_category(values) else math.nan if level == BLANK else float(level)
    coding = fitted.model.design.coding
    found = np.flatnonzero(coding.values(factor, fitted.rows) == coding.levels[factor].index(level))
    return values[found[0]] if len(found) else math.nan


def fewest_compared(fitted: SampleFit, change: Change, rows: Rows) -> int:
    """Of these rows, how many the smaller side of a comparison has. All of them, for a number."""
    if change.kind != "level":
        return len(rows)
    sides = (change.level, change.reference)
    return int(min(members(level, fitted, change.variable, rows).sum() for level in sides))


def members(level: str | None, fitted: SampleFit, variable: str, rows: Rows | None = None) -> np.ndarray:
    """The rows that have a level: of the fit's own, unless others are given."""
    rows = fitted.rows if rows is None else rows
    if factor := level_factor(fitted, variable):
        coding = fitted.model.design.coding
        return coding.values(factor, rows) == coding.levels[factor].index(str(level))
    return np.asarray(rows[variable] == value_for(str(level), fitted, variable))
