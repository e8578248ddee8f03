"""`focus: a:b`: how the gap between the two levels of one variable differs between the two of another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.analysis.effects.changes import two_levels
from reportgen.analysis.effects.contrasts import contrast_of, effect_of, effects_of
from reportgen.analysis.effects.levels import members, value_for
from reportgen.analysis.effects.over_time import change_details, two_by_two
from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.errors import ReportgenError
from reportgen.questions.focused import FocusedQuestion
from reportgen.questions.question import Limits
from reportgen.results import Answer, Association, Change, Effect, GapDetails


class GapQuestion(FocusedQuestion):
    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return len(plan.roles.asked) == 2

    @property
    def limits(self) -> Limits:
        return super().limits | {"earlier_trends": "unsafe"}

    def comparisons(self, study: Study) -> list[Effect]:
        first, second = (self._levels_of(study, column) for column in self.plan.roles.asked)
        if period := _in_order_of_time(study, second):
            second = period
        elif period := _in_order_of_time(study, first):
            first, second = second, period
        effect = effect_of(study.reported, replace(first, partner=second))
        return [effect] if effect else []

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> GapDetails:
        assert answer and answer.effect.change.partner
        change, held_constant = answer.effect.change, self.held_constant(study, answer.effect)
        if _in_order_of_time(study, answer.effect.change.partner):
            return change_details(study, answer.effect, held_constant)
        return GapDetails(
            held_constant=held_constant, groups=two_by_two(study, change), gaps=_each_gap(study, change)
        )

    def _levels_of(self, study: Study, column: str) -> Change:
        if found := two_levels(study, column):
            return found
        raise ReportgenError(
            f"{self.plan.spec.origin.place('focus')}: a product in focus takes two columns with two values "
            f"each, and '{column}' is not one. Name one of them alone, and the report shows how it varies "
            "with the other."
        )


def _each_gap(study: Study, change: Change) -> tuple[Effect, ...]:
    assert change.partner
    fitted, second, contrasts = study.reported, change.partner.variable, []
    for level in (change.partner.reference, change.partner.level):
        rows = fitted.rows.setting({second: value_for(str(level), fitted, second)})
        if not (contrast := contrast_of(fitted, replace(change, partner=None), rows)):
            return ()
        contrasts.append(contrast)
    return tuple(effects_of(fitted, contrasts))


def _in_order_of_time(study: Study, levels: Change) -> Change | None:
    """The later level against the earlier, if `data.time` shows that all of one come after the other."""
    if not study.plan.roles.time:
        return None
    times = study.reported.rows[study.plan.roles.time]
    for later, earlier in ((levels.level, levels.reference), (levels.reference, levels.level)):
        late, early = (times[members(level, study.reported, levels.variable)] for level in (later, earlier))
        if np.fmin.reduce(late, initial=np.inf) > np.fmax.reduce(early, initial=-np.inf):
            return replace(levels, level=later, reference=earlier)
    return None
