"""A link that differs with another column."""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations

from reportgen.analysis.effects.contrasts import contrast_of, effects_of
from reportgen.analysis.effects.levels import fewest_compared
from reportgen.analysis.effects.slopes import places_of, rows_at
from reportgen.analysis.study import Study
from reportgen.checks.bend.along_itself import slopes_differ
from reportgen.checks.finding import Finding
from reportgen.models.refit import SampleFit
from reportgen.results import SMALLEST_GROUP, Change, Effect, Harm
from reportgen.verdict import thresholds

MOST_PLACES = 8  # as many as a chart has room for


def with_another(study: Study, answer: Effect, other: str, strong: bool) -> Finding | None:
    focus = answer.change.variable
    if answer.change.partner:  # a difference in differences cancels a gap that varies with something else
        return None
    flexible = _with_product(study, focus, other)
    if flexible and _product_could_be_chance(flexible, focus, other):
        return None  # it showed only in what another pattern had left
    effects = _by_another(study, flexible, answer.change, other) if flexible else ()
    if not strong and not any(slopes_differ(*pair, answer) for pair in combinations(effects, 2)):
        return None
    # An unused column may be a result of the outcome, and would then differ in just this way.
    trusted = other in {*study.formula.inputs, *(study.plan.considered or ())}
    harm: Harm = "care" if trusted else "noted"
    return Finding("bend", "depends", harm, other, others=(focus,), effects=effects)


def _with_product(study: Study, focus: str, other: str) -> SampleFit | None:
    formula = study.formula
    if other not in formula.predictors:
        return None
    return study.search.refit(formula.adding((formula.factors_of(focus)[0], formula.factors_of(other)[0])))


def _product_could_be_chance(flexible: SampleFit, focus: str, other: str) -> bool:
    columns = flexible.model.design.columns_of_product(focus, other)
    return flexible.model.test_columns(columns, classical=True).p_value > thresholds.SIGNIFICANT


def _by_another(study: Study, flexible: SampleFit, change: Change, other: str) -> tuple[Effect, ...]:
    """The effect at several values of another predictor."""
    found = []
    for place in places_of(study, other, change)[:MOST_PLACES]:
        rows = rows_at(study.search.rows, other, place)
        if fewest_compared(flexible, change, rows) >= SMALLEST_GROUP and (
            contrast := contrast_of(flexible, change, rows)
        ):
            found.append(replace(effects_of(flexible, [contrast])[0], at=place.shown))
    return tuple(found) if len(found) > 1 else ()
