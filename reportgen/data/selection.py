"""Derive, filter, and leave out the rows that cannot be used, counting each under one reason."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from reportgen.data.derivation import lacks_earlier_period, with_derived, with_lags, with_order
from reportgen.data.exposure import exposure_column
from reportgen.data.levels import Levels, has_level, labels_of, level_counts
from reportgen.data.parts import Exclusion, Part
from reportgen.data.plan import Plan
from reportgen.data.rollout import Treated, schedule_of, unmatched
from reportgen.data.rows import Rows
from reportgen.data.small_cells import in_small_cell
from reportgen.data.trials import check_trials
from reportgen.errors import ReportgenError, located
from reportgen.formulas.evaluation import as_category, blank, is_category
from reportgen.formulas.nodes import Node, name
from reportgen.messages import Message
from reportgen.tables import label_of

MAX_COUNT = 1e9
MAX_ARMS = 12


def compared_labels(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each (column, label) that an expression of the spec compares."""
    roots = (*plan.outcomes, *plan.factors, *plan.derive.values(), *filter(None, [plan.filter]))
    for node in (part for root in roots for part in root.walk() if part.applies("==", "!=", "in")):
        for column, other in (node.args, node.args[::-1]):
            if column.kind == "name" and plan.is_category(column) and not other.names():
                values = (part.value for part in other.walk() if part.kind in ("text", "number"))
                yield from ((column.value, label_of(value)) for value in values)


def select(rows: Rows, plan: Plan) -> Part:
    rows = with_lags(with_order(rows, plan), plan)
    history = rows if plan.lags else None
    compared = {column for column, _ in compared_labels(plan)}
    is_survey = plan.weights.kind == "survey"
    wider = rows
    if compared or plan.filter or plan.group is not None or is_survey:
        wider = with_derived(rows, plan, strict=())
    labels = {column: set(wider[column].categories) for column in compared if column in wider.columns}
    rows, left_out = _filtered(rows, wider, plan)
    rows = with_derived(rows, plan, strict=plan.sources(plan.used))
    rows = rows.only([column for column in rows.columns if column not in plan.ignored or column in plan.used])
    sieve = _Sieve(rows, plan, left_out)
    sieve.drop_incomplete()
    restorable = sieve.usable.copy()
    sieve.drop_blank_predictors()
    small = in_small_cell(rows, plan)
    lost = rows.take(np.flatnonzero(restorable & ~sieve.usable & ~small))
    sieve.drop(Exclusion("small cell"), small)
    treated = sieve.set_aside_treated() if plan.roles.after else None
    complete = sieve.usable.copy()
    sieve.drop_uninformative()
    uninformative = rows.where(complete & ~sieve.usable) if plan.absorbed else None
    by = plan.roles.by
    return Part(
        rows=rows.where(sieve.usable),
        lost=lost,
        surveyed=wider if is_survey else None,
        left_out=+sieve.left_out,
        labels=labels,
        groups=level_counts(as_category(rows[by], by), None) if by else {},
        arms=_arms(rows, plan),
        uninformative=uninformative,
        history=history,
        treated=treated,
    )


def _filtered(rows: Rows, wider: Rows, plan: Plan) -> tuple[Rows, Counter[Exclusion]]:
    """`wider` is the same rows with their derived columns."""
    if plan.group is not None:
        groups = as_category(wider[str(plan.roles.by)], plan.roles.by)
        members = has_level(groups, plan.group)
        rows, wider = rows.where(members), wider.where(members)
    if not plan.filter:
        return rows, Counter()
    with located(plan.spec.origin.place("filter")):
        truth = wider.values(plan.filter)
    counts = {
        Exclusion("filter"): int(np.sum(truth == 0)),
        Exclusion("filter unknown"): int(np.isnan(truth).sum()),
    }
    return rows.where(np.abs(truth) > 0), Counter(counts)


def _arms(rows: Rows, plan: Plan) -> Levels:
    if not (plan.spec.randomised and plan.focus):
        return {}
    values = rows[plan.focus]
    if not is_category(values) and len(pd.unique(values)) > MAX_ARMS:
        return {}
    return level_counts(as_category(values, plan.focus), plan.weights.counts(rows))


