"""A logistic model for a yes or no, and a Poisson model for a count, where the data can bear them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.commands.init.names import names_money
from reportgen.commands.init.starter import Starter
from reportgen.commands.init.trial import with_predictors_that_fit
from reportgen.data.clocks import names_time, words_in
from reportgen.tables import Table

_COUNTS = set(
    "count counts n num number freq frequency visits claims cases deaths accidents crashes events incidents "
    "defects calls orders arrests goals".split()
)
_SCALES = {"score", "rating", "grade", "scale", "level", "rank", "status", "type", "class", "pct", "percent"}


def settle_family(table: Table, starter: Starter) -> Starter:
    """Without any predictor that separates the outcome. If all do, the model stays linear."""
    if (family := _family(table, starter)) == "linear":
        return starter
    return with_predictors_that_fit(table, replace(starter, family=family)) or starter


def _family(table: Table, starter: Starter) -> str:
    column, values = starter.outcome.column, starter.outcome.values
    values, header, words = values[~np.isnan(values)], table.headers[column], set(words_in(column))
    if header.kind == "date" or header.unit or values.min() < 0 or np.any(values % 1):
        return "linear"
    if values.max() == 1:
        return "logistic"
    if words & _SCALES:
        return "linear"
    if words & _COUNTS:
        return "poisson"
    if names_money(column) or names_time(column):
        return "linear"
    # Whatever their name, counts of rare things start 0, 1, 2 and thin out to the right.
    skew = np.mean(((values - values.mean()) / values.std()) ** 3)
    return "poisson" if np.isin([0, 1, 2], values).all() and skew > 0.5 else "linear"
