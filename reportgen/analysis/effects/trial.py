"""For a randomised focus: how many rows each arm lost, and how alike the arms are."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from reportgen.analysis.effects.groupings import by_level
from reportgen.analysis.study import Study
from reportgen.data.levels import has_level
from reportgen.data.plain_figures import Measure, ValueOf
from reportgen.data.rows import Rows
from reportgen.formulas.nodes import name
from reportgen.results import SMALLEST_GROUP, Arm, Balance, Effect, Variable

MOST_VARIABLES = 8
MOST_LEVELS = 6  # of more, the share of the commonest says little


def _levels(study: Study, effects: Sequence[Effect]) -> list[str]:
    """The reference, and then the other arms in their natural order."""
    change, others = effects[0].change, [str(effect.change.level) for effect in effects]
    ordered = [level for level in study.variables[change.variable].levels if level in others]
    return [str(change.reference), *(ordered or others)]


def arms_assigned(study: Study, effects: Sequence[Effect]) -> tuple[Arm, ...]:
    profile, focus = study.fit.profile, effects[0].change.variable
    if not set(_levels(study, effects)) <= profile.arms.keys():
        return ()
    used = study.variables[focus].levels
    if not used:  # a 0/1 number
        ones = round(profile.moments[name(focus)].mean * profile.n)
        used = {"0": profile.n - ones, "1": ones}
    return tuple(
        Arm(level=level, assigned=profile.arms[level], used=used[level]) for level in _levels(study, effects)
    )


def balance(study: Study, effects: Sequence[Effect]) -> tuple[Balance, ...]:
    focus = effects[0].change.variable
    others = [study.variables[column] for column in study.model.predictors if column != focus]
    shown = [variable for variable in others if len(variable.levels) <= MOST_LEVELS][:MOST_VARIABLES]
    if not shown:
        return ()
    [cells] = study.plain_figures([(by_level(study, focus),)], [_measure(variable) for variable in shown])
    arms = [cells[level,] for level in _levels(study, effects)]
    if min(arm.rows for arm in arms) < SMALLEST_GROUP:
        return ()
    found = []
    for i, variable in enumerate(shown):
        level = str(variable.typical) if variable.kind == "category" else None
        found.append(Balance(variable=variable.name, level=level, means=tuple(arm.means[i] for arm in arms)))
    return tuple(found)


def _measure(variable: Variable) -> Measure:
    """A number itself, or whether a row has a category's commonest level."""
    if variable.kind == "category":
        return partial(_has_level, variable.name, str(variable.typical))
    return ValueOf(name(variable.name))


def _has_level(column: str, level: str, rows: Rows) -> np.ndarray:
    return has_level(rows[column], level).astype(float)
