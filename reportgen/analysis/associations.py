"""What goes with the outcome: each variable's effects, and how they vary with another."""

from __future__ import annotations

import math

import numpy as np

from reportgen.analysis.contrasts import Contraster, effect_of, effects_of, is_plain, level_factor, value_for
from reportgen.analysis.scatters import POINTS, rounded
from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError, quoted
from reportgen.fitting.trial import Trial
from reportgen.formulas.evaluation import find_level, is_category
from reportgen.formulas.nodes import call, name
from reportgen.formulas.terms import LOG_BASES
from reportgen.results import Association, Change, Effect, Series, Slopes

MAX_GROUPS = 30
MAX_LINES = 6
MAX_SLOPES = 12  # sets of slopes, beyond the focus's own


def changes_for(study: Study, trial: Trial, column: str) -> list[Change]:
    """The natural comparisons for a variable, given how it enters the model."""
    variable, factors = study.variables[column], trial.formula.factors_of(column)
    if study.change and study.change.variable == column and study.change.kind != "level":
        return [study.change]
    if factor := level_factor(trial, column):
        reference, *others = trial.model.design.coding.levels[factor]
        subject = None if is_plain(factor) else study.variables.words(factor)
        return [Change(column, "level", 1.0, level, reference, subject) for level in others]
    if variable.kind == "category":
        asked = find_level(study.plan.variable(column).reference or "", list(variable.levels))
        reference, *others = sorted(variable.levels, key=lambda level: level != asked)
        return [Change(column, "level", level=level, reference=reference) for level in others]
    if not factors:
        return []
    if step := study.plan.variable(column).step:
        return [Change(column, "step", step)]
    logs = [call(log, name(column)) for log in LOG_BASES]
    if all(
        sum(part in logs for part in f.walk()) == sum(part == name(column) for part in f.walk())
        for f in factors
    ):
        return [Change(column, "percent", 10.0)]
    span = variable.high - variable.low
    if variable.kind == "date":
        return [Change(column, "step", 365.25 if span > 730 else 30.0 if span > 90 else 1.0)]
    if (variable.low, variable.high) == (0, 1) and not np.any(trial.rows[column] % 1 > 0):
        return [Change(column, "level", level="1", reference="0")]
    step = 10.0 ** math.floor(math.log10(1.5 * variable.sd)) if variable.sd > 0 else 1.0
    return [Change(column, "step", max(step, 1.0) if span >= 2 or (variable.whole and span >= 1) else step)]


def main_effect(study: Study, effects: tuple[Effect, ...] | list[Effect]) -> Effect:
    """For a category, the level that the spec names, or else the one with most rows."""
    column = effects[0].change.variable
    levels = [str(effect.change.level) for effect in effects]
    if wanted := study.plan.variable(column).compare:
        if (found := find_level(wanted, levels)) is None:
            place = study.plan.spec.origin.place("variables", column, "compare")
            raise ReportgenError(f"{place}: '{wanted}' cannot be compared. Choose from {quoted(levels, 30)}.")
        return effects[levels.index(found)]
    sizes = study.variables[column].levels
    return max(effects, key=lambda effect: sizes.get(str(effect.change.level), 0))


def associations(study: Study, order: list[str]) -> tuple[Association, ...]:
    found: list[Association] = []
    model, view = study.model, study.view
    for column in order:
        contraster = Contraster(view, column)
        contrasts = filter(None, map(contraster.contrast, changes_for(study, view, column)))
        effects = effects_of(view, list(contrasts))
        slopes: list[Slopes] = []
        if effects and (column == study.plan.focus or sum(len(each.slopes) for each in found) < MAX_SLOPES):
            change = main_effect(study, effects).change
            slopes = [each for by in _varies_with(study, change) if (each := _slopes(study, change, by))]
        blank, added = _blank(study, column)
        p_value = model.test_columns(model.design.columns_of(column)).p_value
        found.append(Association(column, tuple(effects), p_value, tuple(slopes), blank, added))
    return tuple(found)


def _varies_with(study: Study, change: Change) -> list[str]:
    column = change.variable
    partners = [other for other in study.model.design.partners(column) if other in study.model.predictors]
    factors = study.formula.factors_of(column)
    plain = name(column)
    straight = [plain, *(call(f, plain) for f in ("I", "center", "standardize", "scale"))]
    if change.kind == "percent":
        straight = [call(log, plain) for log in LOG_BASES]
    bends = change.kind != "level" and any(f not in straight and len(f.names()) == 1 for f in factors)
    return [column] * bends + partners[:3]


