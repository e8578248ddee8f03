"""Derived columns that only restate other predictors.

`area2: area**2` beside `area` is one variable, and cannot be held constant while area moves. So it is
written back into the formula, in terms of the predictors that it is made from.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping

from reportgen.formulas.nodes import CONDITIONS, CROSSED, DATE_PARTS, LAGS, Node, call, name
from reportgen.formulas.terms import Formula

MAX_NODES = 300  # a chain of definitions can double in size at each step


def inlined(formula: Formula, derive: Mapping[str, Node], own: Collection[str]) -> Formula:
    """`own` are the columns that the spec treats as variables in their own right."""
    meanings = _meanings(derive)
    derived = [column for column in meanings if column in formula.predictors]
    for column in sorted(derived, key=lambda column: -_size(meanings[column])):
        meaning, others = meanings[column], [c for c in formula.predictors if c != column]
        # A threshold or a month is fairly compared with the number held constant.
        if column in own or meaning.applies(*CONDITIONS) or meaning.calls(*DATE_PARTS):
            continue
        restated = _restated(meaning, {meanings[c]: name(c) for c in others if c in meanings})
        if restated.kind == "name" or not restated.names() or not set(restated.names()) <= set(others):
            continue
        for factor in formula.factors_of(column):
            new = _restated(factor, {name(column): restated})
            new = new if new.kind == "call" else call("I", new)
            formula = formula if new in formula.factors else formula.swapping(factor, new)
    return formula


def _size(node: Node) -> int:
    return sum(1 for _ in node.walk())


def _meanings(derive: Mapping[str, Node]) -> dict[str, Node]:
    """Each definition in terms of the file's columns. One that reads a column later overwritten has none."""
    meanings: dict[str, Node] = {}
    for i, (column, node) in enumerate(derive.items()):
        meaning = node.substitute(lambda source: meanings.get(source, name(source)))
        if (
            not node.calls(*LAGS, CROSSED)
            and set(node.names()).isdisjoint(list(derive)[i:])
            and _size(meaning) <= MAX_NODES
        ):
            meanings[column] = meaning
    return meanings


def _restated(node: Node, known: Mapping[Node, Node]) -> Node:
    return known.get(node) or node._replace(args=tuple(_restated(arg, known) for arg in node.args))
