"""Levels with an order, such as doses, which show a trend though they do not clearly differ as a set."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.dependence.candidates import has_unit
from reportgen.analysis.effects.contrasts import Comparer
from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import BLANK, Harm

TESTS = 2  # the joint one and this, for Bonferroni's correction


def check(context: Context) -> Finding | None:
    study, focus = context.study, context.study.plan.focus
    own = next((each for each in context.associations if each.variable == focus), None)
    if not own or own.clear or len(context.answers) < 2 or not (order := _in_order(study, own.variable)):
        return None
    # Each level's place is its score, so that a top dose far above the rest does not decide alone.
    scores = {level: place - (len(order) - 1) / 2 for place, level in enumerate(order)}
    comparer, trend = Comparer(study.reported, [own.variable]), np.zeros(study.model.rank)
    for effect in own.effects:
        if contrast := comparer.contrast(effect.change):
            trend += scores.get(str(effect.change.level), 0) * contrast.on_own_scale
    p_value = study.model.wald(trend[None, :]).p_value
    if len(own.effects) < len(order) - 1 or not study.is_clear(TESTS * p_value):
        return None
    kind = "rises" if trend @ study.model.coefficients > 0 else "falls"
    keys = study.plan.variable(own.variable)
    harm: Harm = (
        "care" if keys.order or has_unit(study, own.variable) else "noted"
    )  # bare numbers may be codes
    return Finding("ordered_levels", kind, harm, own.variable, levels=(order[0], order[-1]))


def _in_order(study: Study, column: str) -> list[str]:
    """Only an order that the spec states, or that of numbers which the formula takes as levels."""
    variable = study.variables[column]
    levels = [level for level in variable.levels if level != BLANK]
    is_ordered = study.plan.variable(column).order or study.plan.headers[column].kind == "number"
    return levels if is_ordered and len(levels) > 2 else []
