"""Parse every formula and expression of a spec, before any data is read."""

from __future__ import annotations

from dataclasses import dataclass

from reportgen.errors import ReportgenError, located, suggestion
from reportgen.formulas.nodes import Node, operation
from reportgen.formulas.syntax import parse_expression, parse_formula, parse_terms
from reportgen.spec.keys import Spec


@dataclass(frozen=True)
class Rung:
    name: str
    outcome: Node
    terms: Node
    place: str


@dataclass(frozen=True)
class Expressions:
    rungs: tuple[Rung, ...]
    primary: int
    derive: dict[str, Node]
    filter: Node | None


def parse_expressions(spec: Spec) -> Expressions:
    place = spec.origin.place
    rungs = _rungs(spec)
    names = [rung.name for rung in rungs]
    if spec.primary and spec.primary not in names:
        hint = suggestion(spec.primary, names)
        raise ReportgenError(f"{place('primary')}: no model is named '{spec.primary}'. {hint}")
    derive = {}
    for name, text in spec.derive.items():
        with located(place("derive", name)):
            derive[name] = parse_expression(text)
    with located(place("filter")):
        keep = parse_expression(spec.filter) if spec.filter else None
    return Expressions(rungs, names.index(spec.primary or names[-1]), derive, keep)


def _summands(node: Node) -> tuple[Node, ...]:
    return node.args if node.applies("+") else (node,)


def _rungs(spec: Spec) -> tuple[Rung, ...]:
    if spec.formula:
        with located(place := spec.origin.place("formula")):
            return (Rung("Reported model", *parse_formula(spec.formula), place),)
    rungs: list[Rung] = []
    for i, model in enumerate(spec.models):
        name = model.name or f"Model {i + 1}"
        with located(place := spec.origin.place("models", i, "add" if model.add else "formula")):
            if name in (rung.name for rung in rungs):
                raise ReportgenError(f"two models are named '{name}'. Rename one.")
            if model.formula:
                outcome, terms = parse_formula(model.formula)
            elif rungs:
                outcome, terms = (
                    rungs[-1].outcome,
                    operation("+", rungs[-1].terms, *_summands(parse_terms(model.add or ""))),
                )
            else:
                raise ReportgenError("the first model has nothing to add to. Give it a 'formula'.")
        rungs.append(Rung(name, outcome, terms, place))
    return tuple(rungs)
