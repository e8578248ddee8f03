"""The lags of new cases, from earlier new cases and from the rows of the fitted file."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.data.derivation import with_derived
from reportgen.data.periods import shifted
from reportgen.data.plan import Plan
from reportgen.data.rows import Rows, stack
from reportgen.errors import located
from reportgen.formulas.evaluation import blank
from reportgen.formulas.nodes import Node, call, name, number
from reportgen.tables import Column

_VALUE = "\0value"  # no column of a file has this name


def series_columns(plan: Plan) -> list[str]:
    """The columns that place a row in time, where the model has lags."""
    return list(filter(None, [plan.roles.subject, plan.roles.time])) if plan.lags else []


def with_earlier_values(cases: Rows, history: Rows, plan: Plan) -> Rows:
    """A lag is left out where the cases do not say when they are."""
    history = with_derived(history, plan, strict=())
    for column in plan.lags:
        node, new = plan.derive[column], with_derived(cases, plan, strict=())
        if plan.roles.time not in new.columns:
            break
        keys = [key for key in series_columns(plan) if key in new.columns]
        past = _valued(history, node, keys)
        if set(node.names()) <= new.columns.keys():
            own = _valued(new, node, keys)
        else:
            unknown = pd.api.extensions.take(past[_VALUE], np.full(len(new), -1), allow_fill=True)
            own = new.only(keys).setting({_VALUE: unknown})
        # Without their subject, the cases belong to none of the fitted series.
        rows = stack([own, past]) if keys == series_columns(plan) else own
        with located(plan.spec.origin.place("data", "time")):
            before = _earlier(rows, len(own), keys, node, plan)
        cases = cases.setting({column: before if node.calls("lag") else own[_VALUE] - before})
    return cases


def _valued(rows: Rows, node: Node, keys: list[str]) -> Rows:
    evaluator = rows.evaluator(strict=False)
    values = evaluator.column(node.args[0]) if node.calls("lag") else evaluator.numbers(node.args[0])
    return rows.only(keys).setting({_VALUE: values})


def _earlier(rows: Rows, new: int, keys: list[str], node: Node, plan: Plan) -> Column:
    """For the first `new` rows. A period takes its value from a new row, or failing that a fitted one."""
    periods = pd.factorize(rows.keys(keys))[0]
    known = ~blank(rows[_VALUE])
    known_first = np.argsort(~known, kind="stable")
    timeline = rows.take(known_first[np.unique(periods[known_first], return_index=True)[1]])
    # New rows may try several values for one period, which then settles no later row's lag.
    differs = known & (rows.keys([_VALUE]) != timeline.keys([_VALUE])[periods])
    timeline[_VALUE][periods[:new][differs[:new]]] = np.nan
    lag = call("lag", name(_VALUE), node.args[1] if node.calls("lag") else number(1))
    return shifted(lag, timeline, plan)[periods[:new]]
