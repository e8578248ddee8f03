"""`change`: what a change did to the group that had it, set against the rest over the same time."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import effect_of
from reportgen.analysis.effects.groupings import by_level
from reportgen.analysis.effects.over_time import change_details
from reportgen.analysis.effects.periods import around_a_change
from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.errors import ReportgenError
from reportgen.questions.conditions import condition_of
from reportgen.questions.focused import FocusedQuestion
from reportgen.questions.question import Limits
from reportgen.results import (
    SMALLEST_GROUP,
    Answer,
    Association,
    Change,
    ChangeDetails,
    Clause,
    Condition,
    Effect,
    PeriodEffect,
)


class ChangeQuestion(FocusedQuestion):
    """The plan has made a 0/1 column of each condition, and put both and their product in the model."""

    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return plan.spec.change is not None

    @property
    def limits(self) -> Limits:
        return super().limits | {"earlier_trends": "unsafe"}

    def comparisons(self, study: Study) -> list[Effect]:
        group, after = (Change(column, "level", level="1", reference="0") for column in self.plan.roles.asked)
        change = Change(group.variable, "level", level="1", reference="0", partner=after)
        effect = effect_of(study.reported, change)
        if effect is None:
            raise ReportgenError(
                f"{self.plan.spec.origin.place('change')}: this needs rows before and after, both "
                "in the group and outside it, and no other term that tells the same. Check both conditions."
            )
        return [effect]

    def periods(self, study: Study) -> tuple[PeriodEffect, ...]:
        return around_a_change(study, self.comparisons(study)[0].change)

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> ChangeDetails:
        assert answer and self.plan.spec.change
        changed, after = (condition_of(self.plan.derive[column]) for column in self.plan.roles.asked)
        found = change_details(study, answer.effect, self.held_constant(study, answer.effect))
        other_level = _other_level(study, changed)
        found = replace(found, start=_as_stated(study, after, found.start))
        return replace(
            found, changed=changed, other_level=other_level, after=after, label=self.plan.spec.change.label
        )


def _as_stated(study: Study, after: Condition, start: float) -> float:
    """Where periods are years apart, the line between two could fall on the wrong side of the stated one."""
    time = study.plan.roles.time
    match after.clauses:
        case [Clause(column, ">" | ">=" as relation, [value])] if column == time and math.isfinite(start):
            if value.isdigit() and not np.any(study.fit.sample[column] % 1):
                return int(value) + (0.5 if relation == ">" else -0.5)
    return start


def _other_level(study: Study, condition: Condition) -> str | None:
    """So that the report can call the comparison group by its name."""
    rows = study.fit.sample
    match condition.clauses:
        case [Clause(column, "==" | "!=", [named])] if column in rows.columns:
            if len(pd.unique(rows[column])) > 2:  # which spares a pass over the data
                return None
            [cells] = study.plain_figures([(by_level(study, column),)], columns=[column])
            others = {str(level): cell.rows for (level,), cell in cells.items() if level != named}
            if len(others) == 1 and (
                sum(others.values()) >= SMALLEST_GROUP or not study.plan.spec.report.private
            ):
                return next(iter(others))
    return None
