"""A bend in a control. One too slight to count as a pattern can still lend the focus an effect."""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.checks.screening import Screen
from reportgen.diagnosis.patterns.covariates import Covariate
from reportgen.formulas.nodes import LOGS, Node, spline

MOST_SCREENED = 12
LEAST_MOVE = 0.5  # standard errors
FEWEST_SPARE_ROWS = 30
FEWEST_VALUES = 7


def check(context: Context) -> Finding | None:
    study = context.study
    if study.plan.spec.randomised or study.model.df_residual < FEWEST_SPARE_ROWS:
        return None
    screen = Screen.of(study, context.answers)
    if not screen:
        return None
    straight, moves = _straight_controls(context), {}
    for column, factor in straight.items():
        along = Covariate(screen.fitted.rows.values(factor), screen.fitted.working.roots)
        if along.distinct >= FEWEST_VALUES:
            moves[column] = screen.block(along.spline)
    if max(moves.values(), default=0) < LEAST_MOVE:
        return None
    # The one that moves the answer most, and then with the next, since two small moves can add up.
    first, *rest = sorted(moves, key=moves.__getitem__, reverse=True)
    second = tuple(column for column in rest[:1] if moves[column] >= LEAST_MOVE)
    curved = study.formula
    for column in (first, *second):
        curved = curved.swapping(straight[column], spline(column, 4, [straight[column]]))
        refit = context.refit(Way("curve", first, "" if column == first else "two", formula=curved))
        if refit and refit.harm != "none":
            others, lines = () if column == first else second, context.lines_for(refit)
            return Finding(
                "bent_control", "moves", refit.harm, first, refit=refit, others=others, spec_lines=lines
            )
    return None


def _straight_controls(context: Context) -> dict[str, Node]:
    """Those that enter once, as they are or logged."""
    study = context.study
    asked = {effect.change.variable for effect in context.answers} | set(study.plan.roles.asked)
    numbers = [c for c in study.model.predictors if c not in asked and not study.variables[c].levels]
    found = {}
    for column in numbers[:MOST_SCREENED]:
        factors = study.formula.factors_of(column)
        if len(factors) != 1 or study.model.design.partners(column):
            continue
        inner = factors[0].args[0] if factors[0].calls(*LOGS) else factors[0]
        if inner.kind == "name":
            found[column] = factors[0]
    return found
