"""`revenue: true`: the focus is a price and the outcome a quantity, so what does a rise do to revenue?"""

from __future__ import annotations

from typing import Any

from reportgen.analysis.study import Study
from reportgen.data.plan import Plan
from reportgen.errors import ReportgenError
from reportgen.questions.effect import EffectQuestion, elasticity_over
from reportgen.questions.question import Limits
from reportgen.results import Answer, Association, Effect, PriceDetails, Range


class PriceQuestion(EffectQuestion):
    @staticmethod
    def is_asked(plan: Plan) -> bool:
        return plan.spec.revenue

    @property
    def limits(self) -> Limits:
        return super().limits | {"revenue": "unsafe"}

    def comparisons(self, study: Study) -> list[Effect]:
        effects = super().comparisons(study)
        price, quantity = study.variables[str(self.plan.focus)], study.variables.outcome
        place = self.plan.spec.origin.place("revenue")
        if any(effect.change.kind == "level" for effect in effects) or not price.low > 0:
            raise ReportgenError(f"{place}: the focus '{price.name}' must be a price: a number above zero.")
        if quantity.low < 0 or quantity.kind == "date":
            raise ReportgenError(
                f"{place}: the outcome '{quantity.name}' must be a quantity: never negative."
            )
        return effects

    def details(
        self, study: Study, answer: Answer | None, associations: tuple[Association, ...]
    ) -> PriceDetails:
        assert answer
        found: dict[str, Any] = vars(super().details(study, answer, associations)) | {"question": "price"}
        return PriceDetails(**found, revenue=revenue_change(study, answer.effect))

    def elasticity(self, study: Study, effect: Effect) -> Range | None:
        return elasticity_over(effect, _rise(study, effect))


def revenue_change(study: Study, effect: Effect) -> Range | None:
    """In price times quantity, as a share. For a step in price, it is taken at the average price."""
    quantity = effect.percent
    if quantity is None and study.variables.outcome.kind == "share":
        quantity = Range(*(end / effect.base for end in vars(effect.amount).values()))
    if quantity is None:
        return None
    rise = _rise(study, effect)
    return Range(*((1 + rise) * (1 + end) - 1 for end in (quantity.estimate, quantity.low, quantity.high)))


def _rise(study: Study, effect: Effect) -> float:
    change = effect.change
    if change.kind == "percent":
        return change.size / 100
    return change.size / study.variables[change.variable].mean