class _Sieve:
    def __init__(self, rows: Rows, plan: Plan, left_out: Counter[Exclusion]) -> None:
        self.rows, self.plan, self.left_out = rows, plan, left_out
        self.usable = np.ones(len(rows), bool)

    def drop(self, exclusion: Exclusion, faulty: np.ndarray) -> None:
        if faulty.any():
            self.left_out[exclusion] += int(np.sum(faulty & self.usable))
            self.usable &= ~faulty

    def drop_incomplete(self) -> None:
        """Rows that no refit could restore."""
        plan = self.plan
        if plan.weights.kind == "trials":
            trials = str(plan.weights.column)
            check_trials(self.rows, plan)
            self.drop(Exclusion("no trials", trials), self.rows[trials] == 0)
        offsets = [offset for formula in plan.formulas for offset in formula.offsets]
        for node in (*plan.outcomes, *offsets, *map(name, (*plan.absorbed, *plan.roles.required))):
            self._drop_blanks(node, node.names())
        if column := plan.spec.exposure and exposure_column(plan.formula):
            _check_exposure(self.rows.where(self.usable), column, plan)
        if column := plan.weights.column:
            _check_weights(self.rows, column, plan)
            self.drop(Exclusion("zero weight", column), self.rows[column] == 0)
        for column in plan.model_columns if plan.lags else ():
            if column in plan.lags or plan.variable(column).missing == "drop":
                gaps = lacks_earlier_period(self.rows, plan, column)
                self.drop(Exclusion("no earlier period", column), gaps)

    def drop_blank_predictors(self) -> None:
        for factor in self.plan.factors:
            self._drop_blanks(
                factor, tuple(c for c in factor.names() if self.plan.variable(c).missing == "drop")
            )

    def _drop_blanks(self, node: Node, columns: tuple[str, ...]) -> None:
        """Rows where a blank in one of the columns leaves the expression without a value."""
        for column in columns:
            if (faulty := blank(self.rows[column])).any():
                with located(self.plan.place):
                    faulty &= blank(self.rows.evaluator(strict=False).column(node))
                gaps = lacks_earlier_period(self.rows, self.plan, column)
                self.drop(Exclusion("no earlier period", column), faulty & gaps)
                self.drop(Exclusion("blank", column), faulty)

    def set_aside_treated(self) -> Treated:
        """A roll-out's model sees none of them. Those that it could not predict are left out."""
        rows, plan = self.rows, self.plan
        schedule = schedule_of(rows, plan)
        self._drop_eventless_levels()
        is_treated = rows[str(plan.roles.after)] == 1
        untreated = self.usable & ~is_treated
        subjects = rows.keys([schedule.subject])
        informative = untreated.copy()
        for column in plan.absorbed if plan.formula.traits.counts else ():
            informative &= ~self._has_no_events(column, untreated)
        eventless = np.setdiff1d(subjects[untreated], subjects[informative])
        times = np.unique(rows[schedule.time][self.usable & is_treated])
        periods_left_out = len(np.setdiff1d(times, rows[schedule.time][informative]))
        for reason, column, faulty in unmatched(rows, informative, plan, eventless):
            self.drop(Exclusion(reason, column), faulty & is_treated)
        found = rows.where(self.usable & is_treated)
        if not len(found):
            raise ReportgenError(
                f"{plan.spec.origin.place('change')}: no row where {plan.roles.after} has anything to be "
                "compared with. A roll-out needs subjects that are seen both before and after their change, "
                "and others that are untreated meanwhile. Check the condition and the filter.",
                plainly=Message("rollout.group.no_comparison"),
            )
        self.usable &= ~is_treated
        return Treated(found, schedule, eventless, periods_left_out)

    def drop_uninformative(self) -> None:
        """In a model of chances or counts, a level with no events has no finite coefficient."""
        self._drop_eventless_levels()
        for column in self.plan.absorbed if self.plan.formula.traits.counts else ():
            self.drop(Exclusion("no information", column), self._has_no_events(column, self.usable))

    def _drop_eventless_levels(self) -> None:
        for factor, level in self.plan.uninformative:
            if self.plan.is_category(factor):
                labels = labels_of(factor, self.rows.evaluator(strict=False))
            else:  # a number with two values
                labels = as_category(self.rows[factor.value], factor)
            self.drop(Exclusion("no information", factor.names()[0]), has_level(labels, level))

    def _has_no_events(self, column: str, among: np.ndarray) -> np.ndarray:
        outcome = self.rows.evaluator(strict=False).numbers(self.plan.formula.outcome)
        codes = pd.factorize(self.rows[column], use_na_sentinel=False)[0]
        return np.bincount(codes, among & (outcome != 0))[codes] == 0


def _check_exposure(rows: Rows, column: str, plan: Plan) -> None:
    """Its log is the offset, but the spec has no such log for an error to point to."""
    if not is_category(rows[column]) and (faulty := rows[column] <= 0).any():
        raise ReportgenError(
            f"{plan.spec.origin.place('exposure')}: '{column}' is {rows[column][faulty][0]:g} in row "
            f"{rows.numbers[faulty][0]}, which leaves no rate. "
            f"Leave such rows out with: filter: {name(column)} > 0"
        )


def _check_weights(rows: Rows, column: str, plan: Plan) -> None:
    values = rows[column]
    faulty, rule = values < 0, "A weight cannot be negative"
    if plan.weights.kind == "counts":
        faulty |= (values % 1 > 0) | (values > MAX_COUNT)
        rule = "A count must be a whole number from 0 to a billion"
    if faulty.any():
        raise ReportgenError(
            f"{plan.spec.origin.place('weights')}: '{column}' is {values[faulty][0]:g} in row "
            f"{rows.numbers[faulty][0]}. {rule}: mend the cell, or leave the row out with 'filter'."
        )
