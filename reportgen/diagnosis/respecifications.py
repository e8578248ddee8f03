"""The changes to a formula that might cure a finding, the simplest first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.columns.unused import UnusedColumns
from reportgen.analysis.columns.variables import Variables
from reportgen.diagnosis.patterns.findings import Finding
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import LOGS, Node, call, name, number, operation, spline
from reportgen.formulas.terms import Formula
from reportgen.models.refit import SampleFit
from reportgen.phrasing.grammar import listed

SPLINE_DFS = {4: "a flexible curve", 7: "a more flexible curve"}
FEW_VALUES = 8


@dataclass(frozen=True)
class Respecification:
    steps: tuple[str, ...]  # each a noun phrase that reads after "with"
    formula: Formula
    groups: tuple[str, ...] = ()  # the labels of columns that are simply added

    @property
    def description(self) -> str:
        *first, last = [f"{listed(self.groups)} in the model", *self.steps] if self.groups else self.steps
        if not first:
            return last
        # A comma keeps the steps apart where one holds an "and" of its own.
        joint = ", and " if any(" and " in step for step in (*first, last)) else " and "
        return ", ".join(first) + joint + last

    def then(self, more: Respecification) -> Respecification:
        return Respecification(self.steps + more.steps, more.formula, self.groups + more.groups)


def respecifications_for(
    finding: Finding, fitted: SampleFit, variables: Variables, unused: UnusedColumns
) -> Iterator[Respecification]:
    formula, label, column, partner = fitted.formula, variables.label, finding.variable, finding.partner
    rescaled = list(_other_scale(formula, variables, unused))
    if finding.pattern == "clusters":
        yield from [_with_groups(column, partner, fitted, variables)] if column else []
    elif finding.pattern == "fan" or column is None:
        yield from rescaled
    elif partner:
        yield from rescaled
        pairs = zip(_own_factors(formula, column), _own_factors(formula, partner)[:1], strict=False)
        yield Respecification(
            (f"an interaction of {label(column)} and {label(partner)}",), formula.adding(*pairs)
        )
    else:
        logs = list(_log_of(column, finding.shape, fitted, variables))
        yield from [*rescaled, *logs] if finding.overall else [*logs, *rescaled]
        yield from _curves(column, finding.shape, fitted, variables)


def _with_groups(
    column: str, partner: str | None, fitted: SampleFit, variables: Variables
) -> Respecification:
    formula, label = fitted.formula, variables.label
    plain = is_category(fitted.rows[column]) or _distinct(fitted, column) == 2
    group = name(column) if plain else call("C", name(column))
    if partner is None:
        return Respecification((), formula.adding((group,)), groups=(label(column),))
    slopes = [(factor, group) for factor in _own_factors(formula, partner)[:1]]
    return Respecification(
        (f"a slope of {label(partner)} for each {label(column)}",), formula.adding((group,), *slopes)
    )


def _other_scale(formula: Formula, variables: Variables, unused: UnusedColumns) -> Iterator[Respecification]:
    """The outcome alone, then with the predictors that suit a log. A chain never turns back."""
    fit, outcome = variables.fit, variables.outcome.label
    if not fit.other_scale or formula.outcome != fit.primary.formula.outcome or unused.outcome_is_a_log:
        return
    if formula.transform:
        yield Respecification((f"{outcome} as it is",), formula.other_scale())
        return
    yield Respecification((f"the log of {outcome}",), formula.other_scale())
    if columns := loggable(variables, formula):
        words = f"the logs of {listed([outcome, *map(variables.label, columns)])}"
        yield Respecification((words,), logged(formula, columns).other_scale())


def _log_of(column: str, shape: str, fitted: SampleFit, variables: Variables) -> Iterator[Respecification]:
    """A log suits an effect that levels off, in a number that at least doubles."""
    formula, model, plain, variable = fitted.formula, fitted.model, name(column), variables[column]
    own, label = _own_factors(formula, column), variables.label(column)
    if len(own) == 1 and own[0].calls(*LOGS) and own[0].args == (plain,):
        yield Respecification((f"{label} in place of its log",), formula.swapping(own[0], plain))
    elif own == [plain] and variable.kind == "number" and 0 < 2 * variable.low <= variable.high:
        slopes = model.coefficients[np.isin(model.kept, model.design.columns_of(column))]
        if shape == ("arch" if slopes[0] > 0 else "bowl"):
            yield Respecification((f"the log of {label}",), formula.swapping(plain, call("log", plain)))


def _curves(column: str, shape: str, fitted: SampleFit, variables: Variables) -> Iterator[Respecification]:
    formula, label, plain = fitted.formula, variables.label(column), name(column)
    own, distinct = _own_factors(formula, column), _distinct(fitted, column)
    if len(own) == 1 and not own[0].calls("bs", "poly", "I") and shape != "wave":
        square = call("I", operation("**", own[0], number(2)))
        words = variables.words(own[0]) if own[0] == plain else f"the {variables.words(own[0])}"
        yield Respecification((f"the square of {words}",), formula.adding((square,)))
    for df, words in SPLINE_DFS.items():
        richer = all(factor.option("df") < df for factor in own if factor.calls("bs"))
        if distinct > df + 1 and richer:
            curve, smooth = spline(column, df), formula
            for factor in own:
                smooth = smooth.swapping(factor, curve)
            yield Respecification((f"{words} in {label}",), smooth.adding((curve,)))
    if distinct <= FEW_VALUES and column != fitted.plan.focus and own == [plain]:
        yield Respecification((f"{label} as a category",), formula.swapping(plain, call("C", plain)))


def _distinct(fitted: SampleFit, column: str) -> int:
    return len(np.unique(fitted.rows[column]))


def _own_factors(formula: Formula, column: str | None) -> list[Node]:
    return [factor for factor in formula.factors_of(column) if len(factor.names()) == 1] if column else []


def loggable(variables: Variables, formula: Formula) -> list[str]:
    """Predictors that enter as they are, are positive, and span an order of magnitude."""
    uses = [column for factor in formula.factors if not factor.calls("missing") for column in factor.names()]
    plain = [variables[f.value] for f in formula.factors if f.kind == "name" and uses.count(f.value) == 1]
    many = [v for v in plain if v.kind == "number" and 0 < 10 * v.low <= v.high]
    return [v.name for v in many if not v.whole or v.high > 12]


def logged(formula: Formula, columns: list[str]) -> Formula:
    for column in columns:
        formula = formula.swapping(name(column), call("log", name(column)))
    return formula
