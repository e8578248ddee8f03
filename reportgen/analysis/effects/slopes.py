"""How an effect varies: along its own curve, or with a variable that it interacts with."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reportgen.analysis.columns.variables import quotable
from reportgen.analysis.effects.changes import changes_for
from reportgen.analysis.effects.contrasts import Contrast, contrast_of, effects_of
from reportgen.analysis.effects.levels import level_factor, value_for
from reportgen.analysis.study import Study
from reportgen.data.exposure import exposure_of
from reportgen.data.rows import Rows
from reportgen.diagnosis.scatters import binned_means, points_and_means
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import name
from reportgen.formulas.terms import variables_of
from reportgen.results import Change, Series, Slopes

MAX_PARTNERS = 3
MAX_GROUPS = 30
MAX_LINES = 6
BINS = 20


class Place(NamedTuple):
    shown: float | str
    value: float | str


def slopes_of(study: Study, change: Change) -> Iterator[Slopes]:
    column = change.variable
    partners = [other for other in study.model.design.partners(column) if other in study.model.predictors]
    alone = [factor for factor in study.formula.factors_of(column) if len(factor.names()) == 1]
    itself = [column] if change.kind != "level" and any(factor != name(column) for factor in alone) else []
    return filter(None, (_slopes(study, change, by) for by in itself + partners[:MAX_PARTNERS]))


def places_of(study: Study, by: str, change: Change) -> list[Place]:
    """The largest groups, or a low, a middle and a high value."""
    fitted, changes = study.reported, changes_for(study, by)
    if not changes or changes[0].kind != "level":
        values = fitted.rows[by]
        if by == change.variable and change.kind == "step":  # so that each step ends within the data
            inside = values + change.size <= np.nanmax(values)
            values = values[inside] if inside.any() else values
        quantiles = np.nanquantile(values, [0.1, 0.5, 0.9], method="lower")
        places = {quotable(value, fitted.rows[by], study.variables[by].sd) for value in quantiles}
        return [Place(value, value) for value in sorted(places)]
    levels = [str(changes[0].reference), *(str(each.level) for each in changes)]
    largest = sorted(levels, key=lambda level: -study.variables[by].levels.get(level, 0))[:MAX_GROUPS]
    levels = [level for level in levels if level in largest]
    factor = level_factor(fitted, by)
    if factor and changes[0].subject:
        shown = {level: study.variables.level_label(factor, level) for level in levels}
    else:
        shown = {level: level for level in study.variables[by].levels or levels if level in levels}
    return [Place(label, value_for(level, fitted, by)) for level, label in shown.items()]


def rows_at(everyone: Rows, by: str, place: Place) -> Rows:
    """A group's own rows, or all of them moved to a value."""
    members = np.asarray(everyone[by] == place.value) & isinstance(place.shown, str)
    return (everyone.where(members) if members.any() else everyone).setting({by: place.value})


def _slopes(study: Study, change: Change, by: str) -> Slopes | None:
    column, weights = change.variable, study.plan.weights.column
    everyone = study.reported.rows.only([*study.formula.inputs, *filter(None, [weights])])
    contrasts, places, lines = [], [], []
    for place in places_of(study, by, change):
        rows = rows_at(everyone, by, place)
        if contrast := contrast_of(study.reported, change, rows):
            contrasts.append(contrast)
            places.append(place.shown)
            if change.kind != "level" and by != column:
                lines.append(
                    (len(rows), _line(study, column, rows[column], {by: place.value}, str(place.shown)))
                )
    if len(contrasts) < 2 or not len(constraints := _differences(study, contrasts)):
        return None
    effects = [replace(e, at=at) for e, at in zip(effects_of(study.reported, contrasts), places, strict=True)]
    if by == column:
        lines = [(1, _line(study, column, everyone[column], {}, "model"))]
    largest = sorted(lines, key=lambda pair: -pair[0])[:MAX_LINES]
    p_value = _p_value(study, constraints)
    return Slopes(
        by=by,
        effects=tuple(effects),
        p_value=p_value,
        lines=tuple(line for size, line in lines if (size, line) in largest),
        clear=study.is_clear(p_value),
    )


def _differences(study: Study, contrasts: list[Contrast]) -> np.ndarray:
    """The independent ways in which the model lets these contrasts differ, on its own scale."""
    gradients = np.array([contrast.on_own_scale for contrast in contrasts])
    differences = gradients[1:] - gradients[0]
    errors = study.model.classical_errors(np.eye(study.model.rank)) if not study.model.exact else np.ones(1)
    mixes, sizes, _ = np.linalg.svd(differences * errors, full_matrices=False)
    return mixes[:, sizes > 1e-7 * np.linalg.norm(gradients[0] * errors)].T @ differences


def _p_value(study: Study, constraints: np.ndarray) -> float:
    p_value = study.model.wald(constraints).p_value
    if math.isnan(p_value) and not study.model.exact:  # too few clusters for a joint test
        alone = [study.model.wald(row[None, :]).p_value for row in constraints]
        return min(1.0, len(alone) * min(alone))
    return p_value


def _line(study: Study, column: str, span: np.ndarray, fixed: dict[str, float | str], label: str) -> Series:
    """Predictions along the variable, within the group's own range and with all else typical."""
    first, last = np.nanquantile(span, [0.01, 0.99])
    grid, formula = np.linspace(first, last, 30), study.formula
    typical = {
        c: study.variables[c].typical
        for c in formula.inputs
        if c not in formula.absorbed or c in (*formula.predictors, *variables_of(formula.offsets))
    }
    rows = (
        study.reported.rows.only([]).take(np.zeros(len(grid), int)).setting(typical | fixed | {column: grid})
    )
    expected = (
        study.model.expected(study.model.predict(rows)) * study.plan.rate_per / exposure_of(formula, rows)
    )
    return Series(label, tuple(grid.tolist()), tuple(expected.tolist()))


def relation(study: Study) -> tuple[Series, Series] | None:
    """With one numeric predictor, the whole model fits in one picture."""
    column, *others = study.formula.inputs or [""]
    if others or column not in study.model.predictors or level_factor(study.reported, column):
        return None
    values, actual = study.reported.rows[column], study.reported.actual
    if is_category(values) or np.isnan(values).any() or len(np.unique(values)) < 3:
        return None
    line = _line(study, column, np.repeat([values.min(), values.max()], 2), {}, "model")
    if study.formula.has_trials:  # a row's share says something alone, as a single yes or no does not
        return points_and_means("rows", values, actual, BINS, study.reported.weights), line
    if study.variables.outcome.kind == "share":
        return binned_means(values, actual, BINS, study.reported.weights), line
    return points_and_means("rows", values, actual, BINS), line
