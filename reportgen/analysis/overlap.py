"""How the predictors overlap: VIF, correlations and each one's share of R², from the one factorisation."""

from __future__ import annotations

import itertools
import math

import numpy as np
from scipy import linalg

from reportgen.fitting.estimate import Estimate
from reportgen.fitting.fit import Fit
from reportgen.fitting.least_squares import independent, triangle
from reportgen.results import Correlations, Share, Vif

HEATMAP_VARIABLES = 12
EXACT_SHARES = 7  # with more blocks, or very many columns, a seeded sample of their orders stands for all


def _centred(fit: Fit, model: Estimate) -> tuple[np.ndarray, list[set[str]]]:
    """The centred, unit-length columns, with the variables of each."""
    columns = np.column_stack([fit.shrunk[:, 0], fit.columns(model)])
    kept = independent(columns)[0][1:]
    centred = columns[1:, kept]
    variables = [set(model.design.variables[i]) for i in model.solution.kept[kept - 1]]
    return centred / np.linalg.norm(centred, axis=0), variables


def variance_inflation(fit: Fit, model: Estimate) -> tuple[Vif, ...]:
    """Fox and Monette's GVIF^(1/df), over a variable's own terms and those of any that it interacts with."""
    columns, variables = _centred(fit, model)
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


def correlations(fit: Fit, ranked: list[str]) -> Correlations | None:
    """Pearson's r between numbers; where either has several columns, their first canonical correlation."""
    columns, variables = _centred(fit, fit.primary)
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


def shares(fit: Fit) -> tuple[Share, ...]:
    """Each variable's gain in R², averaged over every order of entry (Lindeman, Merenda and Gold)."""
    columns, variables = _centred(fit, fit.primary)
    families: list[set[str]] = []
    for each in variables:  # variables that interact enter together
        joined = each.union(*(family for family in families if family & each))
        families = [family for family in families if not family & each] + [joined]
    blocks = [[i for i, each in enumerate(variables) if each <= family] for family in families]
    outcome = fit.outcome(fit.primary)[1:]
    system = triangle(np.column_stack([columns, outcome / np.linalg.norm(outcome)]))

    def gains(order: list[int]) -> np.ndarray:
        along = triangle(system[:, [*(i for block in order for i in blocks[block]), -1]])[:-1, -1] ** 2
        return np.add.reduceat(along, np.cumsum([0, *(len(blocks[block]) for block in order[:-1])]))

    count, total = len(blocks), np.zeros(len(blocks))
    if count <= 3 or (count <= EXACT_SHARES and len(system) <= 200):
        for size in range(1, count + 1):
            for members in itertools.combinations(range(count), size):
                r2, inside = gains(list(members)).sum(), np.isin(range(count), members)
                total[inside] += r2 / (count * math.comb(count - 1, size - 1))
                total[~inside] -= r2 / (count * math.comb(count - 1, size) or 1)
    else:
        random, pairs = np.random.default_rng(0), int(np.clip(2e9 // len(system) ** 3, 1, 100))
        for _ in range(pairs):
            order = random.permutation(count).tolist()
            for way in (order, order[::-1]):
                total[way] += gains(way) / (2 * pairs)
    named = [
        tuple(variable for variable in fit.primary.predictors if variable in family) for family in families
    ]
    return tuple(sorted(map(Share, named, np.maximum(total, 0).tolist()), key=lambda share: -share.r2))
