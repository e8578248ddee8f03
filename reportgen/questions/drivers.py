"""No focus: which variables go with the outcome most."""

from __future__ import annotations

from reportgen.analysis.effects.associations import effects_for
from reportgen.analysis.effects.plain import plain_figures_by
from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.questions.limits import for_a_ranking, for_one_figure
from reportgen.questions.question import Limits, Question
from reportgen.results import Answer, Association, DriversDetails, Effect

LEADERS = 3


class DriversQuestion(Question):
    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return True

    @property
    def limits(self) -> Limits:
        if len(self.plan.formula.predictors) == 1:
            return for_one_figure(self.plan) | {"comparable": None, "borderline": None}
        return for_a_ranking()

    def effects(self, study: Study) -> list[Effect]:
        return leading_effects(study)

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> DriversDetails:
        clear = [each.variable for each in associations if each.stands_out and each.effects]
        return DriversDetails(leaders=tuple(plain_figures_by(study, column) for column in clear[:LEADERS]))


def leading_effects(study: Study) -> list[Effect]:
    """The surest effect of each of the variables that explain most."""
    ranked = [column for share in study.shares for column in share.variables]
    found = []
    for column in ranked[:LEADERS]:
        if effects := effects_for(study, column):
            found.append(max(effects, key=lambda effect: effect.sureness))
    return found
