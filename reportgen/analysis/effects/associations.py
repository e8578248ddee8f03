"""What goes with the outcome: each variable's effects, with a test of them together."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from statsmodels.stats.multitest import multipletests

from reportgen.analysis.effects.changes import changes_for, main_effect, with_its_lags
from reportgen.analysis.effects.contrasts import Comparer, effect_of, effects_of
from reportgen.analysis.effects.slopes import slopes_of
from reportgen.analysis.study import Study
from reportgen.formulas.nodes import call, name
from reportgen.results import Association, Change, Effect

MAX_SLOPES = 12  # sets of slopes, of which the focus's come first
DECISIVE = 0.001  # a p-value for one gap, corrected for all pairs, that needs no joint test
MANY = 10  # variables, of which one or more may look clear by chance


def associations(study: Study, order: list[str]) -> tuple[Association, ...]:
    found: list[Association] = []
    tried = comparisons_made(study, len(order))
    for column in order:
        with_slopes = sum(len(each.slopes) for each in found) < MAX_SLOPES
        found.append(_association(study, column, tried, with_slopes))
    return tuple(found)


def comparisons_made(study: Study, variables: int) -> int:
    """The multiplier of Bonferroni's correction. A few variables need none, if together they are clear."""
    could_be_chance = study.p_value_together > 1 - study.confidence
    return variables if variables >= MANY or could_be_chance else 1


def effects_for(study: Study, column: str) -> list[Effect]:
    if column not in study.effects:
        contrasts = map(Comparer(study.reported, [column]).contrast, changes_for(study, column))
        study.effects[column] = effects_of(study.reported, list(filter(None, contrasts)))
    return study.effects[column]


def _association(study: Study, column: str, tried: int, with_slopes: bool) -> Association:
    effects, design, indicator = (
        effects_for(study, column),
        study.model.design,
        (call("missing", name(column)), None),
    )
    marks = [i for i in design.columns_of(column) if indicator in design.columns[i]]
    p_value = _p_value(study, [i for i in design.columns_of(column) if i not in marks], effects)
    change = main_effect(study, effects).change if effects else None
    slopes = tuple(slopes_of(study, change)) if change and with_slopes else ()
    lasting = change and with_its_lags(study, change)
    seen = bool(slopes) or any(effect.direction for effect in effects)
    blank, blank_r2 = _blank(study, column, marks)
    evidence = p_value if study.is_clear(p_value) else min(p_value, _decisive_gap(study, effects))
    return Association(
        variable=column,
        effects=tuple(effects),
        p_value=p_value,
        clear=study.is_clear(evidence),
        stands_out=seen and study.is_clear(evidence * tried),  # Bonferroni's correction
        slopes=slopes,
        blank=blank,
        blank_r2=blank_r2,
        total=effect_of(study.reported, lasting) if lasting else None,
    )


def _p_value(study: Study, columns: list[int], effects: Sequence[Effect]) -> float:
    p_value = study.model.test_columns(columns).p_value
    if math.isnan(p_value) and effects and not study.model.exact:  # too few clusters for a joint test
        return float(multipletests([effect.p_value for effect in effects], method="bonferroni")[1].min())
    return p_value


def _decisive_gap(study: Study, effects: Sequence[Effect]) -> float:
    """The widest gap's p-value, or else 1. With few clusters, one small level can sink the joint test."""
    if len(effects) < 2 or not study.plan.errors.clusters:
        return 1.0
    change = effects[0].change
    estimates = {change.reference: 0.0} | {effect.change.level: effect.estimate for effect in effects}
    lowest, *_, highest = sorted(estimates, key=estimates.__getitem__)
    gap = effect_of(study.reported, replace(change, level=highest, reference=lowest))
    p_value = gap.p_value * math.comb(len(estimates), 2) if gap else 1.0
    return p_value if p_value < DECISIVE else 1.0


def _blank(study: Study, column: str, marks: list[int]) -> tuple[Effect | None, float]:
    """What a blank goes with, and the R² that its indicator adds."""
    model, variable = study.model, study.variables[column]
    if not marks or not variable.blanks or math.isnan(variable.sd):
        return None, math.nan
    test = model.test_columns(marks, classical=True)
    gain = test.f * test.df * model.residuals.dispersion / model.solution.variation
    return effect_of(study.reported, Change(column, "blank")), gain
