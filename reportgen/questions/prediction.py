"""`scenarios`, `validation` or `shortlist` with no focus: how well the outcome can be predicted."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.questions.drivers import leading_effects
from reportgen.questions.limits import for_a_ranking
from reportgen.questions.question import Limits, Question
from reportgen.results import Answer, Association, Effect, PredictionDetails


class PredictionQuestion(Question):
    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return plan.spec.asks_for_predictions

    @property
    def limits(self) -> Limits:
        """Predictions need no cause, and need not tell overlapping predictors apart."""
        return for_a_ranking() | {
            "left_out": None,
            "subjects": None,
            "overlap": "noted",
            "drift": "noted"
            if self.plan.roles.fold_time
            else "care",  # a test on later rows has met the trend
            "unusual_rows.few": "care",
            "unusual_rows.apart": "care",
            "accuracy.weak": "unsafe",
            "accuracy.spoiled": "unsafe",
            "ranges": "unsafe",
            "probability.impossible_chances": "unsafe",
            "probability.impossible_counts": "unsafe",
        }

    def effects(self, study: Study) -> list[Effect]:
        """Rows or links that upset these upset the predictions too."""
        return leading_effects(study)

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> PredictionDetails:
        return PredictionDetails()
