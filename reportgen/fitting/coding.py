"""What each factor needs from the data (levels, centres, knots), and its values given that."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.fitting.levels import BLANK, Levels, level_counts, present
from reportgen.fitting.moments import Moments, quantiles
from reportgen.fitting.plan import Plan, is_condition
from reportgen.fitting.rows import Rows
from reportgen.fitting.selection import Part, Parts, counts_of
from reportgen.formulas.evaluation import MAX_LEVELS, Evaluator, find_level, is_category, too_many_levels
from reportgen.formulas.nodes import LEARNT, Node
from reportgen.formulas.transforms import Learnt, knot_quantiles
from reportgen.tables import label_of


@dataclass(frozen=True)
class Coding:
    levels: Mapping[Node, tuple[str, ...]] = field(default_factory=dict)  # the reference first
    learnt: Mapping[Node, Learnt] = field(default_factory=dict)

    def values(self, factor: Node, rows: Rows, strict: bool = True) -> np.ndarray:
        """Level positions for a category, else numbers. Any blank still here has an indicator, and is 0."""
        evaluator = Evaluator(rows.columns, rows.numbers, self.learnt, np.bool_(strict))
        if factor in self.levels:
            return self._positions(factor, _labelled(factor, evaluator), rows, strict)
        values = evaluator.numbers(factor)
        gaps = np.isnan(values)
        if gaps.any():
            given = ~np.any([pd.isna(rows[column]) for column in factor.names()], axis=0)
            return np.where(gaps.T & ~given, 0.0, values.T).T
        return values

    def _positions(self, factor: Node, labels: pd.Categorical, rows: Rows, strict: bool) -> np.ndarray:
        position = {level: i for i, level in enumerate(self.levels[factor])}
        found = np.array(
            [position.get(label, -1) for label in [*labels.categories.tolist(), BLANK]], np.int16
        )
        positions = found[labels.codes]
        if strict and len(positions) and positions.min() < 0:
            at = int(positions.argmin())
            raise ReportgenError(
                f"row {rows.numbers[at]}: the model has seen no '{labels[at]}' in '{factor}'. "
                + suggestion(str(labels[at]), position)
            )
        return positions


def _labelled(factor: Node, evaluator: Evaluator) -> pd.Categorical:
    values = evaluator.column(factor)
    if is_category(values):
        return values
    return pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(np.int8), ["False", "True"])


def count_levels(factors: Iterable[Node], rows: Rows, plan: Plan) -> dict[Node, Levels]:
    found = {}
    counts = counts_of(rows, plan)
    for factor in filter(plan.is_category, factors):
        if any(node.calls(*LEARNT) for node in factor.walk()):
            if not is_condition(factor):
                raise ReportgenError(
                    f"'{factor}' makes a category of a rescaled number. Use the number itself."
                )
            continue  # its levels are not known yet, and a 0/1 number serves as well
        labels = _labelled(factor, rows.evaluator())
        if len(labels.categories) > MAX_LEVELS:
            labels = labels.remove_unused_categories()
        if len(labels.categories) > MAX_LEVELS:
            raise too_many_levels(factor, len(labels.categories))
        found[factor] = level_counts(labels, counts)
    return found


def ordered_levels(factor: Node, counted: Levels, plan: Plan, strict: bool = True) -> tuple[str, ...]:
    """The levels that have rows, with the reference first."""
    levels, n = present(counted), sum(counted.values())
    if strict and len(levels) > max(0.9 * n, 8):
        raise too_many_levels(factor, len(levels))
    reference = factor.option("reference")
    if reference is None and (factor.args[0] if factor.calls("C") else factor).kind == "name":
        reference = plan.variable(factor.names()[0]).reference
    if reference is not None:
        found = find_level(reference if isinstance(reference, str) else label_of(reference), levels)
        if found is None and strict and (plan.group is None or plan.focus in factor.names()):
            raise ReportgenError(
                f"the reference '{reference}' is not a level of '{factor}' in the rows used. "
                f"Choose from {quoted(levels, 30)}."
            )
        levels.sort(key=lambda label: label != found)
    return tuple(levels)


def with_outcomes_learnt(plan: Plan, parts: Parts) -> Plan:
    """scale(y) takes its centre and scale into itself, and is from then on a column like any other."""
    learnt = learn(plan.outcomes, parts, plan)

    def fixed(node: Node) -> Node:
        constants = [Node("learnt", learnt[node])] if node in learnt else []
        return node._replace(args=(*map(fixed, node.args), *constants))

    return replace(plan, formulas=tuple(replace(f, outcome=fixed(f.outcome)) for f in plan.formulas))


def learn(nodes: Iterable[Node], parts: Parts, plan: Plan) -> dict[Node, Learnt]:
    """Centres, scales and knots, over all the rows, with one pass for each depth of nesting."""
    waiting = list(dict.fromkeys(part for node in nodes for part in node.walk() if part.calls(*LEARNT)))
    learnt: dict[Node, Learnt] = {}
    while waiting:
        ready = [node for node in waiting if not set(node.args[0].walk()) & set(waiting)]
        readers = [partial(_argument, node, dict(learnt), plan) for node in ready]
        found = zip(*parts.map("Centring", partial(_moments, readers)), strict=True)
        for node, reader, pieces in zip(ready, readers, found, strict=True):
            moments = sum(pieces, Moments())
            if node.calls("bs"):
                if not moments.low < moments.high:
                    raise ReportgenError(
                        f"'{node.args[0]}' never varies, so {node} has no shape. Leave it out."
                    )
                learnt[node] = tuple(quantiles(parts, reader, knot_quantiles(node), moments))
            else:
                # patsy's standardize divides by n, and R's scale by n - 1.
                spread = {"center": 1.0, "scale": moments.sd}.get(node.value)
                learnt[node] = moments.mean, spread or (moments.squares / max(moments.n, 1)) ** 0.5 or 1.0
        waiting = [node for node in waiting if node not in learnt]
    return learnt


def _argument(
    node: Node, learnt: dict[Node, Learnt], plan: Plan, part: Part
) -> tuple[np.ndarray, np.ndarray | None]:
    rows = part.rows
    return Evaluator(rows.columns, rows.numbers, learnt).numbers(node.args[0]), counts_of(rows, plan)


def _moments(readers: list[partial], part: Part) -> list[Moments]:
    return [Moments.of(*reader(part)) for reader in readers]
