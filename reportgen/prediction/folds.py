"""Predictions for rows that the fit did not see."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.models.estimates import offset_of
from reportgen.models.refit import SampleFit
from reportgen.prediction.spread import LocalSpread
from reportgen.results import Accuracy

MIN_ROWS = 12
FIRST_BLOCK = 1 / 3  # of the rows, in time; a model of fewer says little of the one that is reported
Folds: TypeAlias = list[tuple[np.ndarray, np.ndarray]]  # masks of the training and the test rows


def make_folds(rows: Rows, plan: Plan, count: int | None = None) -> Folds:
    count = count or plan.spec.validation.folds
    if len(rows) < MIN_ROWS:
        return []
    if time := plan.roles.fold_time:
        edges = np.unique(
            np.quantile(rows[time], np.linspace(FIRST_BLOCK, 1, count + 1)[:-1], method="lower")
        )
        block = np.searchsorted(edges, rows[time])
        return [(block < k, block == k) for k in np.unique(block)[1:]]
    keys = (
        rows[plan.roles.fold_group] if plan.roles.fold_group else np.arange(len(rows))
    )  # in random order already
    if not plan.roles.fold_group and plan.errors.copies:  # a copy of a training row is not unseen
        keys = rows.keys(plan.errors.clusters[0])
    fold = pd.factorize(keys)[0] % count
    return [(fold != k, fold == k) for k in range(fold.max() + 1)] if fold.any() else []


def accuracy(actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray, guess: np.ndarray) -> Accuracy:
    """R² is against `guess`, the mean of the rows that were fitted."""
    miss = np.abs(actual - predicted)
    miss = np.where(miss < 1e140, miss, np.inf)  # a wild extrapolation is worse than any, and is no figure
    squared, naive = np.average(miss**2, weights=weights), np.average((actual - guess) ** 2, weights=weights)
    typical = (
        np.quantile(miss, 0.5, weights=weights, method="inverted_cdf") if np.ptp(weights) else np.median(miss)
    )
    found = Accuracy(
        rmse=float(squared**0.5),
        typical_miss=float(typical),
        mean_miss=float(np.average(miss, weights=weights)),
        r2=float(1 - squared / naive) if naive else math.nan,
    )
    if (actual.min(), actual.max()) != (0, 1) or np.any(actual % 1):
        return found
    return replace(
        found,
        auc=_area_under_curve(actual, predicted, weights),
        brier=float(squared),
        right=float(np.average(miss < 0.5, weights=weights)),
    )


def _area_under_curve(actual: np.ndarray, predicted: np.ndarray, weights: np.ndarray) -> float:
    """The chance that a yes is ranked above a no, with ties counting half."""
    ranks = np.unique(predicted, return_inverse=True)[1]
    yes, no = np.bincount(ranks, weights * actual), np.bincount(ranks, weights * (1 - actual))
    return float(yes @ (no.cumsum() - no / 2) / yes.sum() / no.sum())


@dataclass(frozen=True)
class HeldOut:
    tested: np.ndarray  # which of the fit's rows these are
    actual: np.ndarray  # this, `predicted` and `guess` are in the outcome's units
    predicted: np.ndarray
    guess: np.ndarray
    weights: np.ndarray
    linear: np.ndarray  # on the model's scale
    misses: np.ndarray  # on that scale, as for a row of average weight
    spread: np.ndarray  # of the training rows' own misses, widened for the error of the coefficients
    ranks: np.ndarray  # for a yes/no outcome, in the order of the predicted chance; else NaN

    @cached_property
    def accuracy(self) -> Accuracy:
        return accuracy(self.actual, self.predicted, self.weights, self.guess)


def hold_out(fitted: SampleFit, folds: Folds, local: LocalSpread | None) -> HeldOut | None:
    model = fitted.model
    folds = [(train, test) for train, test in folds if train.sum() > model.rank]
    if not folds:
        return None
    linear, predicted, guess, spread, ranks = np.full((5, len(fitted)), np.nan)
    yes_or_no = fitted.formula.has_trials or np.isin(fitted.actual, (0, 1)).all()
    precision = fitted.weights / fitted.weights.mean() if fitted.plan.weights.are_precisions else 1.0
    exposure = np.exp(offset_of(fitted.formula, fitted.rows)) if model.scale.name == "log link" else 1.0
    for train, test in folds:
        try:
            fold = fitted.fitted_from(train)
        except ReportgenError:
            return None
        residual, weights = (fitted.outcome - fold) * train, fitted.weights * train
        smearing = np.average(model.scale.smear(residual), weights=weights)
        smearings = (
            local.at(local.smearings, fitted.rows, fold)[test] if local and local.smearings else smearing
        )
        linear[test], predicted[test] = fold[test], model.scale.mean(fold[test], smearings)
        rate = weights @ fitted.actual / np.sum(weights * exposure)
        guess[test] = np.broadcast_to(rate * exposure, len(fitted))[test]
        df = max(model.df_residual - int((~train).sum()), 1)
        spread[test] = math.sqrt(np.sum(precision * residual**2) / df * train.sum() / df)
        if yes_or_no:
            ranks[test] = _ranks(fold, test)
    tested = ~np.isnan(linear)
    misses = (fitted.outcome - linear) * np.sqrt(precision)
    figures = (fitted.actual, predicted, guess, fitted.weights, linear, misses, spread, ranks)
    return HeldOut(tested, *(each[tested] for each in figures))


def _ranks(linear: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Where the test rows stand among all the rows, as one fold's model sees them.

    Like rows get a slightly different prediction in each fold, and a lower one where that fold holds more
    events. Ranked by those, ties would be sorted against their outcome. Their rank is alike in each fold.
    """
    linear = linear.round(8)  # rounding noise must not part a tie
    in_order = np.sort(linear)
    return (in_order.searchsorted(linear[test], "left") + in_order.searchsorted(linear[test], "right")) / 2
