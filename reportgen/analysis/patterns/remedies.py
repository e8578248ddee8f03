"""The changes to a formula that might cure a finding, the simplest first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.patterns.findings import Finding
from reportgen.analysis.variables import Variables
from reportgen.fitting.trial import Trial
from reportgen.formatting import listed
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import Node, call, keyword, name, number, operation
from reportgen.formulas.terms import LOG_BASES, Formula

SPLINE_DFS = {4: "a flexible curve", 7: "a more flexible curve"}
FEW_VALUES = 8
ADDED = " in the model"


@dataclass(frozen=True)
class Remedy:
    steps: tuple[str, ...]
    formula: Formula

    @property
    def description(self) -> str:
        """A noun phrase that reads after "with"."""
        groups = [step.removesuffix(ADDED) for step in self.steps if step.endswith(ADDED)]
        others = [step for step in self.steps if not step.endswith(ADDED)]
        *first, last = [listed(groups) + ADDED, *others] if groups else others
        # A comma keeps the steps apart where one holds an "and" of its own.
        comma = "," * any(" and " in step for step in (*first, last))
        return f"{', '.join(first)}{comma} and {last}" if first else last

    def then(self, more: Remedy) -> Remedy:
        return Remedy(self.steps + more.steps, more.formula)


def remedies_for(finding: Finding, trial: Trial, variables: Variables) -> Iterator[Remedy]:
    formula, label, column, partner = trial.formula, variables.label, finding.variable, finding.partner
    rescaled = list(_other_scale(formula, variables))
    if finding.pattern == "clusters":
        if column:
            plain = is_category(trial.rows[column]) or _distinct(trial, column) == 2
            group = name(column) if plain else call("C", name(column))
            slopes = [(factor, group) for factor in _own_factors(formula, partner)[:1]]
            words = f"a slope of {label(partner)} for each {label(column)}" if partner else None
            yield Remedy((words or label(column) + ADDED,), formula.adding((group,), *slopes))
    elif finding.pattern == "fan" or column is None:
        yield from rescaled
    elif partner:
        yield from rescaled
        pairs = zip(_own_factors(formula, column), _own_factors(formula, partner)[:1], strict=False)
        yield Remedy((f"an interaction of {label(column)} and {label(partner)}",), formula.adding(*pairs))
    else:
        logs = list(_log_of(column, finding.shape, trial, variables))
        yield from [*rescaled, *logs] if finding.overall else [*logs, *rescaled]
        yield from _curves(column, finding.shape, trial, variables)


def _other_scale(formula: Formula, variables: Variables) -> Iterator[Remedy]:
    """The outcome alone, then with the predictors that suit a log. A chain never turns back."""
    fit, outcome = variables.fit, variables.outcome.label
    if not fit.twin or formula.outcome != fit.primary.formula.outcome or is_transformed(formula.level):
        return
    if formula.log_base:
        yield Remedy((f"{outcome} in place of its log",), formula.other_scale())
        return
    yield Remedy((f"the log of {outcome}",), formula.other_scale())
    if columns := loggable(variables, formula):
        words = f"the logs of {listed([outcome, *map(variables.label, columns)])}"
        yield Remedy((words,), logged(formula, columns).other_scale())


def _log_of(column: str, shape: str, trial: Trial, variables: Variables) -> Iterator[Remedy]:
    """A log suits an effect that levels off, in a number that at least doubles."""
    formula, model, plain, variable = trial.formula, trial.model, name(column), variables[column]
    own, label = _own_factors(formula, column), variables.label(column)
    if len(own) == 1 and own[0].calls(*LOG_BASES) and own[0].args == (plain,):
        yield Remedy((f"{label} in place of its log",), formula.swapping(own[0], plain))
    elif own == [plain] and variable.kind == "number" and 0 < 2 * variable.low <= variable.high:
        slopes = model.solution.coefficients[np.isin(model.solution.kept, model.design.columns_of(column))]
        if shape == ("arch" if slopes[0] > 0 else "bowl"):
            yield Remedy((f"the log of {label}",), formula.swapping(plain, call("log", plain)))


def _curves(column: str, shape: str, trial: Trial, variables: Variables) -> Iterator[Remedy]:
    formula, label, plain = trial.formula, variables.label(column), name(column)
    own, distinct = _own_factors(formula, column), _distinct(trial, column)
    if len(own) == 1 and not own[0].calls("bs", "I") and shape != "wave":
        square = call("I", operation("**", own[0], number(2)))
        words = variables.words(own[0]) if own[0] == plain else f"the {variables.words(own[0])}"
        yield Remedy((f"the square of {words}",), formula.adding((square,)))
    for df, words in SPLINE_DFS.items():
        richer = all(factor.option("df") < df for factor in own if factor.calls("bs"))
        if distinct > df + 1 and richer:
            spline, smooth = call("bs", plain, keyword("df", number(df))), formula
            for factor in own:
                smooth = smooth.swapping(factor, spline)
            yield Remedy((f"{words} in {label}",), smooth.adding((spline,)))
    if distinct <= FEW_VALUES and column != trial.plan.focus and own == [plain]:
        yield Remedy((f"{label} as a category",), formula.swapping(plain, call("C", plain)))


def _distinct(trial: Trial, column: str) -> int:
    return len(np.unique(trial.rows[column]))


def _own_factors(formula: Formula, column: str | None) -> list[Node]:
    return [factor for factor in formula.factors_of(column) if len(factor.names()) == 1] if column else []


def is_transformed(outcome: Node) -> bool:
    return outcome.calls("sqrt", "log1p", *LOG_BASES)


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
