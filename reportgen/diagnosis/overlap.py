"""How the predictors overlap: VIF, correlations and each one's share of R², from the one factorisation."""

from __future__ import annotations

import itertools
import math

import numpy as np
from scipy import linalg

from reportgen.models.model import FittedModel
from reportgen.models.qr import Solution, independent, triangle
from reportgen.models.statistics import fit_statistics
from reportgen.results import Correlations, Share, Vif

HEATMAP_VARIABLES = 12
EXACT_SHARES = 7  # with more blocks, or very many columns, a seeded sample of their orders stands for all


def _centred(model: FittedModel, solution: Solution) -> tuple[np.ndarray, list[set[str]]]:
    """The centred, unit-length columns, with the variables of each."""
    kept = np.arange(1, model.rank)
    if not model.formula.has_intercept:  # its columns may hold a constant between them
        kept = independent(np.column_stack([np.eye(len(solution.columns))[0], solution.columns]))[0][1:] - 1
    centred = solution.columns[1:, kept]
    return centred / np.linalg.norm(centred, axis=0), [
        set(model.design.variables[i]) for i in model.kept[kept]
    ]


def variance_inflation(model: FittedModel) -> tuple[Vif, ...]:
    """Fox and Monette's GVIF^(1/df), over a variable's own terms and those of any that it interacts with."""
    columns, variables = _centred(model, model.solution)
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


def correlations(model: FittedModel, ranked: list[str]) -> Correlations | None:
    """Pearson's r between numbers; where either has several columns, their first canonical correlation."""
    columns, variables = _centred(model, model.unweighted)
    blocks: dict[str, np.ndarray] = {}
    for variable in ranked:
        own = [i for i, each in enumerate(variables) if each == {variable}]
        if own and len(blocks) < HEATMAP_VARIABLES:
            blocks[variable] = columns[:, own] if len(own) == 1 else np.linalg.qr(columns[:, own])[0]
    if len(blocks) < 2:
        return None
    values = np.eye(len(blocks))
    for (i, a), (j, b) in itertools.combinations(enumerate(blocks.values()), 2):
        cross = a.T @ b
        values[i, j] = values[j, i] = cross.item() if cross.size == 1 else np.linalg.norm(cross, 2)
    return Correlations(tuple(blocks), tuple(map(tuple, values.tolist())))


def shares(model: FittedModel) -> tuple[Share, ...]:
    """Each variable's gain in R², averaged over every order of entry (Lindeman, Merenda and Gold).

    For a logistic or Poisson model, the gains in its working problem share out the deviance that it explains.
    """
    columns, variables = _centred(model, model.solution)
    families: list[set[str]] = []
    for each in variables:  # variables that interact enter together
        joined = each.union(*(family for family in families if family & each))
        families = [family for family in families if not family & each] + [joined]
    blocks = [[i for i, each in enumerate(variables) if each <= family] for family in families]
    outcome = model.solution.outcome[1:]
    system = triangle(np.column_stack([columns, outcome / (np.linalg.norm(outcome) or 1)]))
    exact = len(blocks) <= 3 or (len(blocks) <= EXACT_SHARES and len(system) <= 200)
    total = np.maximum(_over_all_orders(system, blocks) if exact else _over_some_orders(system, blocks), 0)
    if not model.family.least_squares and not model.absorbed and model.formula.has_intercept and total.any():
        total *= fit_statistics(model).deviance_explained / total.sum()
    named = [tuple(variable for variable in model.predictors if variable in family) for family in families]
    return tuple(sorted(map(Share, named, total.tolist()), key=lambda share: -share.r2))


def _gains(system: np.ndarray, blocks: list[list[int]]) -> np.ndarray:
    """What each block adds to those before it. The outcome is the system's last column."""
    along = triangle(system[:, [*(i for block in blocks for i in block), -1]])[:-1, -1] ** 2
    return np.add.reduceat(along, np.cumsum([0, *map(len, blocks[:-1])]))


def _over_all_orders(system: np.ndarray, blocks: list[list[int]]) -> np.ndarray:
    count, total = len(blocks), np.zeros(len(blocks))
    for size in range(1, count + 1):
        for members in itertools.combinations(range(count), size):
            r2, inside = _gains(system, [blocks[i] for i in members]).sum(), np.isin(range(count), members)
            total[inside] += r2 / (count * math.comb(count - 1, size - 1))
            total[~inside] -= r2 / (count * math.comb(count - 1, size) or 1)
    return total


def _over_some_orders(system: np.ndarray, blocks: list[list[int]]) -> np.ndarray:
    random, pairs = np.random.default_rng(0), int(np.clip(2e9 // len(system) ** 3, 1, 100))
    total = np.zeros(len(blocks))
    for _ in range(pairs):
        order = random.permutation(len(blocks)).tolist()
        for way in (order, order[::-1]):
            total[way] += _gains(system, [blocks[i] for i in way]) / (2 * pairs)
    return total
