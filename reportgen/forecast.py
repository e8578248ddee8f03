"""New rows -> the same rows with a prediction and its range."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reportgen.analysis.prediction import completed, make_predictor, predict
from reportgen.analysis.study import Study
from reportgen.engines import open_source
from reportgen.errors import ReportgenError, located, quoted
from reportgen.fitting.fit import fit_models
from reportgen.fitting.plan import make_plan, request_for
from reportgen.fitting.rows import Rows
from reportgen.formatting import level
from reportgen.progress import Progress, silent
from reportgen.runtime import one_blas_thread
from reportgen.spec import Spec
from reportgen.tables import Request, find_column, read_as_stored, read_table


@one_blas_thread()
def forecast(spec: Spec, new: Any, frame: Any = None, progress: Progress = silent) -> pd.DataFrame:
    """`new` is a path or a DataFrame."""
    with open_source(spec, frame, progress) as source:
        plan = make_plan(spec, source.headers)
        study = Study(fit_models(plan, source.parts(plan)))
    wanted, weights = sorted(plan.sources(study.formula.predictors)), plan.roles.get("weights")
    path = new if isinstance(new, Path) else None
    like = request_for(spec)
    request = Request(path, decimal=like.decimal, dates=like.dates, missing=like.missing, every_row=True)
    shown = read_as_stored(request, None if path else new)
    present = list(shown.columns)
    found = {column: spelled for column in wanted if (spelled := find_column(column, present))}
    if not found:
        raise ReportgenError(f"The new data has none of the model's columns. Give some of {quoted(wanted)}.")
    if weights and (spelled := find_column(weights, present)):
        found[weights] = spelled
    # With the model's types, so that a stray word is named and not guessed at.
    types = {spelled: plan.headers[column].kind for column, spelled in found.items()}
    table = read_table(replace(request, used=tuple(types), types=types), None if path else new)
    given = {column: table.columns[spelled] for column, spelled in found.items()}
    for column in set(given) & set(study.formula.predictors):
        if (
            "NA" in study.variables[column].levels
        ):  # a few new rows cannot show that it is a label, and not a gap
            labels = pd.Series(given[column], dtype=object).mask(
                (shown[found[column]] == "NA").to_numpy(), "NA"
            )
            given[column] = pd.Categorical(labels)
    # A column that `derive` overwrites comes as it is in the data; any other derived one is taken as given.
    stated = [
        column for column in given if column in plan.derive and column not in plan.derive[column].names()
    ]
    with located(path.name if path else "the new data"):
        made = predict(study, make_predictor(study), completed(study, Rows(given, table.rows), stated))
    notes = np.full(
        len(table.rows), f"{weights} taken as average; " * bool(weights and weights not in given), object
    )
    for column, rows in made.assumed.items():
        variable = study.variables[column]
        notes[rows] += f"{column} taken as {level(variable.typical, variable)}; "
    for column, rows in made.outside.items():
        notes[rows] += f"{column} is outside the data; "
    if isinstance(new, pd.DataFrame) and len(new) == len(shown):
        shown = new.copy()
    added = {"prediction": made.expected, "low": made.low, "high": made.high, "note": [n[:-2] for n in notes]}
    for name, values in added.items():
        while name in shown.columns:  # never overwrite the user's own column
            name = f"reportgen_{name}"
        shown[name] = values
    return shown