def _slopes(study: Study, change: Change, by: str) -> Slopes | None:
    view, column, design = study.view, change.variable, study.model.design
    grouped = changes_for(study, view, by)[:1]
    places: list[tuple[float | str, float | str]]
    if grouped and grouped[0].kind == "level":
        sizes = study.variables[by].levels
        levels = [str(grouped[0].reference), *(str(each.level) for each in changes_for(study, view, by))]
        largest = sorted(levels, key=lambda level: -sizes.get(level, 0))[:MAX_GROUPS]
        subject = f"{grouped[0].subject}: " if grouped[0].subject else ""
        places = [(subject + level, value_for(level, view, by)) for level in levels if level in largest]
    else:
        quantiles = np.nanquantile(view.rows[by], [0.1, 0.5, 0.9], method="lower")
        places = [(value, value) for value in np.unique(quantiles).tolist()]
    effects: list[Effect] = []
    lines: list[tuple[int, Series]] = []
    for at, value in places:
        rows = view.rows.only(study.formula.predictors)
        members = np.flatnonzero(np.asarray(rows[by] == value)) if isinstance(at, str) else np.empty(0, int)
        rows = (rows.take(members) if len(members) else rows.take(slice(2_000))).setting({by: value})
        if effect := effect_of(view, change, rows, at):
            effects.append(effect)
            if change.kind != "level" and (by != column or not lines):
                span = view.rows[column] if by == column else rows[column]
                lines.append(
                    (len(rows), _line(study, column, span, {} if by == column else {by: value}, str(at)))
                )
    if len(effects) < 2:
        return None
    if by == column:  # against a straight line, where the model holds one
        straight = [i for i in design.columns_of(column) if (name(column), None) in design.columns[i]]
        bent = [i for i in design.columns_of(column) if i not in straight]
        p_value = study.model.test_columns(bent).p_value if straight else math.nan
    else:
        p_value = study.model.test_columns(
            [i for i in design.columns_of(column) if by in design.variables[i]]
        ).p_value
    cut = sorted((size for size, _ in lines), reverse=True)[:MAX_LINES][-1:]
    shown = [line for size, line in lines if size >= cut[0]][:MAX_LINES]
    return Slopes(by, tuple(effects), p_value, tuple(shown))


def _line(study: Study, column: str, span: np.ndarray, fixed: dict[str, float | str], label: str) -> Series:
    """Predictions along the variable, within the group's own range and with all else typical."""
    first, last = np.nanquantile(span, [0.01, 0.99])
    grid = np.linspace(first, last, 30)
    typical = {other: study.variables[other].typical for other in study.formula.predictors}
    rows = study.view.rows.take(np.zeros(len(grid), int)).setting(typical | fixed | {column: grid})
    expected = study.model.expected(
        study.model.matrix(rows, strict=False) @ study.model.solution.coefficients
    )
    return Series(label, tuple(grid.tolist()), tuple(expected.tolist()))


def relation(study: Study) -> tuple[Series, Series] | None:
    """With one numeric predictor, the whole model fits in one picture."""
    column, *others = study.formula.predictors or [""]
    if others or column not in study.model.predictors or level_factor(study.view, column):
        return None
    values = study.view.rows[column]
    if is_category(values) or np.isnan(values).any():
        return None
    points = Series("rows", rounded(values[:POINTS]), rounded(study.view.actual[:POINTS]))
    return points, _line(
        study, column, np.repeat([values[:POINTS].min(), values[:POINTS].max()], 2), {}, "model"
    )


def _blank(study: Study, column: str) -> tuple[Effect | None, float]:
    model, indicator = study.model, ((call("missing", name(column)), None),)
    if indicator not in model.design.columns or is_category(study.view.rows[column]):
        return None, math.nan
    # The fall in R² without the indicator, from its classical t.
    row = (model.solution.kept == model.design.columns.index(indicator)) * 1.0
    direction = model.solution.rotate(row[None, :])[0]
    if not direction.any() or np.isnan(study.view.rows[column]).all():
        return None, math.nan
    added = (direction @ model.solution.rotated) ** 2 / (direction @ direction) / model.variation
    return effect_of(study.view, Change(column, "blank")), float(added)
