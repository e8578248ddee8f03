"""For a randomised focus: how many rows each arm lost, and how alike the arms are."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from reportgen.analysis.effects.groupings import by_level
from reportgen.analysis.study import Study
from reportgen.data.plain_figures import ByBand, ByLevel, Cells, Grouping, ValueOf
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import call, name
from reportgen.results import SMALLEST_GROUP, Arm, Balance, Effect

MOST_PREDICTORS = 20
MOST_LEVELS = 30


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
    if not used:  # a number with two values
        moments, (lower, higher) = profile.moments[name(focus)], _levels(study, effects)
        count = round((moments.mean - moments.low) / (moments.high - moments.low) * profile.n)
        used = {lower: profile.n - count, higher: count}
    return tuple(
        Arm(level=level, assigned=profile.arms[level], used=used[level]) for level in _levels(study, effects)
    )


def balance(study: Study, effects: Sequence[Effect]) -> tuple[Balance, ...]:
    """Of the model's other predictors, and then of the columns under `consider`."""
    plan, focus, arms = study.plan, effects[0].change.variable, _levels(study, effects)
    considered = plan.in_file_order(plan.considered or ())
    predictors = [column for column in study.model.predictors if column != focus][:MOST_PREDICTORS]
    columns = [c for c in dict.fromkeys([*predictors, *considered]) if c in study.fit.sample.columns]
    columns = [column for column in columns if column != focus]
    categories = [column for column in columns if _has_levels(study, column)]
    numbers = [column for column in columns if not is_category(study.fit.sample[column])]
    numbers = [column for column in numbers if column not in categories]
    if not categories + numbers:
        return ()
    by_arm, measures = by_level(study, focus), [ValueOf(name(column)) for column in numbers]
    groupings: list[Grouping] = [(by_arm, ByLevel(call("C", name(column)))) for column in categories]
    groupings += [(by_arm, ByBand(measure, ())) for measure in measures]  # the rows that have a value
    totals, *tables = study.plain_figures([(by_arm,), *groupings], measures, columns=considered)
    if min(totals[arm,].rows for arm in arms) < SMALLEST_GROUP:
        return ()
    found = []
    for column, cells in zip(categories + numbers, tables, strict=True):
        if column in categories:
            found += _shares(study, column, cells, {arm: totals[arm,].weight for arm in arms})
        elif all((arm, 0) in cells for arm in arms):
            means = tuple(cells[arm, 0].means[numbers.index(column)] for arm in arms)
            found.append(Balance(column, None, means, tuple(cells[arm, 0].rows for arm in arms)))
    return tuple(sorted(found, key=lambda each: columns.index(each.variable)))


def _has_levels(study: Study, column: str) -> bool:
    """A category that is no identifier, or a number that acts as one."""
    values = study.fit.sample[column]
    distinct = pd.Series(values).nunique()
    if is_category(values) or study.variables[column].levels:
        return distinct <= min(MOST_LEVELS, len(values) // 3)
    return distinct <= 2


def _shares(study: Study, column: str, cells: Cells, weights: dict[str, float]) -> list[Balance]:
    levels = dict.fromkeys(level for arm, level in cells if arm in weights)
    found = []
    for level in study.variables.in_order(column, levels):
        shares, rows = [], []
        for arm, weight in weights.items():
            cell = cells.get((arm, level))
            shares.append(cell.weight / weight if cell else 0.0)
            rows.append(cell.rows if cell else 0)
        found.append(Balance(column, level, tuple(shares), tuple(rows)))
    return found
