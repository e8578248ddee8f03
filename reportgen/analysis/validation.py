"""How well the model predicts rows that it has not seen."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.folds import accuracy
from reportgen.analysis.scatters import POINTS, rounded
from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError
from reportgen.results import Benchmark, Series, Validation


def validate(study: Study) -> Validation | None:
    roles, asked = study.plan.roles, study.plan.spec.validation
    held, trial = study.sample.held_out(study.formula), study.sample.trial(study.formula)
    column = roles.get("fold_group") or roles.get("fold_time")
    if column and len(np.unique(np.asarray(study.fit.sample[column]))) < 2:
        raise ReportgenError(
            f"{study.plan.spec.origin.place('validation')}: '{column}' has one value in the rows used, "
            "so nothing can be held out by it. Name another column."
        )
    if not held or not trial:
        return None
    benchmarks: tuple[Benchmark, ...] = ()
    rows = 0
    if asked.benchmarks:
        from reportgen.analysis.benchmarks import run_benchmarks

        benchmarks, rows = run_benchmarks(study)
    mean = np.full(len(trial), np.average(trial.actual, weights=trial.weights))
    return Validation(
        folds=len(study.sample.folds),
        split="group" if asked.group else "time" if asked.time else "random",
        column=column,
        held_out=held.accuracy,
        fitted=accuracy(trial.actual, trial.expected, trial.weights, mean),
        guessing=accuracy(held.actual, held.guess, held.weights, held.guess),
        chart=Series("held out", rounded(held.predicted[:POINTS]), rounded(held.actual[:POINTS])),
        benchmarks=benchmarks,
        benchmark_rows=rows,
    )
