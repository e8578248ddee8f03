"""New rows -> the same rows with a prediction and its range."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reportgen.analysis.dependence.search import allow_for_dependence
from reportgen.analysis.study import Study
from reportgen.data.derivation import with_order
from reportgen.data.engines import open_source
from reportgen.data.engines.source import Source
from reportgen.data.plan import Plan
from reportgen.data.planning import make_plan
from reportgen.data.request import request_for
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, located, quoted
from reportgen.formulas.evaluation import blank
from reportgen.formulas.nodes import call, name
from reportgen.models.fit import fit_models
from reportgen.prediction.cases import Cases, make_cases
from reportgen.prediction.history import series_columns
from reportgen.prediction.predictor import Predictions, make_predictor, predict
from reportgen.progress import Progress, silent
from reportgen.questions import question_of
from reportgen.runtime import one_blas_thread
from reportgen.spec import Spec
from reportgen.tables import Request, find_column, read_as_stored, read_table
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
    spec = spec.model_copy(
        update={"report": spec.report.model_copy(update={"private": False})}
    )  # no report is made
    with open_source(spec, frame, progress) as source:
        fit, parts = fit_models(make_plan(spec, source.headers), source.parts)
        # Or the ranges would be narrower than the report's.
        study = Study(fit, parts)
        study, _ = allow_for_dependence(study, question_of(fit.plan).effects(study))
    plan, path = study.plan, new if isinstance(new, Path) else None
    request = Request(path, missing=request_for(spec).missing, every_row=True, like=source.conventions)
    shown = read_as_stored(
        replace(request, used=tuple(plan.sources(plan.formula.inputs))), None if path else new
    )
    with located(path.name if path else "the new data"):
        found = _columns_given(plan, list(shown.columns), source)
    # With the model's types, so that a stray word is named and not guessed at.
    types = {
        spelled: (source.headers.get(column) or plan.headers[column]).kind
        for column, spelled in found.items()
    }
    table = read_table(replace(request, used=tuple(types), types=types), None if path else new)
    # A column that `derive` overwrites comes as it is in the data; any other derived one is taken as given.
    stated = [
        column for column in found if column in plan.derive and column not in plan.derive[column].names()
    ]
    with located(path.name if path else "the new data"):
        given = with_order(
            Rows({c: table.columns[spelled] for c, spelled in found.items()}, table.rows), plan
        )
        cases = make_cases(study, given, stated)
        made = predict(study, make_predictor(study), cases)
    shown = new.copy() if isinstance(new, pd.DataFrame) and len(new) == len(shown) else shown
    return _with_predictions(shown, study, given, cases, made)


def _columns_given(plan: Plan, present: list[str], source: Source) -> dict[str, str]:
    """Each column that a prediction can use, as the new data spells it."""
    wanted = sorted(plan.sources([*plan.formula.inputs, *series_columns(plan)]))
    found = {column: spelled for column in wanted if (spelled := find_column(column, present))}
    strangers = [spelled for spelled in present if not find_column(spelled, [*source.headers, *wanted])]
    for column in wanted:
        if column not in found and (slip := _slip_for(column, strangers)):
            raise ReportgenError(
                f"there is no column '{column}', but there is '{slip}'. Rename it; or, if it is another "
                f"thing, add an empty '{column}' to take a typical value."
            )
    if not found:
        raise ReportgenError(f"it has none of the model's columns. Give some of {quoted(wanted)}.")
    if plan.weights.column and (spelled := find_column(plan.weights.column, present)):
        found[plan.weights.column] = spelled
    return found


def _slip_for(column: str, names: Collection[str]) -> str | None:
    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.casefold())

    by_letters = {letters(name): name for name in names}
    near = difflib.get_close_matches(letters(column), by_letters, 1, 0.75)
    return by_letters[near[0]] if near else None


def _with_predictions(
    shown: pd.DataFrame, study: Study, given: Rows, cases: Cases, made: Predictions
) -> Forecast:
    notes, faults = _notes(study, cases, made), _faults(cases)
    failed = faults != ""
    notes[failed] = faults[failed]
    figures: list[Any] = [np.where(failed, np.nan, each) for each in (made.expected, made.low, made.high)]
    for column in _exposures(study, given):
        none = given[column] == 0
        figures = [np.where(none, 0.0, each) for each in figures]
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


def _exposures(study: Study, given: Rows) -> list[str]:
    """The given columns to which a count is proportional."""
    offsets = study.formula.offsets if study.model.scale.name == "log link" else ()
    return [column for column in given.columns if call("log", name(column)) in offsets]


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
