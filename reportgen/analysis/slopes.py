"""How an effect varies: along its own curve, or with a variable that it interacts with."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from reportgen.analysis.changes import changes_for
from reportgen.analysis.contrasts import Contraster, effects_of, level_factor, value_for
from reportgen.analysis.scatters import POINTS, rounded
from reportgen.analysis.study import Study
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import name
from reportgen.results import Change, Series, Slopes

MAX_PARTNERS = 3
MAX_GROUPS = 30
MAX_LINES = 6
Place = tuple[float | str, float | str]  # as shown, and as a value of the variable


def slopes_of(study: Study, change: Change) -> Iterator[Slopes]:
    column = change.variable
    partners = [other for other in study.model.design.partners(column) if other in study.model.predictors]
    alone = [factor for factor in study.formula.factors_of(column) if len(factor.names()) == 1]
    may_bend = change.kind != "level" and any(factor != name(column) for factor in alone)
    return filter(None, (_slopes(study, change, by) for by in [column] * may_bend + partners[:MAX_PARTNERS]))


def _places(study: Study, by: str) -> list[Place]:
    """The largest groups, or a low, a middle and a high value."""
    view, changes = study.view, changes_for(study, study.view, by)
    if not changes or changes[0].kind != "level":
        quantiles = np.nanquantile(view.rows[by], [0.1, 0.5, 0.9], method="lower")
        return [(value, value) for value in np.unique(quantiles).tolist()]
    levels = [str(changes[0].reference), *(str(each.level) for each in changes)]
    largest = sorted(levels, key=lambda level: -study.variables[by].levels.get(level, 0))[:MAX_GROUPS]
    subject = f"{changes[0].subject}: " if changes[0].subject else ""
    return [(subject + level, value_for(level, view, by)) for level in levels if level in largest]


def _slopes(study: Study, change: Change, by: str) -> Slopes | None:
    view, column, everyone = study.view, change.variable, study.view.rows.only(study.formula.predictors)
    contrasts, effects, lines = [], [], []
    for at, value in _places(study, by):
        members = np.asarray(everyone[by] == value) & isinstance(at, str)
        rows = (everyone.take(np.flatnonzero(members)) if members.any() else everyone).setting({by: value})
        if contrast := Contraster(view, column, rows).contrast(change):
            contrasts.append(contrast.weights)
            effects += effects_of(view, [contrast], at)
            if change.kind != "level" and by != column:
                lines.append((len(rows), _line(study, column, rows[column], {by: value}, str(at))))
    if len(effects) < 2:
        return None
    rotated = study.model.solution.rotate(np.array(contrasts))
    _, sizes, directions = np.linalg.svd(rotated[1:] - rotated[0], full_matrices=False)
    if not len(directions := directions[sizes > 1e-7 * np.linalg.norm(rotated[0])]):
        return None  # the model gives them no way to differ
    if by == column:
        lines = [(1, _line(study, column, everyone[column], {}, "model"))]
    largest = sorted(lines, key=lambda pair: -pair[0])[:MAX_LINES]
    shown = tuple(line for size, line in lines if (size, line) in largest)
    return Slopes(by, tuple(effects), study.model.joint_test(directions).p_value, shown)


def _line(study: Study, column: str, span: np.ndarray, fixed: dict[str, float | str], label: str) -> Series:
    """Predictions along the variable, within the group's own range and with all else typical."""
    first, last = np.nanquantile(span, [0.01, 0.99])
    grid = np.linspace(first, last, 30)
    typical = {other: study.variables[other].typical for other in study.formula.predictors}
    rows = study.view.rows.only([]).take(np.zeros(len(grid), int)).setting(typical | fixed | {column: grid})
    fitted = study.model.matrix(rows, strict=False) @ study.model.solution.coefficients
    return Series(label, tuple(grid.tolist()), tuple(study.model.expected(fitted).tolist()))


def relation(study: Study) -> tuple[Series, Series] | None:
    """With one numeric predictor, the whole model fits in one picture."""
    column, *others = study.formula.predictors or [""]
    if others or column not in study.model.predictors or level_factor(study.view, column):
        return None
    values = study.view.rows[column][:POINTS]
    if is_category(values) or np.isnan(values).any():
        return None
    points = Series("rows", rounded(values), rounded(study.view.actual[:POINTS]))
    return points, _line(study, column, np.repeat([values.min(), values.max()], 2), {}, "model")
