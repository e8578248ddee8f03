"""Parse every formula and expression of a spec, before any data is read."""

from __future__ import annotations

import re
from dataclasses import dataclass

from reportgen.errors import ReportgenError, located, suggestion
from reportgen.formulas.nodes import Node, operation
from reportgen.formulas.nodes import name as column
from reportgen.formulas.syntax import parse_expression, parse_formula, parse_terms
from reportgen.spec.keys import Spec


@dataclass(frozen=True)
class ParsedModel:
    name: str | None  # None where the spec gives none
    outcome: Node
    terms: Node
    absorbed: tuple[Node, ...]
    place: str


@dataclass(frozen=True)
class Expressions:
    models: tuple[ParsedModel, ...]
    primary: int
    derive: dict[str, Node]
    filter: Node | None
    change: dict[str, Node]  # by the key that states each condition
    shortlist: Node | None = None  # its `where`
    outcomes: tuple[Node, ...] = ()


def parse_expressions(spec: Spec) -> Expressions:
    place = spec.origin.place
    models = _models(spec)
    names = [model.name or f"Model {i}" for i, model in enumerate(models, start=1)]
    if spec.primary and spec.primary not in names:
        hint = suggestion(spec.primary, names)
        raise ReportgenError(f"{place('primary')}: no model is named '{spec.primary}'. {hint}")
    derive = {}
    for name, text in spec.derive.items():
        with located(place("derive", name)):
            derive[name] = parse_expression(text)
    with located(place("filter")):
        keep = parse_expression(spec.filter) if spec.filter else None
    change = {}
    for key, text in spec.change.model_dump(exclude={"label"}).items() if spec.change else ():
        if text is not None:
            with located(place("change", key)):
                change[key] = parse_expression(text)
    where = None
    if spec.shortlist and spec.shortlist.where:
        with located(place("shortlist", "where")):
            where = parse_expression(spec.shortlist.where)
    primary = names.index(spec.primary or names[-1])
    return Expressions(models, primary, derive, keep, change, shortlist=where, outcomes=_outcomes(spec))


def _outcomes(spec: Spec) -> tuple[Node, ...]:
    found = []
    for i, keys in enumerate(spec.outcomes):
        with located(spec.origin.place("outcomes", i)):
            # A bare name is a column's, whatever spaces or signs it holds.
            is_expression = re.match(r"\w+\(|`", keys.name) or "==" in keys.name
            found.append(parse_formula(f"{keys.name} ~ 1")[0] if is_expression else column(keys.name))
    return tuple(found)


def _summands(node: Node) -> tuple[Node, ...]:
    return node.args if node.applies("+") else (node,)


def _at_the_bar(right: Node) -> tuple[Node, tuple[Node, ...]]:
    """The terms, and what follows '|'."""
    if not right.applies("or"):
        return right, ()
    if len(right.args) > 2:
        raise ReportgenError("a formula takes one '|', before the absorbed columns: y ~ x | store + week.")
    return right.args[0], _summands(right.args[1])


def _whole(name: str | None, formula: str, place: str) -> ParsedModel:
    outcome, right = parse_formula(formula)
    if outcome.applies("+") and all(arg.kind in ("name", "call") for arg in outcome.args):
        raise ReportgenError(
            f"'{outcome}' names several outcomes. For their sum, write I({outcome}); "
            "else list the others under 'outcomes'."
        )
    return ParsedModel(name, outcome, *_at_the_bar(right), place)


def _extended(name: str | None, above: ParsedModel, add: str, place: str) -> ParsedModel:
    terms, absorbed = _at_the_bar(parse_terms(f"1 {add}" if add.lstrip().startswith("|") else add))
    terms = operation("+", above.terms, *_summands(terms))
    return ParsedModel(name, above.outcome, terms, above.absorbed + absorbed, place)


def _models(spec: Spec) -> tuple[ParsedModel, ...]:
    if spec.formula:
        with located(place := spec.origin.place("formula")):
            return (_whole("Reported model", spec.formula, place),)
    models: list[ParsedModel] = []
    for i, keys in enumerate(spec.models):
        with located(place := spec.origin.place("models", i, "add" if keys.add else "formula")):
            if keys.name and keys.name in (model.name for model in models):
                raise ReportgenError(f"two models are named '{keys.name}'. Rename one.")
            if keys.formula:
                models.append(_whole(keys.name, keys.formula, place))
            elif models:
                models.append(_extended(keys.name, models[-1], keys.add or "", place))
            else:
                raise ReportgenError("the first model has nothing to add to. Give it a 'formula'.")
    return tuple(models)
