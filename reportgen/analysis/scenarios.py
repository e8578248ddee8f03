"""The spec's scenarios: a prediction for each, with the terms that add up to it."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from reportgen.analysis.prediction import completed, predict
from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError, located, suggestion
from reportgen.fitting.rows import Rows
from reportgen.formulas.evaluation import days_of, is_category
from reportgen.results import Predictor, Scenario, WorkedTerm
from reportgen.tables import find_column


def scenarios(study: Study, predictor: Predictor) -> tuple[Scenario, ...]:
    found = []
    for i, asked in enumerate(study.plan.spec.scenarios):
        try:
            with located(study.plan.spec.origin.place("scenarios", i, "values")):
                made = predict(study, predictor, _stated(study, asked.values))
        except ReportgenError:
            if study.plan.group is None:
                raise
            continue  # it was valid for the whole, and names something that this group lacks
        row = study.model.matrix(made.rows)[0].tolist()
        labels = (study.variables.term_label(study.model.design, j) for j in study.model.solution.kept)
        terms = (
            WorkedTerm(*each) for each in zip(labels, row, predictor.coefficients, strict=True) if each[1]
        )
        found.append(
            Scenario(
                asked.name,
                float(made.expected[0]),
                float(made.low[0]),
                float(made.high[0]),
                {c: v[0] if is_category(v) else float(v[0]) for c, v in made.rows.columns.items()},
                tuple(column for column, rows in made.assumed.items() if rows[0]),
                tuple(column for column, rows in made.outside.items() if rows[0]),
                tuple(terms),
            )
        )
    return tuple(found)


def _stated(study: Study, values: Mapping[str, str]) -> Rows:
    plan, stated = study.plan, {}
    allowed = sorted(plan.sources(study.formula.predictors) | {plan.roles.get("weights", "")} - {""})
    for spelled, text in values.items():
        if (column := find_column(spelled, allowed)) is None:
            raise ReportgenError(
                f"'{spelled}' is not a predictor of the model. {suggestion(spelled, allowed)}"
            )
        stated[column] = _value(text, column, plan.headers[column].kind)
    return completed(study, Rows({}, np.zeros(1, int)).setting(stated), stated)


def _value(text: str, column: str, kind: str) -> float | str:
    if kind == "category":
        return text.strip()
    try:
        value = days_of(text) if kind == "date" else float(text)
    except ValueError:
        value = None
    if value is None or not abs(value) < 1e120:
        wanted = "a date such as 2024-01-31" if kind == "date" else "a plain number such as 1200.5"
        raise ReportgenError(f"'{column}' must be {wanted}, not '{text[:80]}'.")
    return value
