"""The expected outcome for new cases, and the range for one of them."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reportgen.analysis.patterns.spread import spread_along, spread_by_group
from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError, suggestion
from reportgen.fitting.levels import BLANK
from reportgen.fitting.residuals import LEVERAGE_ONE
from reportgen.fitting.rows import Rows
from reportgen.fitting.selection import with_derived
from reportgen.formulas.evaluation import as_category, blank, find_level, is_category
from reportgen.results import Predictor
from reportgen.tables import Column


@dataclass(frozen=True)
class Predictions:
    rows: Rows  # the model's variables, with every gap filled
    expected: np.ndarray
    low: np.ndarray
    high: np.ndarray
    assumed: dict[str, np.ndarray]  # for each variable, the rows that took its typical value
    outside: dict[str, np.ndarray]


def make_predictor(study: Study) -> Predictor:
    """R's prediction interval, unless the size of the misses varies; then it follows their local spread."""
    model, view = study.model, study.view
    fan = study.findings(study.formula).spread
    places: tuple[float | str, ...] = (0.0,)
    spread, root = np.array([model.sigma]), model.sigma * np.eye(model.rank)
    chance = study.variables.outcome.kind == "share"
    if chance:  # one case is simply yes or no, so the range is that of the chance
        spread, fan = np.zeros(1), None
    if fan:
        values = view.fitted if fan.variable is None else view.rows[fan.variable]
        free = view.leverage < LEVERAGE_ONE
        measure = spread_by_group if fan.shape == "by group" else spread_along
        places, spread = measure(values[free], view.standardised[free], study.confidence)
        spread *= model.sigma
    if (fan or chance) and model.meat is not None:
        sizes, axes = np.linalg.eigh(model.meat)
        root = axes * np.sqrt(np.maximum(sizes, 0)) @ axes.T
    return Predictor(
        coefficients=tuple(model.solution.coefficients.tolist()),
        root_covariance=tuple(map(tuple, (model.solution.rotate(np.eye(model.rank)) @ root).tolist())),
        critical=model.critical(study.confidence, model.df_residual),
        smearing=model.smearing,
        spread_along=fan.variable if fan else None,
        spread_at=places,
        spread=tuple((spread / math.sqrt(model.mean_weight)).tolist()),
    )


def predict(study: Study, predictor: Predictor, given: Rows) -> Predictions:
    """`given` may hold any of the model's variables, and a precision weight."""
    plan, model = study.plan, study.model
    columns, assumed, outside = {}, {}, {}
    for column in study.formula.predictors:
        variable = study.variables[column]
        values = given.columns.get(column)
        gaps = np.ones(len(given), bool) if values is None else blank(values)
        # Under `missing: indicator` a blank is a value that the model knows.
        knows_blank = values is not None and (variable.blanks > 0 or BLANK in variable.levels)
        assumed[column] = gaps & (not knows_blank)
        if variable.kind == "category":
            columns[column] = _known_levels(study, column, values, assumed[column], given)
        else:
            columns[column] = np.where(
                assumed[column], variable.typical, math.nan if values is None else values
            )
            outside[column] = (columns[column] < variable.low) | (columns[column] > variable.high)
    rows = Rows(columns, given.numbers)
    matrix = model.design.matrix(rows)
    kept = matrix[:, model.solution.kept]
    for left_out, mix in model.solution.aliases.items():  # a combination that the data never shows
        unseen = np.abs(matrix[:, left_out] - kept @ mix) > 1e-6 * (
            np.abs(matrix[:, left_out]) + np.abs(kept) @ np.abs(mix)
        )
        for name in set(model.design.variables[left_out]) & set(model.predictors):
            outside[name] = outside.get(name, False) | unseen
    fitted = kept @ predictor.coefficients
    along = predictor.spread_along
    if along and is_category(rows[along]):
        lookup = dict(zip(predictor.spread_at, predictor.spread, strict=True))
        spread = np.array(
            [lookup.get(label, max(predictor.spread)) for label in (*rows[along].categories, BLANK)]
        )[rows[along].codes]
    else:
        at = np.where(np.isnan(rows[along]), study.variables[along].typical, rows[along]) if along else fitted
        spread = np.interp(at, np.array(predictor.spread_at), predictor.spread)
    if (weights := given.columns.get(plan.roles.get("weights", ""))) is not None:
        spread = spread * np.sqrt(model.mean_weight / np.where(weights > 0, weights, model.mean_weight))
    margin = predictor.critical * np.hypot(
        spread, np.linalg.norm(kept @ np.array(predictor.root_covariance), axis=1)
    )
    return Predictions(
        rows,
        model.expected(fitted),
        model.unlog(fitted - margin),
        model.unlog(fitted + margin),
        assumed,
        outside,
    )


def _known_levels(
    study: Study, column: str, values: Column | None, assumed: np.ndarray, given: Rows
) -> pd.Categorical:
    variable = study.variables[column]
    levels = list(variable.levels)
    codes = np.full(len(given), -1)
    if values is not None:
        values = as_category(values, column).remove_unused_categories()
        found = [find_level(label, levels) for label in values.categories]
        if None in found:
            label = values.categories[found.index(None)]
            where = f"row {given.numbers[np.asarray(values == label)][0]}: " if given.numbers.any() else ""
            raise ReportgenError(
                f"{where}the model has seen no '{label}' in '{column}'. {suggestion(label, levels)}"
            )
        codes = np.array([*(levels.index(str(level)) for level in found), -1])[values.codes]
    return pd.Categorical.from_codes(np.where(assumed, levels.index(str(variable.typical)), codes), levels)


def completed(study: Study, given: Rows, stated: Collection[str]) -> Rows:
    """With the derived columns worked out, other than those that are `stated` as they stand."""
    needed = study.plan.sources(study.formula.predictors)
    plan = replace(
        study.plan,
        derive={c: node for c, node in study.plan.derive.items() if c in needed and c not in stated},
    )
    rows = with_derived(given, plan, strict=needed)
    for column in study.formula.predictors:
        if column not in rows.columns and (
            partial := sorted(plan.sources((column,)) & set(given.columns) - set(study.formula.predictors))
        ):
            raise ReportgenError(
                f"'{partial[0]}' alone does not settle '{column}'. "
                f"Give '{column}', or all that it is made from."
            )
    return rows
