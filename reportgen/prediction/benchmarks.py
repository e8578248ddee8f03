"""Ridge, lasso and nearest neighbours on the same folds: does a straight line leave accuracy unused?"""

from __future__ import annotations

import math
import warnings
from typing import Any

import numpy as np

from reportgen.analysis.study import Sample, Study
from reportgen.errors import ReportgenError, missing_extra
from reportgen.models.refit import SampleFit, refit
from reportgen.prediction.folds import accuracy, make_folds
from reportgen.results import Benchmark

try:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LassoCV, RidgeCV
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.preprocessing import StandardScaler
except ImportError:
    raise missing_extra("validation.benchmarks", "benchmarks") from None

MAX_ROWS = 5_000
PENALTIES = np.logspace(-3, 5, 17)
NEIGHBOURS = np.array([1, 3, 5, 10, 20, 40])


def run_benchmarks(study: Study) -> tuple[tuple[Benchmark, ...], int]:
    """The spec's model comes first, on the same rows."""
    if study.formula.absorbed or study.formula.offsets:
        raise ReportgenError(
            f"{study.plan.spec.origin.place('validation', 'benchmarks')}: ridge, "
            "lasso and neighbours take no "
            "absorbed effects, exposure or offset. Remove the key."
        )
    sample = Sample(study.fit.sample.take(slice(MAX_ROWS)), study.fit)
    whole, own = sample.refit(study.formula), study.held_out(study.formula, sample)
    if not whole or not own or whole.model.rank <= study.formula.has_intercept:
        return (), 0
    folds = [(train, test) for train, test in sample.folds if train.sum() > whole.model.rank]
    trained = [refit(study.formula, sample.rows.where(train), study.plan) for train, _ in folds]
    found = [Benchmark("linear", own.accuracy, math.nan, _named(study, whole, whole.model.coefficients))]
    for name in dict.fromkeys(study.plan.spec.validation.benchmarks):
        predicted = np.full(len(whole), np.nan)
        for fitted, (_, test) in zip(trained, folds, strict=True):
            predicted[test] = _Tuned(name, fitted).predict(
                fitted.model.gradient(sample.rows.where(test), False)
            )
        final = _Tuned(name, whole)
        held = accuracy(own.actual, predicted[~np.isnan(predicted)], own.weights, own.guess)
        found.append(Benchmark(name, held, final.setting, _named(study, whole, final.coefficients())))
    return tuple(found), len(whole)


def _named(study: Study, fitted: SampleFit, coefficients: np.ndarray) -> dict[str, float]:
    """Other methods fit a yes/no outcome or a count as it is, so their coefficients do not compare."""
    model = fitted.model
    return {
        study.variables.term_label(model.design, column): float(value)
        for column, value in zip(model.kept, coefficients, strict=False)
        if model.design.columns[column] and model.family.least_squares
    }


class _Tuned:
    """One method, standardised and tuned on a fit's rows alone."""

    def __init__(self, name: str, fitted: SampleFit) -> None:
        self.scale = fitted.formula.outcome_scale
        self.scaler = StandardScaler()
        x = self.scaler.fit_transform(fitted.gradient)
        self.centre, self.spread = fitted.outcome.mean(), fitted.outcome.std() or 1.0
        y = (fitted.outcome - self.centre) / self.spread
        inner = [(np.flatnonzero(a), np.flatnonzero(b)) for a, b in make_folds(fitted.rows, fitted.plan, 3)]
        if not inner:
            raise ReportgenError(
                "validation.benchmarks: there are too few rows or groups to tune on. Remove the key."
            )
        self.model: Any
        if name == "knn":
            self.model = KNeighborsRegressor(_best_neighbours(x, y, inner)).fit(x, y)
            self.setting = float(self.model.n_neighbors)
            own = y if self.scale.is_level else self.model.predict(None)  # each row from the others
        else:
            self.model = _penalised(name, fitted, inner)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                self.model.fit(x, y, sample_weight=fitted.weights)
            self.setting, own = float(self.model.alpha_), self.model.predict(x)
        self.smearing = float(self.scale.smear((y - own) * self.spread).mean())

    def predict(self, matrix: np.ndarray) -> np.ndarray:
        linear = self.centre + self.spread * self.model.predict(self.scaler.transform(np.nan_to_num(matrix)))
        return self.scale.mean(linear, self.smearing)

    def coefficients(self) -> np.ndarray:
        return (
            self.model.coef_ * self.spread / self.scaler.scale_
            if hasattr(self.model, "coef_")
            else np.empty(0)
        )


def _penalised(name: str, fitted: SampleFit, folds: list[tuple[np.ndarray, np.ndarray]]) -> Any:
    if name == "lasso":
        return LassoCV(cv=folds)
    if fitted.plan.roles.fold_group or fitted.plan.roles.fold_time:
        return RidgeCV(PENALTIES, cv=folds, scoring="neg_mean_squared_error")
    return RidgeCV(PENALTIES)  # leave-one-out has a closed form


def _best_neighbours(x: np.ndarray, y: np.ndarray, folds: list[tuple[np.ndarray, np.ndarray]]) -> int:
    """One search for the most neighbours scores every smaller number too."""
    options = NEIGHBOURS[min(len(train) for train, _ in folds) >= NEIGHBOURS]
    errors = np.zeros(len(options))
    for train, test in folds:
        near = (
            KNeighborsRegressor(int(options[-1]))
            .fit(x[train], y[train])
            .kneighbors(x[test], return_distance=False)
        )
        errors += ((y[train][near].cumsum(axis=1)[:, options - 1] / options - y[test, None]) ** 2).sum(axis=0)
    return int(options[errors.argmin()])
