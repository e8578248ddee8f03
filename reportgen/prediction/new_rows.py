"""A file or DataFrame of new rows, read by the fitted file's conventions, and the figures for them."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from reportgen.analysis.study import Study
from reportgen.data.derivation import with_order
from reportgen.data.engines.source import Source
from reportgen.data.plan import Plan
from reportgen.data.request import request_for
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, located, quoted
from reportgen.formulas.nodes import call, name
from reportgen.prediction.cases import Cases, make_cases
from reportgen.prediction.history import series_columns
from reportgen.prediction.predictor import Predictions
from reportgen.tables import Request, find_column, read_as_stored, read_table


@dataclass(frozen=True)
class NewRows:
    request: Request  # by which to read more of its columns
    stored: pd.DataFrame  # every column, as the file has it
    given: Rows  # those that the model reads
    cases: Cases


def read_new_rows(study: Study, source: Source, new: Any) -> NewRows:
    """`new` is a path or a DataFrame."""
    plan = study.plan
    path, frame = (new, None) if isinstance(new, Path) else (None, new)
    place = path.name if path else "the new data"
    request = Request(path, missing=request_for(plan.spec).missing, every_row=True, like=source.conventions)
    stored = read_as_stored(replace(request, used=tuple(plan.sources(plan.formula.inputs))), frame)
    with located(place):
        found = _columns_given(plan, list(stored.columns), source)
    # With the model's types, so that a stray word is named and not guessed at.
    types = {
        spelled: (source.headers.get(column) or plan.headers[column]).kind
        for column, spelled in found.items()
    }
    table = read_table(replace(request, used=tuple(types), types=types), frame)
    with located(place):
        columns = {column: table.columns[spelled] for column, spelled in found.items()}
        given = with_order(Rows(columns, table.rows), plan)
        cases = make_cases(study, given, stated_columns(plan, found))
    return NewRows(request, stored, given, cases)


def stated_columns(plan: Plan, given: Collection[str]) -> list[str]:
    """A column that `derive` overwrites comes as it is in the data. Any other derived one stands as given."""
    return [column for column in given if column in plan.derive and column not in plan.derive[column].names()]


def figures_of(study: Study, new: NewRows, made: Predictions) -> np.ndarray:
    """The prediction, its low and its high, as three rows. They are NaN for a case that has none."""
    cases = new.cases
    figures = np.array([made.expected, made.low, made.high])
    unseen = [labels != "" for labels in cases.unseen.values()]
    for faulty in (*cases.constant.values(), *unseen, *cases.undefined.values()):
        figures[:, faulty] = np.nan
    for column in exposures(study, new.given):
        figures[:, new.given[column] == 0] = 0.0
    return figures


def exposures(study: Study, given: Rows) -> list[str]:
    """The given columns to which a count is proportional."""
    offsets = study.formula.offsets if study.model.scale.name == "log link" else ()
    return [column for column in given.columns if call("log", name(column)) in offsets]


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
