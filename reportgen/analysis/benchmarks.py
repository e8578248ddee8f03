"""Ridge, lasso and nearest neighbours on the same folds: does a straight line leave accuracy unused?"""

from __future__ import annotations

import math
import warnings
from typing import Any

import numpy as np

from reportgen.analysis.folds import accuracy, make_folds
from reportgen.analysis.study import Bench, Study
from reportgen.errors import ReportgenError, missing_extra
from reportgen.fitting.trial import Trial, refit
from reportgen.results import Benchmark

try:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LassoCV, RidgeCV
    from sklearn.neighbors import KNeighborsRegressor
    from sklearn.preprocessing import StandardScaler
except ImportError:
    raise missing_extra("validation.benchmarks", "benchmarks") from None

MAX_ROWS = 5_000
NEIGHBOURS = np.array([1, 3, 5, 10, 20, 40])


def run_benchmarks(study: Study) -> tuple[tuple[Benchmark, ...], int]:
    """The spec's model comes first, on the same rows."""
    bench = Bench(study.fit.sample.take(slice(MAX_ROWS)), study.fit)
    whole, linear = bench.trial(study.formula), bench.held_out(study.formula)
    if not whole or not linear or whole.model.rank <= study.formula.has_intercept:
        return (), 0
    folds = [(train, test) for train, test in bench.folds if train.sum() > whole.model.rank]
    trained = [refit(study.formula, bench.rows.take(np.flatnonzero(train)), study.plan) for train, _ in folds]
    labels = [study.variables.term_label(whole.model.design, i) for i in whole.model.solution.kept]
    found = [
        Benchmark("linear", linear.accuracy, math.nan, _named(labels, whole.model.solution.coefficients))
    ]
    for name in dict.fromkeys(study.plan.spec.validation.benchmarks):
        predicted = np.full(len(whole), np.nan)
        for trial, (_, test) in zip(trained, folds, strict=True):
            predicted[test] = _Tuned(name, trial).predict(
                trial.model.matrix(bench.rows.take(np.flatnonzero(test)), False)
            )
        final = _Tuned(name, whole)
        held = accuracy(linear.actual, predicted[~np.isnan(predicted)], linear.weights, linear.guess)
        found.append(Benchmark(name, held, final.setting, _named(labels, final.coefficients())))
    return tuple(found), len(whole)


def _named(labels: list[str], coefficients: np.ndarray) -> dict[str, float]:
    return {
        label: float(value)
        for label, value in zip(labels, coefficients, strict=False)
        if label != "Intercept"
    }


class _Tuned:
    """One method, standardised and tuned on a trial's rows alone."""

    def __init__(self, name: str, trial: Trial) -> None:
        self.trial, self.scaler = trial, StandardScaler()
        x = self.scaler.fit_transform(trial.model.matrix(trial.rows))
        self.centre, self.spread = trial.outcome.mean(), trial.outcome.std() or 1.0
        y = (trial.outcome - self.centre) / self.spread
        inner = [(np.flatnonzero(a), np.flatnonzero(b)) for a, b in make_folds(trial.rows, trial.plan, 3)]
        if not inner:
            raise ReportgenError(
                "validation.benchmarks: there are too few rows or groups to tune on. Remove the key."
            )
        self.model: Any
        if name == "knn":
            self.model = KNeighborsRegressor(_best_neighbours(x, y, inner)).fit(x, y)
            self.setting = float(self.model.n_neighbors)
            fitted = self.model.predict(None) if trial.formula.log_base else y  # each row from the others
        else:
            grouped = trial.plan.roles.keys() & {"fold_group", "fold_time"}
            ridge = RidgeCV(
                np.logspace(-3, 5, 17),
                cv=inner if grouped else None,
                scoring="neg_mean_squared_error" if grouped else None,
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                self.model = (ridge if name == "ridge" else LassoCV(cv=inner)).fit(
                    x, y, sample_weight=trial.weights
                )
            self.setting, fitted = float(self.model.alpha_), self.model.predict(x)
        self.smearing = (
            trial.model.unlog((y - fitted) * self.spread).mean() if trial.formula.log_base else 1.0
        )

    def predict(self, matrix: np.ndarray) -> np.ndarray:
        fitted = self.centre + self.spread * self.model.predict(self.scaler.transform(np.nan_to_num(matrix)))
        return self.smearing * self.trial.model.unlog(fitted)

    def coefficients(self) -> np.ndarray:
        return (
            self.model.coef_ * self.spread / self.scaler.scale_
            if hasattr(self.model, "coef_")
            else np.empty(0)
        )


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
