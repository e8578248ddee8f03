"""New rows -> the same rows with a prediction and its range."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reportgen.analysis.dependence.search import allow_for_dependence
from reportgen.analysis.study import Study
from reportgen.data.engines import open_source
from reportgen.data.planning import make_plan
from reportgen.errors import located
from reportgen.formulas.evaluation import blank
from reportgen.models.fit import fit_models
from reportgen.prediction.cases import Cases
from reportgen.prediction.new_rows import NewRows, exposures, figures_of, read_new_rows
from reportgen.prediction.predictor import Predictions, make_predictor, predict
from reportgen.progress import Progress, silent
from reportgen.questions import question_of
from reportgen.runtime import one_blas_thread
from reportgen.spec import Spec
from reportgen.wording.numbers import level
from reportgen.wording.sentences import say

BETWEEN = "; "  # two notes on one row


class Forecast(NamedTuple):
    frame: pd.DataFrame
    added: list[str]  # the names given to the prediction, its low and its high
    failed: int  # rows with no prediction


@one_blas_thread()
def forecast(spec: Spec, new: Any, frame: Any = None, progress: Progress = silent) -> Forecast:
    """`new` is a path or a DataFrame."""
    spec.check_can_predict()
    spec = spec.model_copy(
        update={"report": spec.report.model_copy(update={"private": False})}
    )  # no report is made
    with open_source(spec, frame, progress) as source:
        fit, parts = fit_models(make_plan(spec, source.headers), source.parts)
        # Or the ranges would be narrower than the report's.
        study = Study(fit, parts)
        study, _ = allow_for_dependence(study, question_of(fit.plan).effects(study))
    rows = read_new_rows(study, source, new)
    with located(new.name if isinstance(new, Path) else "the new data"):
        made = predict(study, make_predictor(study), rows.cases)
    shown = new.copy() if isinstance(new, pd.DataFrame) and len(new) == len(rows.stored) else rows.stored
    return _with_predictions(shown, study, rows, made)


def _with_predictions(shown: pd.DataFrame, study: Study, new: NewRows, made: Predictions) -> Forecast:
    notes, faults = _notes(study, new.cases, made), _faults(new.cases)
    failed = faults != ""
    notes[failed] = faults[failed]
    figures: list[Any] = list(figures_of(study, new, made))
    for column in exposures(study, new.given):
        none = new.given[column] == 0
        notes[none] = say("notes.predict.no_exposure", column=column)
        failed &= ~none
    if study.variables.outcome.kind == "date":
        figures = [pd.to_datetime(np.rint(days), unit="D") for days in figures]
    headers = []
    columns = [*figures, [note.removesuffix(BETWEEN) for note in notes]]
    for header, values in zip(("prediction", "low", "high", "note"), columns, strict=True):
        while header in shown.columns:  # never overwrite the user's own column
            header = f"reportgen_{header}"
        shown[header] = values
        headers.append(header)
    return Forecast(shown, headers[:3], int(failed.sum()))


def _notes(study: Study, cases: Cases, made: Predictions) -> np.ndarray:
    notes, weights = np.full(len(cases.rows), "", object), study.plan.weights
    if weights.kind == "precision" and cases.weights is None:
        notes += say("notes.predict.average", column=weights.column) + BETWEEN
    for column, rows in cases.assumed.items():
        variable = study.variables[column]
        typical = level(variable.typical, variable)
        notes[rows] += say("notes.predict.typical", column=column, value=typical) + BETWEEN
    if absorbed := study.model.absorbed:
        for column, codes in zip(absorbed.levels.columns, absorbed.levels.codes(cases.rows).T, strict=True):
            absent = blank(cases.rows[column]) if column in cases.rows.columns else codes < 0
            notes[absent] += say("notes.predict.average", column=column) + BETWEEN
            notes[(codes < 0) & ~absent] += say("notes.predict.new_level", column=column) + BETWEEN
    for column, rows in made.outside.items():
        notes[rows] += say("notes.predict.outside", column=column) + BETWEEN
    notes[made.unlikely] += say("notes.predict.unlikely") + BETWEEN
    notes[made.impossible] += say("notes.predict.impossible") + BETWEEN
    return notes


def _faults(cases: Cases) -> np.ndarray:
    """Why each row has no prediction, if it has none."""
    faults = np.full(len(cases.rows), "", object)
    for column, rows in cases.constant.items():
        faults[rows] += say("notes.predict.constant", column=column) + BETWEEN
    for column, labels in cases.unseen.items():
        rows = np.flatnonzero((labels != "") & ~cases.constant.get(column, np.False_))
        faults[rows] += [
            say("notes.predict.unseen", label=label, column=column) + BETWEEN for label in labels[rows]
        ]
    for node, rows in cases.undefined.items():
        faults[rows] += say("notes.predict.undefined", term=node) + BETWEEN
    return faults
