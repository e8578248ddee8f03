"""The question. What names only suggest is a comment, and is asked once the analyst takes the '#' off."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from reportgen.commands.init.columns import known_values
from reportgen.commands.init.names import names_afterwards, names_price, names_quantity, names_treated
from reportgen.commands.init.starter import Starter
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import name
from reportgen.spec.yaml_text import as_yaml
from reportgen.tables import Table


def likely_focus(table: Table, starter: Starter) -> str:
    """A price, a treatment, or else the most telling predictor."""
    treatments = filter(names_treated, starter.candidates)
    return _price(table, starter) or next(treatments, starter.chosen[0])


def question_lines(table: Table, starter: Starter) -> list[str]:
    price = _price(table, starter)
    if starter.focus:
        lines = [f"focus: {as_yaml(starter.focus)}  # the variable that page 1 is about"]
        price = price if price == starter.focus else None
    else:
        # Only a column of the formula can be the focus.
        example = likely_focus(table, replace(starter, candidates=starter.predictors))
        lines = [
            "# Name the variable that your question is about, and page 1 will answer it.",
            f"# focus: {as_yaml(example)}",
        ]
    if price:
        lines.append("# revenue: true  # if that is a price, and the outcome is the quantity sold at it")
    group = _condition(table, starter, names_treated)
    after = _condition(table, starter, names_afterwards)
    if group and after and group != after:
        lines.append("# Or, in place of a focus, what a change did to the group that had it:")
        group, after = as_yaml(group, inline=True), as_yaml(after, inline=True)
        lines.append(f"# change: {{group: {group}, after: {after}}}")
    return lines


def _price(table: Table, starter: Starter) -> str | None:
    if not names_quantity(starter.outcome.column) or np.nanmin(starter.outcome.values) < 0:
        return None
    for column in filter(names_price, starter.predictors):
        if table.headers[column].kind == "number" and np.nanmin(table.columns[column]) > 0:
            return column
    return None


def _condition(table: Table, starter: Starter, suggests: Callable[[str], bool]) -> str | None:
    """From a 0/1 column with such a name, or a column of two labels with one such."""
    for column in starter.candidates:
        values = known_values(table.columns[column])
        if not is_category(values):
            if suggests(column) and np.isin(values, (0, 1)).all():
                return f"{name(column)} == 1"
        elif len(values.categories) == 2:
            labels = list(filter(suggests, values.categories))
            if len(labels) == 1:
                return f"{name(column)} == {json.dumps(labels[0], ensure_ascii=False)}"
    return None
