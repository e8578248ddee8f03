"""The spec, with every name matched to a column and every formula expanded to its terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.errors import ReportgenError, located, suggestion
from reportgen.fitting.derived import inlined
from reportgen.fitting.rows import Rows
from reportgen.formulas.evaluation import as_category, is_category
from reportgen.formulas.nodes import CONDITIONS, DATE_PARTS, Node, name
from reportgen.formulas.terms import LOG_BASES, Formula, expand, variables_of
from reportgen.spec.expressions import Expressions, parse_expressions
from reportgen.spec.keys import Errors, KeyPath, Spec, Variable
from reportgen.tables import Column, Header, Request, find_column


@dataclass(frozen=True)
class Plan:
    spec: Spec
    headers: Mapping[str, Header]  # of the file's columns and the derived ones
    derive: Mapping[str, Node]
    filter: Node | None
    variables: Mapping[str, Variable]
    roles: Mapping[str, str]  # "focus", "cluster", "weights" and so on -> the column
    formulas: tuple[Formula, ...] = ()
    names: tuple[str, ...] = ()
    places: tuple[str, ...] = ()
    primary: int = 0
    group: str | None = None  # the one value of `by` whose rows are read

    @property
    def formula(self) -> Formula:
        return self.formulas[self.primary]

    @property
    def errors(self) -> Errors:
        return self.spec.errors

    @property
    def focus(self) -> str | None:
        return self.roles.get("focus")

    @property
    def factors(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(factor for formula in self.formulas for factor in formula.factors))

    @property
    def outcomes(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys(formula.outcome for formula in self.formulas))

    @property
    def model_columns(self) -> tuple[str, ...]:
        return variables_of(self.outcomes + self.factors)

    @property
    def used(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.model_columns, *self.roles.values()]))

    def variable(self, column: str) -> Variable:
        return self.variables.get(column) or Variable.model_construct()

    def sources(self, columns: tuple[str, ...]) -> set[str]:
        """These columns and all that they are derived from."""
        found = set(columns)
        for derived in reversed(list(self.derive)):
            if derived in found:
                found.update(self.derive[derived].names())
        return found

    def is_category(self, factor: Node) -> bool:
        if factor.kind == "name":
            return self.headers[factor.value].kind == "category"
        return is_condition(factor) or is_category(_no_rows(self.headers, factor).evaluator().column(factor))

    def derived(self, column: str, rows: Rows, strict: bool) -> Column:
        with located(self.spec.origin.place("derive", column)):
            values = rows.evaluator(strict).column(self.derive[column])
            return as_category(values, column) if self.headers[column].kind == "category" else values


def is_condition(factor: Node) -> bool:
    return factor.calls("I") and factor.args[0].applies(*CONDITIONS)


def request_for(spec: Spec) -> Request:
    """What to ask of the reader."""
    parsed = parse_expressions(spec)
    used: list[str] = []
    derived: list[str] = []
    for column, node in parsed.derive.items():
        used += [source for source in node.names() if not find_column(source, derived)]
        derived.append(column)
    nodes = [node for rung in parsed.rungs for node in (rung.outcome, rung.terms)]
    wanted = [*variables_of([*nodes, *filter(None, [parsed.filter])]), *(c for _, _, c in _roles(spec))]
    derived += [str(part) for node in nodes for part in node.walk() if part.calls(*DATE_PARTS)]
    used += [column for column in wanted if not find_column(column, derived)]
    return Request(
        **spec.data.model_dump(exclude={"path", "id", "missing"}),
        missing=spec.data.missing,
        path=spec.data.path and spec.origin.folder / spec.data.path.expanduser(),
        used=tuple(dict.fromkeys(used)),
        uses_all=any(node.kind == "dot" for rung in parsed.rungs for node in rung.terms.walk()),
        types={c: v.type for c, v in spec.variables.items() if v.type and (c in used or c not in derived)},
    )


def _roles(spec: Spec) -> Iterator[tuple[str, KeyPath, str]]:
    roles: tuple[tuple[str, KeyPath, str | None], ...] = (
        ("focus", ("focus",), spec.focus),
        ("weights", ("weights",), spec.weights.precision),
        ("counts", ("weights", "counts"), spec.weights.counts),
        ("cluster", ("errors", "cluster"), spec.errors.cluster),
        ("time", ("errors", "time"), spec.errors.time),
        ("fold_time", ("validation", "time"), spec.validation.time),
        ("fold_group", ("validation", "group"), spec.validation.group),
        ("id", ("data", "id"), spec.data.id),
        ("by", ("by",), spec.by),
    )
    return ((role, keys, column) for role, keys, column in roles if column)


def make_plan(spec: Spec, file_headers: Mapping[str, Header]) -> Plan:
    parsed, headers, place = parse_expressions(spec), dict(file_headers), spec.origin.place

    def column(spelled: str) -> str:
        if (found := spelled if spelled in headers else find_column(spelled, headers)) is None:
            raise ReportgenError(f"there is no column '{spelled}'. {suggestion(spelled, headers)}")
        return found

    def resolved(node: Node) -> Node:
        _check_dates(node := node.substitute(lambda spelled: name(column(spelled))), headers)
        return node

    derive = {}
    for new, node in parsed.derive.items():
        with located(place("derive", new)):
            derive[new] = node = resolved(node)
            text = is_category(_no_rows(headers, node).evaluator().column(node))
            asked = spec.variables.get(find_column(new, spec.variables) or "")
            headers[new] = Header("category" if text else asked.type if asked and asked.type else "number")
    with located(place("filter")):
        keep = parsed.filter and resolved(parsed.filter)
        if keep and not (keep.applies(*CONDITIONS) or keep.kind == "name" or keep.calls("missing")):
            raise ReportgenError(f"'{keep}' is not a condition. Write a comparison, such as area < 4000.")

    def with_date_parts(node: Node) -> Node:
        """month(sold) is a variable in its own right: it has levels or a step, and a typical value."""
        if node.calls(*DATE_PARTS) and node.args[0].kind == "name":
            derive[str(node)], headers[str(node)] = node, Header("number")
            return name(str(node))
        return node._replace(args=tuple(map(with_date_parts, node.args)))

    sides = []
    for rung in parsed.rungs:
        with located(rung.place):
            sides.append((resolved(rung.outcome), with_date_parts(resolved(rung.terms))))
    variables, roles = {}, {}
    for spelled, variable in spec.variables.items():
        with located(place("variables", spelled)):
            variables[column(spelled)] = variable
    for role, keys, spelled in _roles(spec):
        with located(place(*keys)):
            roles[role] = column(spelled)
            if role in ("weights", "counts", "time", "fold_time") and headers[roles[role]].kind == "category":
                kind = "a number or a date" if "time" in role else "a number"
                raise ReportgenError(f"'{spelled}' holds text, and must be {kind}.")
    plan = Plan(spec, headers, derive, keep, variables, roles, primary=parsed.primary)
    formulas = []
    for rung, (outcome, right) in zip(parsed.rungs, sides, strict=True):
        with located(rung.place):
            formulas.append(_formula(plan, outcome, right))
    return _checked(replace(plan, formulas=tuple(formulas)), parsed)


def _formula(plan: Plan, outcome: Node, right: Node) -> Formula:
    outcome = outcome.args[0] if outcome.calls("I") else outcome
    if outcome.kind == "name" and (node := plan.derive.get(outcome.value)) and node.calls(*LOG_BASES):
        if outcome.value in node.names():  # its label and unit would then be those of the amount
            raise ReportgenError(
                f"'derive' replaces '{outcome}' with its log. Write {node} in the formula instead."
            )
        outcome = node
    if not outcome.names():
        raise ReportgenError("the outcome, left of the '~', must be a column.")
    _no_rows(plan.headers, outcome).values(outcome)
    taken = plan.sources(outcome.names()) | {c for role, c in plan.roles.items() if role != "focus"}
    others = [c for c in plan.headers if c not in taken and not plan.sources((c,)) & set(outcome.names())]
    formula = Formula(outcome, expand(right, others, plan.is_category))
    for inner in (outcome, *(arg for factor in formula.factors for arg in factor.args)):
        if spline := next((node for node in inner.walk() if node.calls("bs")), None):
            raise ReportgenError(f"{spline} makes several columns, so it must be a predictor of its own.")
    for factor in formula.factors:
        if not factor.names():
            raise ReportgenError(f"'{factor}' names no column. Leave it out.")
        if {factor, *factor.args[:1]} & {outcome, formula.level} and len(factor.names()) == len(
            outcome.names()
        ):
            raise ReportgenError(f"the outcome '{formula.level}' is also a predictor. Remove {factor}.")
    stated = {spelled for scenario in plan.spec.scenarios for spelled in scenario.values}
    own = [c for c, v in plan.variables.items() if v.step or v.missing != "drop"]
    own += [c for c in plan.derive if c == plan.focus or plan.is_category(name(c)) or find_column(c, stated)]
    return inlined(formula, plan.derive, own)


def _check_dates(node: Node, headers: Mapping[str, Header]) -> None:
    def is_date(side: Node) -> bool:
        return side.kind == "name" and headers[side.value].kind == "date"

    for part in node.walk():
        if part.calls(*DATE_PARTS) and all(headers[column].kind != "date" for column in part.names()):
            raise ReportgenError(f"{part} needs a date. If it is one, give it 'type: date'.")
        if (
            part.applies(*CONDITIONS)
            and not part.applies("and", "or", "not")
            and any(map(is_date, part.args))
        ):
            numbers = [
                side
                for side in part.args
                if not side.names() and any(n.kind == "number" for n in side.walk())
            ]
            if numbers:
                raise ReportgenError(
                    f"'{part}' compares a date with a number. "
                    'Put a date in quotes, as "2024-01-31", or use year().'
                )


def _checked(plan: Plan, parsed: Expressions) -> Plan:
    plan = replace(
        plan, names=tuple(r.name for r in parsed.rungs), places=tuple(r.place for r in parsed.rungs)
    )
    if plan.focus and plan.focus not in plan.formula.predictors:
        hint = suggestion(plan.focus, plan.formula.predictors)
        raise ReportgenError(f"{plan.spec.origin.place('focus')}: '{plan.focus}' is not in the model. {hint}")
    for column, variable in plan.variables.items():
        factors = [factor for factor in plan.factors if factor.names() == (column,)]
        if (variable.reference or variable.compare) and factors and not any(map(plan.is_category, factors)):
            raise ReportgenError(
                f"{plan.spec.origin.place('variables', column)}: "
                f"'{column}' is a number, so it has no levels. "
                "Add 'type: category'."
            )
    return plan


def _no_rows(headers: Mapping[str, Header], node: Node) -> Rows:
    """Empty columns of the right types, to learn an expression's type before any data is at hand."""
    text = pd.Categorical([], categories=["no", "yes"])  # labels that also pass as numbers
    columns = {c: text if headers[c].kind == "category" else np.empty(0) for c in node.names()}
    return Rows(columns, np.empty(0, int))
