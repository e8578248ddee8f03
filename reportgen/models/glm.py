"""Generalised linear models: the linear pass, repeated with working weights until the estimates settle.

statsmodels' GLM needs all the rows at once, and reports a fit that has run off to infinity as converged.
Its families supply the arithmetic here, and tests hold the result equal to R's glm.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from reportgen.data.parts import Part, Parts
from reportgen.data.rows import Rows, over_blocks
from reportgen.design.absorb import Projection, at_levels
from reportgen.design.matrix import fill, make_design
from reportgen.errors import ReportgenError, quoted
from reportgen.messages import Message
from reportgen.models.estimates import Estimates, offset_of
from reportgen.models.linear import (
    Reduced,
    by_level,
    columns_read,
    merged,
    reduce_absorbing,
    weighted_triangle,
)
from reportgen.models.qr import solve

MAX_ROUNDS = 100
SETTLED = 1e-6  # the root mean square of a step in the linear predictor; the next would be its square
# Absorbed levels may between them fit some zeros exactly. Chasing those drowns the rest in noise.
LEVELS_SETTLED = 1e-4
SEPARATED = 1e-9  # a step this much smaller as the likelihood weighs it moves only rows that are certain
NEAR = 0.1  # after a longer step than this, Newton's method could overshoot
ROUGHLY = 1e-3  # for a refit, whose figures are quoted to two or three digits


class Iterate(NamedTuple):
    """A model on its way to its estimates. Before the first step it has only the shape of its design."""

    estimates: Estimates
    started: bool = False
    settled: bool = False
    mass: float = 0.0  # the largest total working weight so far; it drains away under separation
    moved: float = math.inf  # the root mean square of the last step
    holds_theta: bool = False
    closing: bool = False  # the estimates have settled, and the errors still need the expected information


class _Sums(NamedTuple):
    """What one pass finds."""

    reduced: Reduced
    theta: np.ndarray
    observed: bool  # the weights are the observed information, and not the expected


def fit_generalised(steps: Sequence[Iterate], parts: Parts, *, exactly: bool) -> list[Estimates]:
    """Not `exactly`, a coefficient that runs off to infinity is left where it gets to, as in R."""
    steps = list(steps)
    for _ in range(MAX_ROUNDS):
        moving = [i for i, step in enumerate(steps) if not step.settled]
        if not moving:
            return [step.estimates for step in steps]
        pieces = list(parts.map("Fitting", partial(_reduce_all, [steps[i] for i in moving])))
        for i, own in zip(moving, zip(*pieces, strict=True), strict=True):
            steps[i] = _advance(steps[i], reduce(_added, own), exactly)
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
    start = replace(start, solution=constant, unweighted=constant)
    [null] = fit_generalised([Iterate(start, holds_theta=True)], parts, exactly=True)
    return replace(model, null_intercept=float(null.coefficients[0]))


def _added(first: _Sums, second: _Sums) -> _Sums:
    return _Sums(merged([first.reduced, second.reduced]), first.theta + second.theta, first.observed)


def _reduce_all(steps: Sequence[Iterate], part: Part) -> list[_Sums]:
    return [_reduce(step, part.rows) for step in steps]


def _reduce(step: Iterate, rows: Rows) -> _Sums:
    model = step.estimates
    rows = rows.only(columns_read([model.design], model.weights))
    if model.absorbed:
        return _reduce_block(step, rows)
    rows = by_level(rows, [model.design])
    return reduce(_added, over_blocks(rows, model.rank + 2, partial(_reduce_block, step)))


def _reduce_block(step: Iterate, rows: Rows) -> _Sums:
    """The weighted least squares of the working outcome on the constant and the kept columns."""
    model, family = step.estimates, step.estimates.family
    matrix = fill([(), *(model.design.columns[i] for i in model.kept)], model.design.coding, rows, spare=1)
    outcome = rows.values(model.formula.outcome)
    linear = model.predict(rows, matrix[:, 1:-1]) if step.started else family.start(outcome)
    weights, residual = family.working(linear, outcome)
    curvature = None if step.closing else family.curvature(linear, outcome)
    if curvature is not None:
        # Far from the estimates, the greater of the two informations gives the shorter, safer step.
        curvature = np.maximum(curvature, min(step.moved / NEAR, 1.0))
        weights = weights * curvature
        residual = residual / curvature
    matrix[:, -1] = linear + residual - offset_of(model.formula, rows)
    prior = model.weights.or_ones(rows)
    weights = weights * prior
    if model.absorbed:
        levels = model.absorbed.levels
        reduced = reduce_absorbing(matrix, Projection(levels, levels.codes(rows), weights))
    else:
        reduced = Reduced(weighted_triangle(matrix, weights))
    return _Sums(reduced, family.theta_sums(linear, outcome, prior), curvature is not None)


def _advance(step: Iterate, sums: _Sums, exactly: bool) -> Iterate:
    reduced = sums.reduced
    before, columns = step.estimates, np.arange(1, step.estimates.rank + 1)
    solution = solve(reduced.square, columns, -1, np.zeros(before.rank))
    if len(solution.kept) < before.rank or not np.isfinite(solution.coefficients).all():
        raise _separated(before, before.coefficients)
    after = replace(before, solution=solution, absorbed=reduced.absorbed(columns, -1, solution.coefficients))
    if not step.started:
        return step._replace(estimates=after, started=True, mass=solution.mass)
    if step.closing:
        return step._replace(estimates=after, settled=True)
    in_theta = 0.0
    if not step.holds_theta:
        family, in_theta = before.family.with_next_theta(sums.theta)
        after = replace(after, family=family)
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
    settled = gain + in_levels + in_theta**2 < ROUGHLY**2
    if exactly:
        settled = max(size, gain, in_theta**2) < SETTLED**2 and in_levels < LEVELS_SETTLED**2
    return step._replace(
        estimates=after,
        settled=settled and not sums.observed,
        closing=settled and sums.observed,
        mass=max(step.mass, solution.mass),
        moved=math.sqrt(max(size, gain) + in_levels),
    )


def _separated(model: Estimates, direction: np.ndarray) -> ReportgenError:
    """`direction` is that in which the coefficients run off."""
    sizes = np.abs(direction) * np.linalg.norm(model.unweighted.columns[1:], axis=0)
    running = model.kept[sizes >= 0.3 * sizes.max()]
    culprits = dict.fromkeys(variable for i in running for variable in model.design.variables[i])
    return ReportgenError(
        f"{quoted(culprits, 4)} tells '{model.formula.outcome}' without fail in some or all of the rows, "
        "so no finite effect fits (separation). If it was recorded after the outcome, or made from it, "
        "take it out of the model. If one of the groups that you compare has no events, write "
        "'family: linear' for this outcome, which gives the difference between their averages. "
        "Otherwise merge its rare values, or leave those rows out with 'filter'.",
        plainly=Message("notes.group.separated"),
    )
