"""`scenarios` or `validation` with no focus: how well the outcome can be predicted."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.questions.drivers import leading_effects
from reportgen.questions.question import Question
from reportgen.results import Answer, Association, Effect, PredictionDetails


class PredictionQuestion(Question):
    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return plan.spec.asks_for_predictions

    def effects(self, study: Study) -> list[Effect]:
        """Rows or links that upset these upset the predictions too."""
        return leading_effects(study)

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> PredictionDetails:
        return PredictionDetails()
