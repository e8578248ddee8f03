"""An outcome with two labels, such as good and poor, as a yes or a no."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, quoted
from reportgen.families import family_named
from reportgen.formulas.evaluation import find_level
from reportgen.formulas.nodes import Node, name, operation
from reportgen.tables import as_flag


def as_binary(column: str, plan: Plan) -> Node:
    """The condition that the outcome has its second label, as in R, or the one that is not its reference.

    Any other outcome is given back as it is.
    """
    header, keys = plan.headers[column], plan.variable(column)
    if header.kind != "category":
        if family_named(plan.spec.family).yes_or_no and keys.reference not in (None, "0"):
            raise ReportgenError(
                f"'{column}' is a number, so it has no reference level. Add 'type: category' under variables."
            )
        return name(column)
    labels = _passing_the_filter(column, header.levels, plan)
    if len(labels) != 2:
        return name(column)
    reference = labels[0]
    if stated := keys.reference or _first_in_order(keys.order, labels):
        found = find_level(stated, labels) or find_level(header.codes.get(stated, ""), labels)
        if found is None:
            raise ReportgenError(
                f"the reference '{stated}' is not a label of '{column}'. Choose from {quoted(labels)}."
            )
        reference = found
    elif as_flag(labels) == [True, False]:  # a source's own order may put yes first
        reference = labels[1]
    [counted] = [label for label in labels if label != reference]
    if as_flag([reference, counted]) == [False, True] and as_flag(header.levels):
        return name(column)
    return operation("==", name(column), Node("text", counted))


def _first_in_order(order: tuple[str, ...], labels: list[str]) -> str | None:
    if as_flag(labels):  # yes is counted, however the two are listed
        return None
    return next((level for level in order if find_level(level, labels)), None)


def _passing_the_filter(column: str, labels: tuple[str, ...], plan: Plan) -> list[str]:
    """A filter such as `status != "pending"` may leave two labels of several."""
    if plan.filter is None or len(labels) <= 2:
        return list(labels)
    rows = Rows({column: pd.Categorical(labels, labels)}, np.arange(len(labels)))
    conditions = plan.filter.args if plan.filter.applies("and") else (plan.filter,)
    for condition in conditions:
        if condition.names() == (column,):
            rows = rows.where(rows.values(condition) == 1)
    return list(rows[column])
