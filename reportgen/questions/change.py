"""`change`: what a change did to the group that had it, set against the rest over the same time."""

from __future__ import annotations

from dataclasses import replace

from reportgen.analysis.effects.contrasts import effect_of
from reportgen.analysis.effects.over_time import change_details
from reportgen.analysis.effects.periods import around_a_change
from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.errors import ReportgenError
from reportgen.questions.conditions import condition_of
from reportgen.questions.focused import FocusedQuestion
from reportgen.questions.question import Limits
from reportgen.results import Answer, Association, Change, ChangeDetails, Effect, PeriodEffect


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
        return replace(found, changed=changed, after=after, label=self.plan.spec.change.label)
