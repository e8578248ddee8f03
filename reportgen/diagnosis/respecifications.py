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
from reportgen.results import CureStep

FEW_VALUES = 8
LONGEST_RATING = 10


@dataclass(frozen=True)
class Respecification:
    steps: tuple[CureStep, ...]
    formula: Formula

    def then(self, more: Respecification) -> Respecification:
        return Respecification(self.steps + more.steps, more.formula)


def respecifications_for(
    finding: Finding, fitted: SampleFit, variables: Variables, unused: UnusedColumns
) -> Iterator[Respecification]:
    formula, column, partner = fitted.formula, finding.variable, finding.partner
    rescaled = list(_other_scale(formula, variables, unused))
    if finding.pattern == "clusters":
        if column:
            yield _with_groups(column, partner, fitted)
    elif finding.pattern == "fan" or column is None:
        yield from rescaled
    elif partner:
        yield from rescaled
        pairs = zip(_own_factors(formula, column), _own_factors(formula, partner)[:1], strict=False)
        yield Respecification((CureStep("interaction", (column, partner)),), formula.adding(*pairs))
    else:
        logs = list(_log_of(column, finding.shape, fitted, variables))
        yield from [*rescaled, *logs] if finding.overall else [*logs, *rescaled]
        yield from _curves(column, finding.shape, fitted)


def _with_groups(column: str, partner: str | None, fitted: SampleFit) -> Respecification:
    formula = fitted.formula
    plain = is_category(fitted.rows[column]) or _distinct(fitted, column) == 2
    group = name(column) if plain else call("C", name(column))
    if partner is None:
        return Respecification((CureStep("add", (column,)),), formula.adding((group,)))
    slopes = [(factor, group) for factor in _own_factors(formula, partner)[:1]]
    return Respecification((CureStep("slopes", (partner, column)),), formula.adding((group,), *slopes))


def is_rating(variables: Variables) -> bool:
    """Whether the outcome is whole or half steps on a short scale. A count's family says it is a count."""
    outcome = variables.outcome
    short = outcome.whole and outcome.low >= 0 and outcome.high <= LONGEST_RATING
    return short and variables.fit.primary.family.least_squares


def _other_scale(formula: Formula, variables: Variables, unused: UnusedColumns) -> Iterator[Respecification]:
    """The outcome alone, then with the predictors that suit a log. A chain never turns back."""
    fit = variables.fit
    if not fit.other_scale or formula.outcome != fit.primary.formula.outcome or unused.outcome_is_a_log:
        return
    if formula.transform:
        yield Respecification((CureStep("level_outcome"),), formula.other_scale())
        return
    if is_rating(variables):
        return
    yield Respecification((CureStep("log_outcome"),), formula.other_scale())
    if columns := loggable(variables, formula):
        step = CureStep("log_outcome", tuple(columns))
        yield Respecification((step,), logged(formula, columns).other_scale())


def _log_of(column: str, shape: str, fitted: SampleFit, variables: Variables) -> Iterator[Respecification]:
    """A log suits an effect that levels off, in a number that at least doubles."""
    formula, model, plain, variable = fitted.formula, fitted.model, name(column), variables[column]
    own = _own_factors(formula, column)
    if len(own) == 1 and own[0].calls(*LOGS) and own[0].args == (plain,):
        yield Respecification((CureStep("level", (column,)),), formula.swapping(own[0], plain))
    elif own == [plain] and variable.kind == "number" and 0 < 2 * variable.low <= variable.high:
        slopes = model.coefficients[np.isin(model.kept, model.design.columns_of(column))]
        if shape == ("arch" if slopes[0] > 0 else "bowl"):
            yield Respecification((CureStep("log", (column,)),), formula.swapping(plain, call("log", plain)))


def _curves(column: str, shape: str, fitted: SampleFit) -> Iterator[Respecification]:
    formula, plain = fitted.formula, name(column)
    own, distinct = _own_factors(formula, column), _distinct(fitted, column)
    if len(own) == 1 and not own[0].calls("bs", "poly", "I") and shape != "wave":
        square = call("I", operation("**", own[0], number(2)))
        yield Respecification((CureStep("square", (column,)),), formula.adding((square,)))
    for df, step in ((4, CureStep("spline", (column,))), (7, CureStep("richer_spline", (column,)))):
        richer = all(factor.option("df") < df for factor in own if factor.calls("bs"))
        if distinct > df + 1 and richer and (df == 4 or _has_distinct_knots(fitted.rows[column], df)):
            curve, smooth = spline(column, df, own), formula
            for factor in own:
                smooth = smooth.swapping(factor, curve)
            yield Respecification((step,), smooth.adding((curve,)))
    if distinct <= FEW_VALUES and column != fitted.plan.focus and own == [plain]:
        yield Respecification((CureStep("category", (column,)),), formula.swapping(plain, call("C", plain)))


def _has_distinct_knots(values: np.ndarray, df: int) -> bool:
    """Where most rows share a few values, a spline's knots coincide, and its columns repeat each other."""
    return len(np.unique(np.nanquantile(values, np.linspace(0, 1, df - 1)))) == df - 1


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
