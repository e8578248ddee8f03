"""The conditions of `change` and `filter`, taken apart so that the report can state them."""

from __future__ import annotations

from typing import Any

from reportgen.data.plan import Plan
from reportgen.formulas.nodes import Node
from reportgen.results import Clause, Condition
from reportgen.tables import label_of

MOST_KEPT = 3  # values of one column; a longer list may be of ids


def condition_of(node: Node) -> Condition:
    clauses = [_clause(part) for part in (node.args if node.applies("and", "or") else (node,))]
    return Condition(str(node), tuple(filter(None, clauses)) if all(clauses) else (), node.applies("or"))


def scope_of(plan: Plan) -> tuple[Clause, ...]:
    """What all the rows that the filter keeps have in common. What it drops by name may be one person."""
    if not plan.filter or plan.spec.report.private:
        return ()
    condition = condition_of(plan.filter)
    for clause in condition.clauses:
        names_someone = clause.variable in (plan.roles.id, plan.roles.subject, *plan.ignored)
        if clause.relation == "!=" or len(clause.values) > MOST_KEPT or names_someone:
            return ()
    return () if condition.any_one else condition.clauses


def _clause(node: Node) -> Clause | None:
    if node.applies("not") and node.args[0].calls("missing") and node.args[0].args[0].kind == "name":
        return Clause(node.args[0].args[0].value, "known")
    if not node.applies("in", "==", "!=", "<", "<=", ">", ">=") or node.args[0].kind != "name":
        return None
    column, right = node.args[0].value, node.args[1]
    relation: Any = "==" if node.value == "in" else node.value
    if right.kind == "name":
        return Clause(column, relation, other=right.value)
    values = right.args if right.kind == "list" else (right,)
    if all(value.kind in ("number", "text") for value in values):
        return Clause(column, relation, tuple(label_of(value.value) for value in values))
    return None
