"""Before a fit: refuse outcomes that its family cannot take, and set aside levels with no events."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pandas as pd

from reportgen.data.levels import labels_of
from reportgen.data.parts import Part, Parts
from reportgen.data.plan import Plan
from reportgen.data.small_cells import without_small_cells
from reportgen.errors import ReportgenError
from reportgen.formulas.evaluation import MAX_LEVELS, as_category
from reportgen.formulas.nodes import LEARNT, Node
from reportgen.results import BLANK

PartsOf: TypeAlias = Callable[[Plan], Parts]
Spans: TypeAlias = dict[tuple[Node, str], tuple[float, float]]  # the lowest and highest outcome in each level
MAX_ROUNDS = 5  # setting one level aside can leave another with no events
_MANY_VALUES = "(many values)"  # stands for the levels of a number that has more than two


def with_informative_rows(plan: Plan, parts_of: PartsOf) -> tuple[Plan, Parts]:
    plan = without_small_cells(plan, parts_of)
    parts, bounds = parts_of(plan), plan.formula.traits.bounds
    for _ in range(MAX_ROUNDS if bounds else 0):
        spans: Spans = {}
        for piece in parts.map("Checking the outcome", partial(_spans, plan)):
            for key, (low, high) in piece.spans.items():
                old = spans.get(key, (low, high))
                spans[key] = min(old[0], low), max(old[1], high)
        spans = _without_measurements(spans, plan)
        fixed = {key for key, (low, high) in spans.items() if low == high and low in bounds}
        # Where that leaves a category one level or none, it separates the outcome, and the fit will say so.
        left = [factor for factor, level in spans.keys() - fixed]
        found = [
            key for key in spans if key in fixed and left.count(key[0]) > (key[0].names() == (plan.focus,))
        ]
        if not found:
            break
        always_yes = (*plan.always_yes, *(key for key in found if spans[key][0]))
        plan = replace(plan, uninformative=(*plan.uninformative, *found), always_yes=always_yes)
        plan = without_small_cells(plan, parts_of)  # the rows set aside may have left a cell small
        parts = parts_of(plan)
    return plan, parts


@dataclass(frozen=True)
class _Piece:
    """Opaque to Dask, which would send a bare dictionary's nodes back as plain tuples."""

    spans: Spans


def _spans(plan: Plan, part: Part) -> _Piece:
    rows, every = part.rows, part.every_row
    spans: Spans = {}
    for node in () if plan.formula.has_trials else plan.outcomes:  # selection has checked the trials
        faulty, advice = plan.formula.traits.fault_in(values := every.values(node))
        if faulty.any():
            raise ReportgenError(
                f"{plan.spec.origin.place('family')}: '{node}' is {values[faulty][0]:g} in row "
                f"{every.numbers[faulty][0]}. {advice}"
            )
    outcome = rows.values(plan.formula.outcome)
    for factor in plan.factors:
        if plan.is_category(factor):
            labels = labels_of(factor, rows.evaluator())
            if len(labels.categories) <= MAX_LEVELS and not any(n.calls(*LEARNT) for n in factor.walk()):
                spans |= _level_spans(factor, labels, outcome)
        elif factor.kind == "name" and plan.formula.has_intercept and (factor,) in plan.formula.terms:
            # A number with two values, such as 0 and 1, fits just as a category would.
            values = rows[factor.value]
            if _has_two_values(values[:100]) and _has_two_values(values):
                spans |= _level_spans(factor, as_category(values, factor), outcome)
            else:
                spans[factor, _MANY_VALUES] = (-np.inf, np.inf)
    return _Piece(spans)


def _has_two_values(values: np.ndarray) -> bool:
    return len(pd.unique(values[~np.isnan(values)])) <= 2


def _level_spans(factor: Node, labels: pd.Categorical, outcome: np.ndarray) -> Spans:
    names = [*labels.categories.tolist(), BLANK]
    low, high = np.full(len(names), np.inf), np.full(len(names), -np.inf)
    np.minimum.at(low, labels.codes, outcome)
    np.maximum.at(high, labels.codes, outcome)
    return {(factor, names[i]): (low[i], high[i]) for i in np.flatnonzero(low <= high)}


def _without_measurements(spans: Spans, plan: Plan) -> Spans:
    """A number may have two values in each part of the data, and more in the whole."""
    values = Counter(factor for factor, level in spans if level != BLANK and not plan.is_category(factor))
    measured = {factor for factor, level in spans if values[factor] > 2 or level == _MANY_VALUES}
    return {key: span for key, span in spans.items() if key[0] not in measured}
