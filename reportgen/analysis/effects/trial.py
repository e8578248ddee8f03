"""For a randomised focus: how many rows each arm lost, and how alike the arms are."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from reportgen.analysis.effects.levels import members
from reportgen.analysis.study import Study
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import name
from reportgen.results import SMALLEST_GROUP, Arm, Balance, Effect

MOST_VARIABLES = 8


def _levels(effects: Sequence[Effect]) -> list[str]:
    return [str(effects[0].change.reference), *(str(effect.change.level) for effect in effects)]


def arms_assigned(study: Study, effects: Sequence[Effect]) -> tuple[Arm, ...]:
    profile, focus = study.fit.profile, effects[0].change.variable
    if not set(_levels(effects)) <= profile.arms.keys():
        return ()
    used = study.variables[focus].levels
    if not used:  # a 0/1 number
        ones = round(profile.moments[name(focus)].mean * profile.n)
        used = {"0": profile.n - ones, "1": ones}
    return tuple(
        Arm(level=level, assigned=profile.arms[level], used=used[level]) for level in _levels(effects)
    )


def balance(study: Study, effects: Sequence[Effect]) -> tuple[Balance, ...]:
    fitted, focus = study.reported, effects[0].change.variable
    if not study.plan.spec.randomised:
        return ()
    arms, found = [members(level, fitted, focus) for level in _levels(effects)], []
    for column in study.model.predictors:
        variable, values = study.variables[column], fitted.rows[column]
        if column == focus or len(variable.levels) > 6 or min(arm.sum() for arm in arms) < SMALLEST_GROUP:
            continue
        level = str(variable.typical) if is_category(values) else None
        values = np.asarray(values == level, float) if level else values
        means = tuple(
            float(np.nanmean(values[arm])) if (~np.isnan(values[arm])).any() else np.nan for arm in arms
        )
        found.append(Balance(variable=column, level=level, means=means))
    return tuple(found[:MOST_VARIABLES])
