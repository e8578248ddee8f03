"""Which comparison suits a variable: a step, a percentage, or each level against a reference."""

from __future__ import annotations

import math

import numpy as np

from reportgen.analysis.contrasts import is_plain, level_factor
from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError, quoted
from reportgen.fitting.trial import Trial
from reportgen.formulas.evaluation import find_level
from reportgen.formulas.nodes import call, name
from reportgen.formulas.terms import LOG_BASES
from reportgen.results import Change, Effect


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
    return [
        Change(
            column, "step", max(step, 1.0) if span >= 1 and (variable.whole or variable.sd > 0.3) else step
        )
    ]


def main_effect(study: Study, effects: tuple[Effect, ...] | list[Effect]) -> Effect:
    """For a category, the level that the spec names, or else the one with most rows."""
    column = effects[0].change.variable
    levels = [str(effect.change.level) for effect in effects]
    if wanted := study.plan.variable(column).compare:
        if found := find_level(wanted, levels):
            return effects[levels.index(found)]
        if study.plan.group is None or column == study.plan.focus:  # a group of `by` may lack the level
            place = study.plan.spec.origin.place("variables", column, "compare")
            raise ReportgenError(f"{place}: '{wanted}' cannot be compared. Choose from {quoted(levels, 30)}.")
    sizes = study.variables[column].levels
    return max(effects, key=lambda effect: sizes.get(str(effect.change.level), 0))
