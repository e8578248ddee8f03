"""The spec's scenarios: a prediction for each, with the terms that lead to it from the average case."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from reportgen.analysis.effects.coefficients import shown_columns
from reportgen.analysis.study import Study
from reportgen.data.exposure import exposure_of
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, located, quoted, suggestion
from reportgen.formulas.evaluation import days_of, is_category
from reportgen.prediction.cases import Cases, make_cases
from reportgen.prediction.history import series_columns
from reportgen.prediction.predictor import predict
from reportgen.results import Predictor, Range, Scenario, WorkedTerm
from reportgen.tables import find_column


def scenarios(study: Study, predictor: Predictor) -> tuple[Scenario, ...]:
    found = []
    for i, asked in enumerate(study.plan.spec.scenarios):
        try:
            with located(study.plan.spec.origin.place("scenarios", i, "values")):
                found.append(_scenario(study, predictor, asked.name, _stated(study, asked.values)))
        except ReportgenError:
            if study.plan.group is None:  # else it was valid for the whole, and names what this group lacks
                raise
    return tuple(found)


def _scenario(study: Study, predictor: Predictor, name: str, stated: Mapping[str, float | str]) -> Scenario:
    case = _case(study, stated)
    made, model, fitted = predict(study, predictor, case), study.model, study.reported
    row, average = model.gradient(case.rows)[0], fitted.average(fitted.gradient)
    shown = shown_columns(model) & ~np.isclose(row, average, rtol=1e-12, atol=0)
    terms = [
        WorkedTerm(
            label=study.variables.term_label(model.design, model.kept[i]),
            value=float(row[i]),
            coefficient=float(model.coefficients[i]),
            average=float(average[i]),
        )
        for i in np.flatnonzero(shown)
    ]
    # Offsets and absorbed effects have no coefficient of their own, and so are part of the start.
    start = float(made.linear[0]) - sum(term.adds for term in terms)
    assumed = tuple(column for column, rows in case.assumed.items() if rows[0])
    rates = np.array([made.expected, made.low, made.high]) / exposure_of(study.formula, case.rows)
    return Scenario(
        name=name,
        prediction=float(made.expected[0]),
        low=float(made.low[0]),
        high=float(made.high[0]),
        values={c: v[0] if is_category(v) else float(v[0]) for c, v in case.rows.columns.items()},
        assumed=assumed,
        looked_up=tuple(column for column in _from_earlier_rows(study, stated) if column not in assumed),
        outside=tuple(column for column, rows in made.outside.items() if rows[0]),
        terms=tuple(terms),
        start=start,
        unlikely=bool(made.unlikely[0]),
        impossible=bool(made.impossible[0]),
        unprecedented=_is_unprecedented(study, float(made.expected[0])),
        rate=Range(*(study.plan.rate_per * rates[:, 0]).tolist()) if study.formula.is_rate else None,
    )


def _is_unprecedented(study: Study, prediction: float) -> bool:
    """A count grows with its exposure, and a chance is no row's own outcome."""
    outcome = study.variables.outcome
    if outcome.kind == "share" or study.formula.is_rate:
        return False
    return not outcome.low <= prediction <= outcome.high


def _from_earlier_rows(study: Study, stated: Mapping[str, float | str]) -> list[str]:
    plan = study.plan
    if plan.roles.time not in stated:  # the case is then taken to have held steady
        return []
    lags = set(plan.lags) - stated.keys()
    return [
        column for column in study.formula.inputs if column not in stated and plan.sources([column]) & lags
    ]


def _stated(study: Study, values: Mapping[str, str]) -> dict[str, float | str]:
    plan, stated = study.plan, {}
    helpers = filter(None, [plan.weights.column, *series_columns(plan)])
    allowed = sorted({*plan.sources(study.formula.inputs), *helpers})
    for spelled, text in values.items():
        if (column := find_column(spelled, allowed)) is None:
            raise ReportgenError(
                f"'{spelled}' is not a predictor of the model. {suggestion(spelled, allowed)}"
            )
        codes = {label: code for code, label in study.variables[column].labels.items()}
        stated[column] = _value(codes.get(text, text), column, plan.headers[column].kind)
    return stated


def _case(study: Study, stated: Mapping[str, float | str]) -> Cases:
    case = make_cases(study, Rows({}, np.zeros(1, int)).setting(dict(stated)), stated)
    for node in case.undefined:
        raise ReportgenError(f"{node} has no value here. Change {quoted(node.names())}, or leave it out.")
    for column, [constant] in case.constant.items():
        if constant:
            raise ReportgenError(
                f"the outcome never varies at this level of '{column}', so its rows were left out, and "
                "the model has no figure for it. Name another level."
            )
    for column, [label] in case.unseen.items():
        if label:
            hint = suggestion(label, study.variables[column].levels)
            raise ReportgenError(f"the model has seen no '{label}' in '{column}'. {hint}")
    absorbed = study.model.absorbed
    for i, column in enumerate(study.formula.absorbed):
        if absorbed and column in stated and absorbed.levels.codes(case.rows)[0, i] < 0:
            raise ReportgenError(
                f"the model has seen no '{stated[column]}' in '{column}'. Leave it out for a new one."
            )
    return case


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
