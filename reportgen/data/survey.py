"""A survey's design: the sampling units drawn in each stratum, whichever of their rows a model uses."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from reportgen.data.parts import Part, Parts
from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.formulas.evaluation import blank

STRATUM_BITS = np.uint64(0xFFFFFFFF00000000)


def unit_keys(rows: Rows, plan: Plan) -> np.ndarray:
    """Each row's stratum in the high bits, and its sampling unit, if the spec has any, in the low ones."""
    strata = rows.keys([plan.weights.strata] if plan.weights.strata else []) & STRATUM_BITS
    if not plan.errors.clusters:
        return strata
    return strata | (rows.keys(plan.errors.clusters[0]) >> np.uint64(32))


def with_units_drawn(plan: Plan, parts: Parts) -> Plan:
    """The rows used are a domain, as in R's subset(design, ...): a unit with none of them was still drawn."""
    if plan.errors.kind != "survey":
        return plan
    pieces = parts.map("Counting sampling units", partial(_rows_in_units, plan), plan.errors.columns)
    rows_in = next(pieces)
    for piece in pieces:
        rows_in = rows_in.add(piece, fill_value=0)
    strata = rows_in.index.to_numpy(np.uint64) & STRATUM_BITS
    drawn = dict(zip(strata.tolist(), map(int, rows_in), strict=True))  # each row is a unit
    if plan.errors.clusters:
        drawn = Counter(strata.tolist())
    return plan.with_errors(replace(plan.errors, units_drawn=tuple(sorted(drawn.items()))))


def _rows_in_units(plan: Plan, part: Part) -> pd.Series:
    rows = part.rows if part.surveyed is None else part.surveyed
    placed = np.ones(len(rows), bool)
    for column in filter(None, (plan.weights.column, plan.weights.strata, *plan.errors.columns)):
        placed &= ~blank(rows[column])
    return pd.Series(unit_keys(rows, plan)[placed]).value_counts(sort=False)
