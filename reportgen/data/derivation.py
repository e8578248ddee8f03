"""The columns that the spec makes: derived ones, and levels put in order or scored."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from reportgen.data.periods import shifted
from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, located, quoted
from reportgen.formulas.evaluation import as_category, blank, find_level
from reportgen.formulas.nodes import LAGS
from reportgen.tables import Column


def with_order(rows: Rows, plan: Plan) -> Rows:
    """The file's columns that have an `order`."""
    wanted = rows.columns.keys() - plan.derive.keys() - (plan.ignored - plan.named)
    ordered = [column for column, keys in plan.variables.items() if keys.order and column in wanted]
    return rows.setting({column: _in_order(rows[column], column, plan) for column in ordered})


def with_lags(rows: Rows, plan: Plan) -> Rows:
    """These read other rows, so they are worked out before any row is left out."""
    for column in plan.lags:
        derived = with_derived(rows, plan, strict=())
        if all(name in derived.columns for name in (plan.roles.time, *plan.derive[column].names())):
            with located(plan.spec.origin.place("data", "time")):
                rows = rows.setting({column: shifted(plan.derive[column], derived, plan)})
    return rows


def lacks_earlier_period(rows: Rows, plan: Plan, column: str) -> np.ndarray:
    """The rows where the column is blank, and so is a lag or a change that it is made from."""
    gaps = np.zeros(len(rows), bool)
    for lag in plan.sources([column]).intersection(plan.lags):
        missing = blank(rows[lag]) & blank(rows[column])
        if plan.derive[lag].calls("diff"):  # which needs the row's own value too
            for source in set(plan.derive[lag].names()) & rows.columns.keys():
                missing &= ~blank(rows[source])
        gaps |= missing
    return gaps


def with_derived(rows: Rows, plan: Plan, strict: Collection[str]) -> Rows:
    """In the `strict` columns an undefined value is a fault; elsewhere it is a blank."""
    for column, node in plan.derive.items():
        if node.calls(*LAGS) or not all(source in rows.columns for source in node.names()):
            continue
        with located(plan.spec.origin.place("derive", column)):
            values = rows.evaluator(column in strict).column(node)
            if plan.headers[column].kind == "category":
                values = as_category(values, column)
        rows = rows.setting(
            {column: _in_order(values, column, plan) if plan.variable(column).order else values}
        )
    return rows


def _in_order(values: Column, column: str, plan: Plan) -> Column:
    keys, labels = plan.variable(column), as_category(values, column)
    found = [find_level(label, keys.order) for label in labels.categories]
    if None in found:
        absent = [label for label, level in zip(labels.categories, found, strict=True) if level is None]
        raise ReportgenError(
            f"{plan.spec.origin.place('variables', column, 'order')}: "
            f"'{column}' also holds {quoted(absent)}. "
            "Add each to the order, or list it under data.missing."
        )
    codes = np.array([*(keys.order.index(str(level)) for level in found), -1])[labels.codes]
    if keys.type == "number":
        return np.where(codes < 0, np.nan, codes + 1.0)
    return type(labels).from_codes(codes, keys.order)
