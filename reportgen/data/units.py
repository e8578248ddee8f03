"""Whether a column's groups could be the units of a study, and so be clustered on unasked.

A few large groups, such as a trial's four sites, leave so few degrees of freedom that any effect is lost.
That is the right price only where the groups themselves are what is compared.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.formulas.evaluation import blank, is_category
from reportgen.tables import Column

FEWEST_UNITS = 5
MANY_UNITS = 30  # effective groups: n² over the sum of the squared sizes
EVEN_UNITS = 10  # enough, if they are of near-equal size
NEAR_EQUAL = 0.75  # effective groups, as a share of the groups
MOSTLY_NONE = 1 / 3  # of the rows: a zero that so many share is an amount, and no code
BETWEEN_UNITS = 0.25  # of the focus's variance


def is_plausible_unit(column: str, rows: Rows, plan: Plan) -> bool:
    if column == plan.roles.subject:
        return True
    rows = rows.only({column, *plan.roles.asked})
    rows = rows.where(~blank(rows[column]))
    codes = pd.factorize(rows[column])[0]
    sizes = np.bincount(codes)
    if len(sizes) < FEWEST_UNITS:
        return False
    if not is_category(rows[column]) and np.mean(rows[column] == 0) > MOSTLY_NONE:
        return False
    effective = len(codes) ** 2 / (sizes @ sizes)
    if effective >= MANY_UNITS:
        return True
    if len(sizes) >= EVEN_UNITS and effective >= NEAR_EQUAL * len(sizes):
        return True
    # Many groups of one, beside a pile at zero or at a cap, would hold a large share by chance alone.
    by_chance = (len(sizes) - 1) / (len(codes) - 1)
    least = max(BETWEEN_UNITS, 2 * by_chance)
    return any(share_between(rows[focus], codes) > least for focus in plan.roles.asked)


def share_between(values: Column, codes: np.ndarray) -> float:
    """The share of a column's variance that lies between the groups. A category's is that of its dummies."""
    known = ~blank(values)
    values, codes = values[known], codes[known]
    sizes = np.maximum(np.bincount(codes), 1)
    if is_category(values):
        cells = pd.DataFrame({"group": codes, "level": values.codes}).value_counts()
        overall = np.sum(np.bincount(values.codes) ** 2) / len(values)
        between = np.sum(cells.to_numpy() ** 2 / sizes[cells.index.get_level_values("group")]) - overall
        total = len(values) - overall
    else:
        centred = values - values.mean()
        between = np.sum(np.bincount(codes, centred) ** 2 / sizes)
        total = centred @ centred
    return float(between / total) if total else 0.0
