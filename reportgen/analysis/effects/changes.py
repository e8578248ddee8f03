"""Which comparison suits a variable: a step, a percentage, or each level against a reference."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.analysis.effects.levels import is_plain, level_factor
from reportgen.analysis.study import Study
from reportgen.data.levels import present
from reportgen.errors import ReportgenError, quoted
from reportgen.formulas.evaluation import find_level, is_category
from reportgen.formulas.nodes import LOGS, Node, call, name
from reportgen.messages import Message
from reportgen.results import Change, Effect, Variable
from reportgen.tables import label_of

PERCENT = 10.0  # the change in a logged predictor


def changes_for(study: Study, column: str) -> list[Change]:
    """The natural comparisons for a variable, given how it enters the reported model."""
    variable, factors = study.variables[column], study.formula.factors_of(column)
    if factor := level_factor(study.reported, column):
        reference, *others = study.model.design.coding.levels[factor]
        subject = None if is_plain(factor) else study.variables.notation(factor)
        return [
            Change(column, "level", level=level, reference=reference, subject=subject) for level in others
        ]
    if variable.kind == "category":
        asked = find_level(study.plan.variable(column).reference or "", list(variable.levels))
        levels = present(study.fit.profile.levels.get(name(column)) or variable.levels)
        reference, *others = sorted(levels, key=lambda level: level != asked) or [""]
        return [Change(column, "level", level=level, reference=reference) for level in others]
    return _number_changes(study, column) if factors else []


def _number_changes(study: Study, column: str) -> list[Change]:
    variable, values = study.variables[column], study.reported.rows[column]
    source = lag_source(study, column)
    step = study.plan.variable(column).step or study.plan.variable(source).step
    if _is_two_codes(study, column, values) and step in (None, variable.high - variable.low):
        return [Change(column, "level", level=label_of(variable.high), reference=label_of(variable.low))]
    if step:
        return [Change(column, "step", step)]
    if kept := [c for c in study.asked if c.variable == column and c.kind in ("step", "percent")]:
        return [replace(kept[0], together=())]
    logs, parts = [call(log, name(column)) for log in LOGS], list[Node]()
    for factor in study.formula.factors_of(column):
        parts += factor.walk()
    if sum(part in logs for part in parts) == parts.count(name(column)) and spans_percent(variable):
        return [Change(column, "percent", PERCENT)]
    if source != column and source in study.model.predictors:  # a lag takes its own variable's step
        return [replace(change, variable=column) for change in changes_for(study, source)]
    return [Change(column, "step", round_step(variable))]


def _is_two_codes(study: Study, column: str, values: np.ndarray) -> bool:
    """Such as 0 and 1, or 1 and 2. A step up from the higher would lead to a value that does not exist."""
    variable = study.variables[column]
    if np.any((variable.low < values) & (values < variable.high)):
        return False
    if (variable.low, variable.high) == (0, 1):
        return True
    is_price = study.plan.spec.revenue and column == study.plan.focus
    is_amount = is_price or variable.unit or variable.kind != "number" or not variable.whole
    return not is_amount and list(study.formula.factors_of(column)) == [name(column)]


def spans_percent(variable: Variable) -> bool:
    """Whether any row could rise by so much and stay within the data. No calendar year can."""
    return variable.low * (1 + PERCENT / 100) <= variable.high


def round_step(variable: Variable) -> float:
    span = variable.high - variable.low
    if variable.kind == "date":
        return 365.25 if span > 730 else 30.0 if span > 90 else 1.0
    step = 10.0 ** math.floor(math.log10(1.5 * variable.sd)) if variable.sd > 0 else 1.0
    return max(step, 1.0) if span >= 1 and (variable.whole or variable.sd > 0.3) else step


def lag_source(study: Study, column: str) -> str:
    node = study.plan.derive.get(column)
    return node.args[0].value if node and node.calls("lag") else column


def with_its_lags(study: Study, change: Change) -> Change | None:
    """The same change, kept up for as long as the model's lags reach. Only the first of them has one."""
    family = [c for c in study.model.predictors if lag_source(study, c) == lag_source(study, change.variable)]
    first = change.kind != "level" and family[1:] and family[0] == change.variable
    return replace(change, together=tuple(family[1:])) if first else None


def two_levels(study: Study, column: str) -> Change | None:
    """One against the other, of a category or a number that has just two."""
    changes = changes_for(study, column)
    if len(changes) == 1 and changes[0].kind == "level":
        return changes[0]
    values = study.reported.rows[column]
    if is_category(values) or len(distinct := np.unique(values)) != 2:
        return None
    return Change(column, "level", level=label_of(distinct[1]), reference=label_of(distinct[0]))


def compared(study: Study, effects: Sequence[Effect]) -> Effect | None:
    """For a category, the level that the spec picks with `compare`."""
    column, levels = effects[0].change.variable, [str(effect.change.level) for effect in effects]
    if not (wanted := study.plan.variable(column).compare):
        return None
    if found := find_level(wanted, levels):
        return effects[levels.index(found)]
    if study.plan.group is None or column == study.plan.focus:  # a group of `by` may lack the level
        place = study.plan.spec.origin.place("variables", column, "compare")
        raise ReportgenError(
            f"{place}: '{wanted}' cannot be compared. Choose from {quoted(levels, 30)}.",
            plainly=Message("notes.group.one_sided"),
        )
    return None


def main_effect(study: Study, effects: Sequence[Effect]) -> Effect:
    """For a category, the level that the spec names, or else the one with most rows."""
    sizes = study.variables[effects[0].change.variable].levels
    return compared(study, effects) or max(effects, key=lambda effect: sizes.get(str(effect.change.level), 0))
