"""The columns that a shortlist reads beside the model's: the rows' names, `show` and `where`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from reportgen.data.plan import Plan
from reportgen.data.resolving import Resolver
from reportgen.data.rows import Rows
from reportgen.data.selection import compared_labels
from reportgen.errors import ReportgenError, located, suggestion
from reportgen.formulas.evaluation import find_level
from reportgen.formulas.nodes import CONDITIONS, LAGS, LEARNT, Node
from reportgen.spec.expressions import parse_expressions
from reportgen.tables import Header


@dataclass(frozen=True)
class Listed:
    id: str | None
    id_is_date: bool
    show: tuple[str, ...]
    where: Node | None
    place: str  # of `where`

    @property
    def columns(self) -> tuple[str, ...]:
        in_condition = self.where.names() if self.where else ()
        return tuple(dict.fromkeys([*filter(None, [self.id]), *self.show, *in_condition]))

    def eligible(self, rows: Rows) -> Rows:
        return rows.where(self.meet(rows))

    def meet(self, rows: Rows) -> np.ndarray:
        """A row for which a blank leaves the condition open does not meet it."""
        if self.where is None:
            return np.ones(len(rows), bool)
        with located(self.place):
            return np.abs(rows.values(self.where)) > 0


def listed_columns(plan: Plan, headers: Mapping[str, Header]) -> Listed:
    """`headers` are those of the rows to pick from."""
    spec, resolver = plan.spec, Resolver(plan.spec, headers)
    assert spec.shortlist
    show = [resolver.role(("shortlist", "show"), spelled, False) for spelled in spec.shortlist.show]
    where, place = parse_expressions(spec).shortlist, spec.origin.place("shortlist", "where")
    if where:
        with located(place):
            where = _condition(where, resolver)
    named_by = plan.roles.id if plan.roles.id in headers else None
    return Listed(
        id=named_by,
        id_is_date=named_by is not None and headers[named_by].kind == "date",
        show=tuple(column for column in dict.fromkeys(show) if column != named_by),
        where=where,
        place=place,
    )


def _condition(node: Node, resolver: Resolver) -> Node:
    if any(part.calls(*LAGS, *LEARNT) for part in node.walk()):
        raise ReportgenError(f"'{node}' reads other rows. Compare plain columns, or those of 'derive'.")
    node = resolver.expression(node)
    if not node.names() or not (node.applies(*CONDITIONS) or node.kind == "name" or node.calls("missing")):
        raise ReportgenError(f"'{node}' is not a condition. Write a comparison, such as active == 1.")
    return node


def check_labels(plan: Plan, listed: Listed) -> None:
    """A misspelt label would let the wrong rows in, and nothing would show it."""
    for column, label in compared_labels(replace(plan, filter=listed.where, formulas=(), derive={})):
        levels = plan.headers[column].levels
        if levels and find_level(label, levels) is None:
            raise ReportgenError(f"{listed.place}: '{column}' has no '{label}'. {suggestion(label, levels)}")
