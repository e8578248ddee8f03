"""How well the model predicts rows that it has not seen."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from reportgen.analysis.study import Study
from reportgen.diagnosis.scatters import binned_means, points_and_means
from reportgen.errors import ReportgenError
from reportgen.models.refit import SampleFit
from reportgen.prediction.folds import HeldOut, accuracy
from reportgen.prediction.predictor import bounds, range_of
from reportgen.prediction.spread import LocalSpread
from reportgen.prediction.tenths import tenths
from reportgen.results import Benchmark, Predictor, Series, Validation


def validate(study: Study, predictor: Predictor) -> Validation | None:
    roles, asked = study.plan.roles, study.plan.spec.validation
    held, fitted = study.held_out(study.formula, study.sample), study.sample.refit(study.formula)
    column = roles.fold_group or roles.fold_time
    if column and len(np.unique(np.asarray(study.fit.sample[column]))) < 2:
        raise ReportgenError(
            f"{study.plan.spec.origin.place('validation')}: '{column}' has one value in the rows used, "
            "so nothing can be held out by it. Name another column."
        )
    if not held or not fitted:
        return None
    benchmarks: tuple[Benchmark, ...] = ()
    rows = 0
    if asked.benchmarks:
        from reportgen.prediction.benchmarks import run_benchmarks

        benchmarks, rows = run_benchmarks(study)
    mean = np.full(len(fitted), np.average(fitted.actual, weights=fitted.weights))
    yes_or_no = study.variables.outcome.kind == "share"
    tested = (
        round(held.weights.sum()) if study.plan.weights.kind in ("counts", "trials") else len(held.actual)
    )
    by_tenth = tenths(held, tested) if yes_or_no else ()
    if by_tenth:
        predicted, actual = zip(*((tenth.predicted, tenth.actual) for tenth in by_tenth), strict=True)
        chart = Series("averages", predicted, actual)
    elif yes_or_no:
        chart = binned_means(held.predicted, held.actual, 10, held.weights)
    else:
        chart = points_and_means("held out", held.predicted, held.actual, 10)
    guessing = accuracy(held.actual, held.guess, held.weights, held.guess)
    return Validation(
        folds=len(study.sample.folds),
        split="group" if asked.group else "time" if asked.time else "random",
        column=column,
        held_out=held.accuracy,
        fitted=accuracy(fitted.actual, fitted.expected, fitted.weights, mean),
        guessing=replace(guessing, auc=0.5) if held.accuracy.auc >= 0 else guessing,
        chart=chart,
        benchmarks=benchmarks,
        benchmark_rows=rows,
        mean=float(np.average(held.actual, weights=held.weights)),
        tenths=by_tenth,
        asked="validation" in study.plan.spec.model_fields_set,
        coverage=math.nan if yes_or_no or study.model.exact else _coverage(study, predictor, fitted, held),
    )


def _coverage(study: Study, predictor: Predictor, fitted: SampleFit, held: HeldOut) -> float:
    """The share of unseen rows inside the range as it is printed, at the width that their fold
    would give it.
    """
    local = LocalSpread(predictor.spread_along, predictor.spread_at, predictor.spread, ())
    sigma = math.sqrt(study.model.mean_square / study.model.mean_weight)
    spread = local.at(local.ratios, fitted.rows.where(held.tested), held.linear) * held.spread / sigma
    if study.plan.weights.kind == "precision":
        spread *= np.sqrt(fitted.weights.mean() / held.weights)
    low, high = range_of(
        study.model.scale, bounds(study)[0], predictor, held.linear, spread, np.zeros(len(spread))
    )
    inside = (low <= held.actual) & (held.actual <= high)
    return float(np.average(inside, weights=held.weights if study.plan.weights.kind == "survey" else None))
