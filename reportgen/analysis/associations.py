"""What goes with the outcome: each variable's effects, with a test of them together."""

from __future__ import annotations

import math

from reportgen.analysis.changes import changes_for, main_effect
from reportgen.analysis.contrasts import Contraster, effect_of, effects_of
from reportgen.analysis.slopes import slopes_of
from reportgen.analysis.study import Study
from reportgen.formulas.nodes import call, name
from reportgen.results import Association, Change, Effect

MAX_SLOPES = 12  # sets of slopes, of which the focus's come first


def associations(study: Study, order: list[str]) -> tuple[Association, ...]:
    found: list[Association] = []
    for column in order:
        contrasts = map(Contraster(study.view, column).contrast, changes_for(study, study.view, column))
        effects = effects_of(study.view, list(filter(None, contrasts)))
        wanted = effects and sum(len(each.slopes) for each in found) < MAX_SLOPES
        slopes = tuple(slopes_of(study, main_effect(study, effects).change)) if wanted else ()
        design, indicator = study.model.design, (call("missing", name(column)), None)
        marks = [i for i in design.columns_of(column) if indicator in design.columns[i]]
        p_value = _p_value(study, column, [i for i in design.columns_of(column) if i not in marks], effects)
        found.append(Association(column, tuple(effects), p_value, slopes, *_blank(study, column, marks)))
    return tuple(found)


def _p_value(study: Study, column: str, columns: list[int], effects: list[Effect]) -> float:
    p_value = study.model.test_columns(columns).p_value
    if (
        effects
        and (math.isnan(p_value) or column == study.plan.roles.get("cluster"))
        and not study.model.exact
    ):
        return min(
            1.0, len(effects) * min(effect.p_value for effect in effects)
        )  # too few clusters for a joint test
    return p_value


def _blank(study: Study, column: str, marks: list[int]) -> tuple[Effect | None, float]:
    """What a blank goes with, and the R² that its indicator adds."""
    model, variable = study.model, study.variables[column]
    if not marks or not variable.blanks or math.isnan(variable.sd):
        return None, math.nan
    test = model.test_columns(marks, classical=True)
    return effect_of(study.view, Change(column, "blank")), test.f * test.df * model.sigma**2 / model.variation
