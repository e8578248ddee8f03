"""Derive, filter, and leave out the rows that cannot be used, counting each under one reason."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import numpy as np

from reportgen.errors import ReportgenError, located
from reportgen.fitting.levels import BLANK, Levels, level_counts
from reportgen.fitting.plan import Plan
from reportgen.fitting.rows import Rows
from reportgen.formulas.evaluation import as_category, blank
from reportgen.formulas.nodes import Node, name
from reportgen.progress import Progress, silent
from reportgen.tables import label_of

T = TypeVar("T")
MAX_COUNT = 1e9
Reason = tuple[str, str | None]  # why a row is left out, and the column at fault


@dataclass(frozen=True)
class Part:
    """The usable rows of one part of the data."""

    rows: Rows
    lost: Rows | None = None  # rows that lack only a predictor
    left_out: Counter[Reason] = field(default_factory=Counter)
    labels: dict[str, set[str]] = field(default_factory=dict)  # before the filter, of compared columns
    groups: Levels = field(default_factory=dict)  # of `by`, after the filter
    index: int = 0
    file: str | None = None  # where the data is in several


class Parts(Protocol):
    """What an engine provides: a task's result for each part, in order."""

    def map(self, step: str, task: Callable[[Part], T], every_column: bool = False) -> Iterator[T]: ...


@dataclass(frozen=True)
class InMemory:
    part: Part
    progress: Progress = silent

    def map(self, step: str, task: Callable[[Part], T], every_column: bool = False) -> Iterator[T]:
        self.progress(step)
        yield task(self.part)


def compared_labels(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each (column, label) that an expression of the spec compares."""
    for root in (*plan.outcomes, *plan.factors, *plan.derive.values(), *filter(None, [plan.filter])):
        for node in root.walk():
            if node.applies("==", "!=", "in"):
                for column, other in (node.args, node.args[::-1]):
                    if column.kind == "name" and plan.is_category(column) and not other.names():
                        values = (part.value for part in other.walk() if part.kind in ("text", "number"))
                        yield from ((column.value, v if isinstance(v, str) else label_of(v)) for v in values)


def select(rows: Rows, plan: Plan) -> Part:
    left_out: Counter[Reason] = Counter()
    compared = {column for column, _ in compared_labels(plan)}
    wider = (
        with_derived(rows, plan, strict=set()) if compared or plan.filter or plan.group is not None else rows
    )
    labels = {column: set(wider[column].categories) for column in compared if column in wider.columns}
    if plan.group is not None:
        groups = as_category(wider[plan.roles["by"]], plan.roles["by"])
        members = np.asarray(groups == plan.group) | (blank(groups) & (plan.group == BLANK))
        rows, wider = _keeping(rows, members), _keeping(wider, members)
    if plan.filter:
        with located(plan.spec.origin.place("filter")):
            truth = wider.values(plan.filter)
        left_out["filter", None] = int(np.sum(truth == 0))
        left_out["filter unknown", None] = int(np.isnan(truth).sum())
        rows = _keeping(rows, np.abs(truth) > 0)
    rows = with_derived(rows, plan, strict=plan.sources(plan.used))
    by = plan.roles.get("by")
    sizes = level_counts(as_category(rows[by], by), None) if by else {}
    usable = np.ones(len(rows), bool)

    def drop(reason: Reason, faulty: np.ndarray) -> None:
        if faulty.any():
            left_out[reason] += int(np.sum(faulty & usable))
            usable[faulty] = False

    required = [name(column) for role, column in plan.roles.items() if role not in ("focus", "id", "by")]
    for node in (*plan.outcomes, *required):
        for column, faulty in _blanks(rows, node, plan):
            drop(("blank", column), faulty)
    if weights := plan.roles.get("weights") or plan.roles.get("counts"):
        _check_weights(rows, weights, plan)
        drop(("zero weight", weights), rows[weights] == 0)
    restorable = usable.copy()
    for factor in plan.factors:
        for column, faulty in _blanks(rows, factor, plan):
            if plan.variable(column).missing == "drop":
                drop(("blank", column), faulty)
    lost = np.flatnonzero(restorable & ~usable)
    return Part(_keeping(rows, usable), rows.take(lost), +left_out, labels, sizes)


def with_derived(rows: Rows, plan: Plan, strict: set[str]) -> Rows:
    for column, node in plan.derive.items():
        if all(source in rows.columns for source in node.names()):
            rows = rows.setting({column: plan.derived(column, rows, column in strict)})
    return rows


def _keeping(rows: Rows, keep: np.ndarray) -> Rows:
    return rows if keep.all() else rows.take(np.flatnonzero(keep))


def _blanks(rows: Rows, node: Node, plan: Plan) -> Iterator[tuple[str, np.ndarray]]:
    """For each column of the expression, the rows where its blank leaves the expression without a value."""
    for column in node.names():
        faulty = blank(rows[column])
        if faulty.any():
            with located(plan.places[plan.primary]):
                yield column, faulty & blank(rows.evaluator(strict=False).column(node))


def _check_weights(rows: Rows, column: str, plan: Plan) -> None:
    values, counts = rows[column], "counts" in plan.roles
    faulty = (values < 0) | (counts & ((values % 1 > 0) | (values > MAX_COUNT)))
    if faulty.any():
        rule = (
            ("A count must be a whole number from 0 to a billion")
            if counts
            else "A weight cannot be negative"
        )
        raise ReportgenError(
            f"{plan.spec.origin.place('weights')}: '{column}' is {values[faulty][0]:g} in row "
            f"{rows.numbers[faulty][0]}. {rule}: mend the cell, or leave the row out with 'filter'."
        )


def weights_of(rows: Rows, plan: Plan) -> np.ndarray | None:
    return rows.columns.get(plan.roles.get("weights") or plan.roles.get("counts") or "")


def counts_of(rows: Rows, plan: Plan) -> np.ndarray | None:
    return rows.columns.get(plan.roles.get("counts", ""))
