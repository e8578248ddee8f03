"""`randomised: true`: what each arm of a trial did, how many rows it lost, and how alike the arms are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from reportgen.analysis.effects.trial import arms_assigned, balance
from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.questions.effect import EffectQuestion
from reportgen.questions.question import Limits
from reportgen.results import MOST_NAMED, Answer, Association, Effect, TrialDetails


class TrialQuestion(EffectQuestion):
    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return plan.spec.randomised

    @property
    def limits(self) -> Limits:
        """The arms are alike by lot, and stay so only if nobody is dropped for their outcome."""
        return super().limits | {
            "comparable": "care",
            "unusual_rows.tail": None,
            "unusual_rows.apart": None,
            "pile_up.zero": "noted",
            "few_rows.group": "noted",  # small arms are by design, and the range allows for them
        }

    def has_reference(self, effects: Sequence[Effect]) -> bool:
        """A few arms can each be set against the first, and so can many that all lie to one side of it."""
        one_sided = {effect.direction for effect in effects} in ({1}, {-1})
        return len(effects) <= MOST_NAMED or one_sided or super().has_reference(effects)

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> TrialDetails:
        assert answer
        found: dict[str, Any] = vars(super().details(study, answer, associations)) | {"question": "trial"}
        arms = next(each.effects for each in associations if each.variable == answer.variable)
        if answer.effect.change.kind != "level":
            return TrialDetails(**found, assigned=(), balance=())
        baseline = () if self.plan.is_further else balance(study, arms)  # one table serves every outcome
        return TrialDetails(**found, assigned=arms_assigned(study, arms), balance=baseline)
