"""Predictions for rows that the fit did not see."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import special

from reportgen.errors import ReportgenError
from reportgen.fitting.plan import Plan
from reportgen.fitting.rows import Rows
from reportgen.fitting.trial import Trial, refit
from reportgen.results import Accuracy

MIN_ROWS = 12
Folds: TypeAlias = list[tuple[np.ndarray, np.ndarray]]  # masks of the training and the test rows


def make_folds(rows: Rows, plan: Plan, count: int | None = None) -> Folds:
    count = count or plan.spec.validation.folds
    if len(rows) < MIN_ROWS:
        return []
    if time := plan.roles.get("fold_time"):
        edges = np.unique(np.quantile(rows[time], np.linspace(0, 1, count + 2)[1:-1], method="lower"))
        block = np.searchsorted(edges, rows[time])
        return [(block < k, block == k) for k in np.unique(block)[1:]]
    group = plan.roles.get("fold_group")
    keys = rows[group] if group else np.arange(len(rows))  # the sample is in random order already
    fold = pd.factorize(keys)[0] % count
    return [(fold != k, fold == k) for k in range(fold.max() + 1)] if fold.any() else []


def accuracy(actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray, guess: np.ndarray) -> Accuracy:
    """R² is against `guess`, the mean of the rows that were fitted."""
    miss = np.abs(actual - predicted)
    squared, naive = np.average(miss**2, weights=weights), np.average((actual - guess) ** 2, weights=weights)
    typical = (
        np.quantile(miss, 0.5, weights=weights, method="inverted_cdf") if np.ptp(weights) else np.median(miss)
    )
    r2 = 1 - squared / naive if naive else np.nan
    return Accuracy(float(squared**0.5), float(typical), float(np.average(miss, weights=weights)), float(r2))


@dataclass(frozen=True)
class HeldOut:
    actual: np.ndarray  # this, `predicted` and `guess` are in the outcome's units
    predicted: np.ndarray
    guess: np.ndarray
    weights: np.ndarray
    covered: np.ndarray  # by the model's own 95% range

    @cached_property
    def accuracy(self) -> Accuracy:
        return accuracy(self.actual, self.predicted, self.weights, self.guess)

    def coverage_by_fifth(self) -> tuple[float, ...]:
        fifths = np.array_split(self.covered[np.argsort(self.predicted, kind="stable")], 5)
        return tuple(float(fifth.mean()) if len(fifth) else np.nan for fifth in fifths)


def hold_out(trial: Trial, folds: Folds) -> HeldOut | None:
    folds = [(train, test) for train, test in folds if train.sum() > trial.model.rank]
    if not folds:
        return None
    predicted, guess, covered = np.full((3, len(trial)), np.nan)
    for train, test in folds:
        try:
            fitted = fitted_from(trial, train)
        except ReportgenError:
            return None
        residual, df = trial.outcome - fitted, int(train.sum()) - trial.model.rank
        weights = trial.weights * train
        smearing = (
            np.average(trial.model.unlog(residual * train), weights=weights) if trial.formula.log_base else 1
        )
        predicted[test] = smearing * trial.model.unlog(fitted[test])
        guess[test] = np.average(trial.actual, weights=weights)
        reach = special.stdtrit(df, 0.975) * np.sqrt(weights @ residual**2 / df * (1 + trial.model.rank / df))
        covered[test] = np.abs(residual[test]) * np.sqrt(trial.weights[test]) <= reach
    tested = ~np.isnan(predicted)
    return HeldOut(
        trial.actual[tested], predicted[tested], guess[tested], trial.weights[tested], covered[tested]
    )


def fitted_from(trial: Trial, train: np.ndarray) -> np.ndarray:
    """Every row's fitted value, from a fit to the training rows."""
    if any(node.calls("bs") for node in trial.model.design.coding.learnt) or not _centring_is_harmless(trial):
        model = refit(trial.formula, trial.rows.take(np.flatnonzero(train)), trial.plan).model
        return model.matrix(trial.rows, strict=False) @ model.solution.coefficients
    # The design is the same in every fold, so the one factorisation serves: take the other rows out of it.
    centre = np.average(trial.outcome, weights=trial.weights * train) if trial.formula.has_intercept else 0.0
    others = trial.basis[~train]
    sizes, axes = np.linalg.eigh(np.eye(trial.model.rank) - others.T @ others)
    # A level that only the other rows have gets no coefficient; they are then predicted at the mean.
    axes, sizes = axes[:, sizes > 1e-9], sizes[sizes > 1e-9]
    target = trial.basis.T @ ((trial.outcome - centre) * np.sqrt(trial.weights) * train)
    return centre + trial.rotated @ (axes @ (axes.T @ target / sizes))


def _centring_is_harmless(trial: Trial) -> bool:
    """A centre or a scale cannot change the fit where it is a main effect beside an intercept."""
    learnt, formula = trial.model.design.coding.learnt, trial.formula
    touched = [term for term in formula.terms if any(part in learnt for f in term for part in f.walk())]
    return not touched or (formula.has_intercept and all(len(t) == 1 and t[0] in learnt for t in touched))
