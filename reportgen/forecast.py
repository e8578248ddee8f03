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
from reportgen.analysis.prediction.cases import Cases, make_cases
from reportgen.analysis.prediction.predictor import Predictions, make_predictor, predict
from reportgen.analysis.study import Study
from reportgen.data.derivation import with_order
from reportgen.data.engines import open_source
from reportgen.data.engines.source import Source
from reportgen.data.plan import Plan
from reportgen.data.planning import make_plan
from reportgen.data.request import request_for
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, located, quoted
from reportgen.models.fit import fit_models
from reportgen.phrasing.numbers import level
from reportgen.progress import Progress, silent
from reportgen.runtime import one_blas_thread
from reportgen.spec import Spec
from reportgen.tables import Request, find_column, read_as_stored, read_table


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
        study, _ = allow_for_dependence(
            Study(fit), parts
        )  # or the ranges would be narrower than the report's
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
    return _with_predictions(shown, study, cases, made)


def _columns_given(plan: Plan, present: list[str], source: Source) -> dict[str, str]:
    """Each column that a prediction can use, as the new data spells it."""
    wanted = sorted(plan.sources(plan.formula.inputs))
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
    helpers = [plan.weights.column, *((plan.roles.time, plan.roles.subject) if plan.lags else ())]
    return found | {
        column: spelled for column in helpers if column and (spelled := find_column(column, present))
    }


def _slip_for(column: str, names: Collection[str]) -> str | None:
    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.casefold())

    by_letters = {letters(name): name for name in names}
    near = difflib.get_close_matches(letters(column), by_letters, 1, 0.75)
    return by_letters[near[0]] if near else None


def _with_predictions(shown: pd.DataFrame, study: Study, cases: Cases, made: Predictions) -> Forecast:
    failed = np.any([np.zeros(len(shown), bool), *(labels != "" for labels in cases.unseen.values())], axis=0)
    figures: list[Any] = [np.where(failed, np.nan, each) for each in (made.expected, made.low, made.high)]
    if study.variables.outcome.kind == "date":
        figures = [pd.to_datetime(np.rint(days), unit="D") for days in figures]
    names = []
    for name, values in zip(
        ("prediction", "low", "high", "note"), [*figures, _notes(study, cases, made, failed)], strict=True
    ):
        while name in shown.columns:  # never overwrite the user's own column
            name = f"reportgen_{name}"
        shown[name] = values
        names.append(name)
    return Forecast(shown, names[:3], int(failed.sum()))


def _notes(study: Study, cases: Cases, made: Predictions, failed: np.ndarray) -> list[str]:
    notes, weights = np.full(len(failed), "", object), study.plan.weights
    if weights.kind == "precision" and cases.weights is None:
        notes += f"{weights.column} taken as average; "
    for column, rows in cases.assumed.items():
        notes[rows] += (
            f"{column} taken as {level(study.variables[column].typical, study.variables[column])}; "
        )
    if absorbed := study.model.absorbed:
        for column, codes in zip(absorbed.levels.columns, absorbed.levels.codes(cases.rows).T, strict=True):
            notes[codes < 0] += f"{column} is new, and taken as average; "
    for column, rows in made.outside.items():
        notes[rows] += f"{column} is outside the data; "
    notes[made.unlikely] += "no row in the data is much like this; "
    notes[made.impossible] += "the model reaches impossible values here; "
    notes[failed] = ""
    for column, labels in cases.unseen.items():
        rows = np.flatnonzero(labels != "")
        notes[rows] += [
            f"no prediction: the model has seen no '{label}' in {column}; " for label in labels[rows]
        ]
    return [note.removesuffix("; ") for note in notes]
