"""The first pass over the data: row counts, ranges and levels, and the refusals that follow from them."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.errors import ReportgenError, located, quoted
from reportgen.fitting.coding import count_levels
from reportgen.fitting.levels import Levels, merge_levels
from reportgen.fitting.moments import Moments
from reportgen.fitting.plan import Plan
from reportgen.fitting.selection import Part, Reason, compared_labels, counts_of, weights_of
from reportgen.formulas.evaluation import find_level, is_category
from reportgen.formulas.nodes import Node, name

LARGEST = 1e120  # its square, summed over any number of rows, is still a float


@dataclass(frozen=True)
class Survey:
    sizes: tuple[int, ...]  # usable rows in each part
    n: int  # the same, with counts
    left_out: Counter[Reason]
    moments: dict[Node, Moments]  # of each outcome and each numeric variable
    levels: dict[Node, Levels]
    lost_outcome: Moments
    labels: dict[str, set[str]]
    log_weights: float

    @property
    def rows(self) -> int:
        return sum(self.sizes)

    def __add__(self, other: Survey) -> Survey:
        return Survey(
            self.sizes + other.sizes,
            self.n + other.n,
            self.left_out + other.left_out,
            {node: found + other.moments[node] for node, found in self.moments.items()},
            {node: merge_levels(found, other.levels[node]) for node, found in self.levels.items()},
            self.lost_outcome + other.lost_outcome,
            {column: found | other.labels[column] for column, found in self.labels.items()},
            self.log_weights + other.log_weights,
        )


def survey_part(plan: Plan, part: Part) -> Survey:
    rows, counts, weights = part.rows, counts_of(part.rows, plan), weights_of(part.rows, plan)
    moments: dict[Node, Moments] = {}
    levels: dict[Node, Levels] = {}
    for formula, place in zip(plan.formulas, plan.places, strict=True):
        with located(place):
            variables = list(map(name, formula.predictors))
            numeric = [node for node in variables if not is_category(rows[node.value])]
            for node in {formula.outcome, formula.level, *numeric} - moments.keys():
                moments[node] = Moments.of(rows.values(node), counts)
            fresh = [node for node in (*formula.factors, *variables) if node not in levels]
            levels |= count_levels(fresh, rows, plan)
    lost = Moments()
    if part.lost:
        lost = Moments.of(part.lost.evaluator(False).numbers(plan.formula.level), counts_of(part.lost, plan))
    n = len(rows) if counts is None else int(counts.sum())
    log_weights = float(np.log(weights).sum()) if weights is not None and counts is None else 0.0
    return Survey((len(rows),), n, part.left_out, moments, levels, lost, part.labels, log_weights)


def check_survey(survey: Survey, plan: Plan) -> list[str]:
    """Refuse what cannot be fitted; return notes on what can."""
    notes = list(_absent_labels(survey, plan))
    if survey.n < 2:
        raise too_few_rows(survey, "any model")
    for formula, place in zip(plan.formulas, plan.places, strict=True):
        outcome = survey.moments[formula.level]
        if outcome.low == outcome.high:
            raise ReportgenError(
                f"{place}: the outcome '{formula.level}' is {outcome.low:g} in every row that is used, "
                "so there is nothing to explain. Check the column and the filter."
            )
    for node, found in survey.moments.items():
        if not found.n:
            raise ReportgenError(f"'{node}' is blank in every row that is used. Leave it out of the model.")
        if not 1 / LARGEST < (max(abs(found.low), abs(found.high)) or 1) < LARGEST:
            raise ReportgenError(f"'{node}' is past the limits of 1e-120 to 1e120. Rescale it with 'derive'.")
    return notes


def too_few_rows(survey: Survey, needed_for: str) -> ReportgenError:
    reasons = ", ".join(
        f"{count:,} for a {reason} in '{column}'" if column else f"{count:,} by the filter"
        for (reason, column), count in survey.left_out.most_common(5)
    )
    advice = f"Left out: {reasons}. Loosen the filter, or set 'missing: indicator' for a column with blanks."
    return ReportgenError(
        f"{survey.n:,} usable row{'s' * (survey.n != 1)}: too few for {needed_for}. "
        + (advice if reasons else "Use more rows or fewer predictors.")
    )


def _absent_labels(survey: Survey, plan: Plan) -> Iterator[str]:
    for column, label in dict.fromkeys(compared_labels(plan)):
        labels: Sequence[str] = sorted(survey.labels.get(column, ()))
        if not labels or find_level(label, list(labels)):
            continue
        folded = {each.casefold(): each for each in labels}
        alike = difflib.get_close_matches(
            label.casefold(), folded, 1, 1.0 if any(map(str.isdigit, label)) else 0.8
        )
        near = [folded[each] for each in alike]
        if near or not survey.n:
            hint = f"Did you mean '{near[0]}'?" if near else f"Its labels are {quoted(labels)}."
            raise ReportgenError(f"{plan.spec.origin.name}: no row has '{label}' in '{column}'. {hint}")
        yield f"The spec compares '{column}' with '{label}', a label that no row has."
