"""Logistic and Poisson models: the linear pass, repeated with working weights until the estimates settle.

statsmodels' GLM needs all the rows at once, and reports a fit that has run off to infinity as converged.
Its families supply the arithmetic here, and tests hold the result equal to R's glm.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.data.parts import Part, Parts
from reportgen.data.rows import Rows, over_blocks
from reportgen.design.absorb import Projection, at_levels
from reportgen.design.matrix import fill, make_design
from reportgen.errors import ReportgenError, quoted
from reportgen.models.estimates import Estimates, offset_of
from reportgen.models.linear import Reduced, columns_read, merged, reduce_absorbing, weighted_triangle
from reportgen.models.qr import merge_triangles, solve

MAX_ROUNDS = 50
SETTLED = 1e-6  # the root mean square of a step in the linear predictor; the next would be its square
# Absorbed levels may between them fit some zeros exactly. Chasing those drowns the rest in noise.
LEVELS_SETTLED = 1e-4
SEPARATED = 1e-9  # a step this much smaller as the likelihood weighs it moves only rows that are certain
ROUGHLY = 1e-3  # for a refit, whose figures are quoted to two or three digits


class Iterate(NamedTuple):
    """A model on its way to its estimates. Before the first step it has only the shape of its design."""

    estimates: Estimates
    started: bool = False
    settled: bool = False
    mass: float = 0.0  # the largest total working weight so far; it drains away under separation


def fit_generalised(steps: Sequence[Iterate], parts: Parts, *, exactly: bool) -> list[Estimates]:
    """Not `exactly`, a coefficient that runs off to infinity is left where it gets to, as in R."""
    steps = list(steps)
    for _ in range(MAX_ROUNDS):
        moving = [i for i, step in enumerate(steps) if not step.settled]
        if not moving:
            return [step.estimates for step in steps]
        pieces = list(parts.map("Fitting", partial(_reduce_all, [steps[i] for i in moving])))
        for i, own in zip(moving, zip(*pieces, strict=True), strict=True):
            steps[i] = _advance(steps[i], merged(own), exactly)
    raise ReportgenError(
        f"the fit did not settle in {MAX_ROUNDS} rounds, so no figure can be trusted. "
        "Look for extreme values, or use fewer terms."
    )


def with_null_model(model: Estimates, parts: Parts) -> Estimates:
    """The deviance is set against that of a constant, which beside an offset must itself be fitted."""
    first = model.unweighted
    if not model.formula.offsets:
        mean = abs(first.outcome[0]) / first.mass**0.5
        return replace(model, null_intercept=float(model.family.distribution.link(mean)))
    formula = replace(model.formula, terms=((),), absorbed=())
    constant = solve(np.eye(2) * first.mass**0.5, np.array([0]), 1)
    start = replace(model, design=make_design(formula, model.design.coding), absorbed=None)
    [null] = fit_generalised(
        [Iterate(replace(start, solution=constant, unweighted=constant))], parts, exactly=True
    )
    return replace(model, null_intercept=float(null.coefficients[0]))


def _reduce_all(steps: Sequence[Iterate], part: Part) -> list[Reduced]:
    return [_reduce(step, part.rows) for step in steps]


def _reduce(step: Iterate, rows: Rows) -> Reduced:
    model = step.estimates
    rows = rows.only(columns_read([model.design], model.weights))
    if model.absorbed:
        matrix, weights = _working_matrix(step, rows)
        levels = model.absorbed.levels
        return reduce_absorbing(matrix, Projection(levels, levels.codes(rows), weights))
    blocks = over_blocks(rows, model.rank + 2, lambda block: weighted_triangle(*_working_matrix(step, block)))
    return Reduced(merge_triangles(blocks))


def _working_matrix(step: Iterate, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
    """The constant, the kept columns and the working outcome; and the working weights."""
    model = step.estimates
    matrix = fill([(), *(model.design.columns[i] for i in model.kept)], model.design.coding, rows, spare=1)
    outcome, family = rows.values(model.formula.outcome), model.family
    linear = model.predict(rows, matrix[:, 1:-1]) if step.started else family.start(outcome)
    weights, residual = family.working(linear, outcome)
    matrix[:, -1] = linear + residual - offset_of(model.formula, rows)
    prior = model.weights.of(rows)
    return matrix, weights if prior is None else weights * prior


def _advance(step: Iterate, reduced: Reduced, exactly: bool) -> Iterate:
    before, columns = step.estimates, np.arange(1, step.estimates.rank + 1)
    solution = solve(reduced.square, columns, -1, np.zeros(before.rank))
    if len(solution.kept) < before.rank or not np.isfinite(solution.coefficients).all():
        raise _separated(before, before.coefficients)
    after = replace(before, solution=solution, absorbed=reduced.absorbed(columns, -1, solution.coefficients))
    if not step.started:
        return Iterate(after, started=True, mass=solution.mass)
    change = after.coefficients - before.coefficients
    # The step's mean square in the linear predictor: over the rows alike, and as the likelihood weighs them.
    size = float(np.sum((before.unweighted.r @ change) ** 2)) / before.unweighted.mass
    gain = float(np.sum((solution.r @ change) ** 2)) / max(step.mass, solution.mass)
    in_levels = 0.0
    if after.absorbed and before.absorbed and reduced.projection:
        # Row by row, since two columns' effects can drift apart for ever while their sums stand still.
        moves = at_levels(after.absorbed.effects - before.absorbed.effects, reduced.projection.codes)
        in_levels = float(np.average(moves**2, weights=reduced.projection.weights))
    if exactly and gain + in_levels < SEPARATED * size and size * before.n > 0.25:
        raise _separated(after, change)
    settled = gain + in_levels < ROUGHLY**2
    if exactly:
        settled = max(size, gain) < SETTLED**2 and in_levels < LEVELS_SETTLED**2
    return Iterate(after, started=True, settled=settled, mass=max(step.mass, solution.mass))


def _separated(model: Estimates, direction: np.ndarray) -> ReportgenError:
    """`direction` is that in which the coefficients run off."""
    pulls = np.abs(direction) * np.linalg.norm(model.unweighted.columns[1:], axis=0)
    running = model.kept[pulls >= 0.3 * pulls.max()]
    culprits = dict.fromkeys(variable for i in running for variable in model.design.variables[i])
    return ReportgenError(
        f"{quoted(culprits, 4)} tells '{model.formula.outcome}' without fail in some or all of the rows, "
        "so no finite effect fits (separation). If it was recorded after the outcome, or made from it, "
        "take it out of the model; otherwise merge its rare values, or leave those rows out with 'filter'.",
        plainly="One variable tells its outcome without fail, so no figure can be fitted.",
    )
