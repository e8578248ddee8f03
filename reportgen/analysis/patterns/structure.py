"""Curves, interactions and recorded clusters: add the best block of columns until none is real and large."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from reportgen.analysis.additions import Addition, addition, dummies
from reportgen.analysis.patterns.findings import Finding, Remainder
from reportgen.analysis.spare_columns import SpareColumns
from reportgen.fitting.trial import Trial
from reportgen.formulas.evaluation import is_category
from reportgen.results import PatternName

LEAST_SHARE = {"curve": 0.04, "clusters": 0.1}
ALPHA = 0.004
MAX_STEPS = 6


@dataclass(frozen=True)
class Candidate:
    pattern: PatternName
    kind: str
    variable: str
    block: Any
    partner: str | None = None


def find_structure(trial: Trial, spare: SpareColumns) -> tuple[list[Finding], Remainder]:
    roots = np.sqrt(trial.weights / trial.model.mean_weight)
    rest = Remainder(trial.basis, trial.residual, trial.leverage)
    candidates = list(_candidates(trial, spare, roots))
    tried = {pattern: sum(c.pattern == pattern for c in candidates) for pattern in LEAST_SHARE}
    found: list[Finding] = []
    while len(found) < MAX_STEPS and rest.df > 10:
        total, scored = float(rest.residual @ rest.residual), []
        if total < 1e-16 * len(trial) * trial.model.sigma**2:
            break
        for candidate in candidates:
            added = addition(candidate.block, rest.basis, rest.residual)
            if 0 < added.df < rest.df - 5:
                left = max(1 - added.gain / total, 1e-15)
                share = 1 - left * rest.df / (rest.df - added.df)
                if share > LEAST_SHARE[candidate.pattern]:
                    scored.append(
                        (rest.df * np.log(left) + added.df * np.log(rest.df), share, candidate, added)
                    )
        for _, share, candidate, added in sorted(scored, key=lambda each: each[0]):
            new = added.new_basis(rest.basis)
            p_value, after = _test(added, new, rest)
            real = p_value < ALPHA / tried[candidate.pattern]
            if real and not (candidate.pattern == "clusters" and spare.made_from_outcome(candidate.variable)):
                found.append(_finding(candidate, new @ added.along / roots, share, p_value, trial, spare))
                candidates = [each for each in candidates if each is not candidate]
                rest = after
                break
        else:
            break
    return found, rest


def _test(added: Addition, new: np.ndarray, rest: Remainder) -> tuple[float, Remainder]:
    """The larger of the classical and the HC3 p-value, and the fit with the block in it."""
    residual = rest.residual - new @ added.along
    leverage = rest.leverage + np.einsum("ij,ij->i", new, new)
    df = rest.df - added.df
    variance = max(float(residual @ residual) / df, 1e-300)
    spread = np.where(
        leverage > 1 - 1e-8, variance + added.gain, (residual / np.maximum(1 - leverage, 1e-8)) ** 2
    )
    robust = added.along @ np.linalg.pinv((new.T * spread) @ new, hermitian=True) @ added.along
    f = min(added.gain / variance, robust) / added.df
    return float(special.fdtrc(added.df, df, f)), Remainder(np.hstack([rest.basis, new]), residual, leverage)


def _standard(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num((values - np.nanmean(values)) / (np.nanstd(values) or 1))


def _spline(x: np.ndarray) -> np.ndarray | None:
    """A natural cubic spline in truncated powers, with its straight part."""
    knots = np.unique(
        np.quantile(x, [0.05, 0.35, 0.65, 0.95] if len(x) < 150 else [0.03, 0.25, 0.5, 0.75, 0.97])
    )
    if len(knots) < 3:
        return np.column_stack([x, x**2]) if len(np.unique(x)) > 2 else None
    beyond = np.maximum(x[:, None] - knots, 0)
    cubes = beyond * beyond * beyond
    ramps = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([x, ramps[:, :-1] - ramps[:, -1:]])


def _candidates(trial: Trial, spare: SpareColumns, roots: np.ndarray) -> Iterator[Candidate]:
    rows, model = trial.rows, trial.model
    coded = {c for factor in model.design.coding.levels if factor.calls("C") for c in factor.names()}
    numbers = {c: _standard(rows[c]) for c in model.predictors if not is_category(rows[c]) and c not in coded}
    for column, x in numbers.items():
        if (block := _spline(x)) is not None:
            yield Candidate("curve", "bend", column, block * roots[:, None])
    top = sorted(numbers, key=lambda c: -abs(np.corrcoef(numbers[c], trial.fitted)[0, 1]))[:8]
    for a, b in itertools.combinations(top, 2):
        if b not in model.design.partners(a):
            yield Candidate("curve", "interaction", a, (numbers[a] * numbers[b] * roots)[:, None], b)
    for group in model.predictors:
        if group not in numbers and (grouped := spare.groups(group)):
            for column in top:
                if group not in model.design.partners(column):
                    yield Candidate(
                        "curve", "interaction", column, dummies(grouped[0], numbers[column] * roots), group
                    )
    for column in spare.unused(trial.formula):
        if grouped := spare.groups(column):
            yield Candidate("clusters", "shift", column, dummies(grouped[0], roots))
            for x in top[:3]:
                yield Candidate("clusters", "slopes", column, dummies(grouped[0], numbers[x] * roots), x)


def _finding(
    candidate: Candidate, bias: np.ndarray, share: float, p: float, trial: Trial, spare: SpareColumns
) -> Finding:
    shape, places = candidate.kind, ()
    sizes = tuple(np.quantile(bias, [0.025, 0.975]).tolist())
    if shape == "shift" and (grouped := spare.groups(candidate.variable)):
        codes, labels = grouped
        counts = np.bincount(codes)
        means = np.where(counts >= min(5, np.sort(counts)[-2]), np.bincount(codes, bias) / counts, np.nan)
        ends = np.nanargmin(means), np.nanargmax(means)
        sizes, places = tuple(float(means[i]) for i in ends), tuple(labels[i] for i in ends)
    if shape == "bend":
        x = _standard(trial.rows[candidate.variable])
        square = np.polyfit(x, bias, 2)
        fits = np.var(np.polyval(square, x)) > 0.35 * np.var(bias)
        shape = ("bowl" if square[0] > 0 else "arch") if fits else "wave"
    return Finding(
        candidate.pattern, candidate.variable, shape, float(share), p, sizes, places, candidate.partner
    )
