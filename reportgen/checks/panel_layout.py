"""The columns whose every level has an effect of its own in the model, and which of them are periods."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.checks.context import Context
from reportgen.data.rows import Rows
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.terms import variables_of

MOST_CATEGORIES = 3  # subjects and periods are among those with the most levels


def fixed_effects(context: Context) -> list[str]:
    """Absorbed, or written as a category: the two give the same estimates, and have the same faults."""
    study = context.study
    found: list[str] = []
    for term in study.formula.terms:
        if len(term) == 1 and study.plan.is_category(term[0]) and len(variables_of(term)) == 1:
            found += variables_of(term)
    found.sort(key=lambda column: -len(study.variables[column].levels))
    found = [*study.formula.absorbed, *found[:MOST_CATEGORIES]]
    return [column for column in dict.fromkeys(found) if column not in study.plan.roles.asked]


def is_period(context: Context, column: str) -> bool:
    """Whether it is the column that orders the rows, or the same periods under other labels."""
    rows, time = context.study.fit.sample, context.dependence.time
    if time is None:
        return False
    return len(pd.unique(rows.keys([column, time]))) == len(pd.unique(rows.keys([time])))


def period_numbers(context: Context, rows: Rows, column: str) -> np.ndarray:
    """0, 1, 2 in the order of time where that is known, and else in the column's own order."""
    values = rows[column]
    order = values.codes if is_category(values) else values
    if is_period(context, column):
        order = pd.Series(rows[str(context.dependence.time)]).groupby(order).transform("mean").to_numpy()
    return np.unique(order, return_inverse=True)[1]


def codes_of(rows: Rows, column: str) -> np.ndarray:
    """0, 1, 2 for the column's levels, whatever the order of the rows."""
    return np.unique(rows.keys([column]), return_inverse=True)[1]
