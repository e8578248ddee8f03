"""An effect as an elasticity, and what it means for revenue."""

from __future__ import annotations

import math

from reportgen.analysis.study import Study
from reportgen.currency import is_currency
from reportgen.data.names import names_money, names_price
from reportgen.results import Effect, Range


def elasticity_and_revenue(study: Study, effect: Effect) -> tuple[Range | None, Range | None]:
    """For a percentage on both sides, or for a price: the elasticity, and the change in price
    times quantity.
    """
    change, outcome, percent = effect.change, study.variables.outcome, effect.percent
    variable = study.variables[change.variable]
    is_price = names_price(f"{variable.name} {variable.label}") and variable.low > 0
    is_price &= not (names_money(f"{outcome.name} {outcome.label}") or is_currency(outcome.unit or ""))
    if not percent or change.kind not in ("percent", "step") or not percent.low > -1:
        return None, None
    if not is_price and not (change.kind == "percent" and study.phrases.in_percent):
        return None, None
    rise = change.size / (100 if change.kind == "percent" else variable.mean)
    ends = (percent.estimate, percent.low, percent.high)
    elasticity = Range(*(math.log1p(end) / math.log1p(rise) for end in ends))
    return elasticity, Range(*((1 + rise) * (1 + end) - 1 for end in ends)) if is_price else None
