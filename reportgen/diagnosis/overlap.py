"""How the predictors overlap: VIF and correlations, from the one factorisation."""

from __future__ import annotations

import itertools
import math

import numpy as np
from scipy import linalg

from reportgen.models.model import FittedModel
from reportgen.models.qr import Solution, independent, triangle
from reportgen.results import Correlations, Vif

HEATMAP_VARIABLES = 12


def varying_columns(model: FittedModel, solution: Solution) -> np.ndarray:
    """Those of the kept columns that add something to a constant."""
    if model.formula.has_intercept:
        return np.arange(1, model.rank)
    # Its columns may hold a constant between them.
    return independent(np.column_stack([np.eye(len(solution.columns))[0], solution.columns]))[0][1:] - 1


def centred_columns(model: FittedModel, solution: Solution) -> tuple[np.ndarray, list[set[str]]]:
    """The centred, unit-length columns, with the variables of each."""
    kept = varying_columns(model, solution)
    centred = solution.columns[1:, kept]
    return centred / np.linalg.norm(centred, axis=0), [
        set(model.design.variables[i]) for i in model.kept[kept]
    ]


def variance_inflation(model: FittedModel) -> tuple[Vif, ...]:
    """Fox and Monette's GVIF^(1/df), over a variable's own terms and those of any that it interacts with."""
    columns, variables = centred_columns(model, model.solution)
    if not variables:
        return ()
    r = triangle(columns)
    inverse = linalg.solve_triangular(r, np.eye(len(r)), check_finite=False).T
    found = []
    for variable in model.predictors:
        family = {variable}.union(*(each for each in variables if variable in each))
        if own := [i for i, each in enumerate(variables) if each <= family]:
            log_size = sum(2 * np.log(np.abs(np.diag(triangle(side[:, own])))).sum() for side in (r, inverse))
            found.append(Vif(variable, max(1.0, math.exp(log_size / len(own))), len(own)))
    return tuple(found)


def correlations(
    model: FittedModel, ranked: list[str], most: int = HEATMAP_VARIABLES, *, of_estimates: bool = False
) -> Correlations | None:
    """Pearson's r between numbers; where either has several columns, their first canonical correlation.

    That of two estimates is, but for its sign, the variables' correlation with all the others held constant.
    """
    columns, variables = centred_columns(model, model.unweighted)
    if of_estimates and variables:
        columns = linalg.solve_triangular(triangle(columns), np.eye(len(variables)), check_finite=False).T
        columns /= np.linalg.norm(columns, axis=0)
    blocks: dict[str, np.ndarray] = {}
    for variable in ranked:
        own = [i for i, each in enumerate(variables) if each == {variable}]
        if own and len(blocks) < most:
            blocks[variable] = columns[:, own] if len(own) == 1 else np.linalg.qr(columns[:, own])[0]
    if len(blocks) < 2:
        return None
    values = np.eye(len(blocks))
    for (i, a), (j, b) in itertools.combinations(enumerate(blocks.values()), 2):
        cross = a.T @ b
        values[i, j] = values[j, i] = cross.item() if cross.size == 1 else np.linalg.norm(cross, 2)
    return Correlations(tuple(blocks), tuple(map(tuple, values.tolist())))
