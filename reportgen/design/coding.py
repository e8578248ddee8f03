"""What each factor needs from the data (levels, centres, knots), and its values given that."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd

from reportgen.data.levels import Levels, labels_of, present
from reportgen.data.moments import Moments, Values, quantiles
from reportgen.data.parts import Part, Parts
from reportgen.data.plan import Plan
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError, quoted, suggestion
from reportgen.formulas.evaluation import Evaluator, find_level, too_many_levels
from reportgen.formulas.nodes import BASES, LEARNT, Node
from reportgen.formulas.transforms import Learnt, basis_width, knot_quantiles, powers
from reportgen.messages import Message
from reportgen.results import BLANK
from reportgen.tables import label_of


@dataclass(frozen=True)
class Coding:
    levels: Mapping[Node, tuple[str, ...]] = field(default_factory=dict)  # the reference first
    learnt: Mapping[Node, Learnt] = field(default_factory=dict)

    def values(self, factor: Node, rows: Rows, strict: bool = True) -> np.ndarray:
        """Level positions for a category, else numbers. Any blank still here has an indicator, and is 0."""
        evaluator = Evaluator(rows.columns, rows.numbers, self.learnt, np.bool_(strict))
        if factor in self.levels:
            return self._positions(factor, labels_of(factor, evaluator), rows, strict)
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


def ordered_levels(factor: Node, counted: Levels, plan: Plan, strict: bool = True) -> tuple[str, ...]:
    """The levels that have rows, with the reference first."""
    levels, n = present(counted), sum(counted.values())
    if strict and len(levels) > max(0.9 * n, 8):
        raise too_many_levels(factor, len(levels))
    reference = factor.option("reference")
    if reference is None and (factor.args[0] if factor.calls("C") else factor).kind == "name":
        reference = plan.variable(factor.names()[0]).reference
    if reference is None and plan.references.get(factor.names()[0]) in levels:
        reference = plan.references[factor.names()[0]]
    if reference is not None:
        found = find_level(reference if isinstance(reference, str) else label_of(reference), levels)
        if found is None and strict and (plan.group is None or plan.focus in factor.names()):
            raise ReportgenError(
                f"the reference '{reference}' is not a level of '{factor}' in the rows used. "
                f"Choose from {quoted(levels, 30)}.",
                plainly=Message("notes.group.one_sided"),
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
            learnt[node] = _learnt(node, sum(pieces, Moments()), reader, parts)
        waiting = [node for node in waiting if node not in learnt]
    return learnt


def _learnt(node: Node, moments: Moments, values: Values, parts: Parts) -> Learnt:
    if node.calls(*BASES) and not moments.low < moments.high:
        raise ReportgenError(f"'{node.args[0]}' never varies, so {node} has no shape. Leave it out.")
    if node.calls("bs"):
        return tuple(quantiles(parts, values, knot_quantiles(node), moments))
    if node.calls("poly"):
        pieces = parts.map("Centring", partial(_powers, node, values, moments))
        r = np.asarray(np.linalg.qr(np.vstack(list(pieces)), mode="r"))
        if len(r) <= basis_width(node) or np.abs(r.diagonal()).min() < 1e-9 * abs(r[0, 0]):
            raise ReportgenError(
                f"'{node.args[0]}' has too few different values for {node}. Lower the degree."
            )
        orthonormal = np.linalg.inv(r * np.sign(r.diagonal())[:, None])[:, 1:]
        return moments.mean, moments.sd, *orthonormal.ravel().tolist()
    # patsy's standardize divides by n, and R's scale by n - 1.
    spread = {"center": 1.0, "scale": moments.sd}.get(node.value)
    return moments.mean, spread or (moments.squares / max(moments.n, 1)) ** 0.5 or 1.0


def _powers(node: Node, values: Values, moments: Moments, part: Part) -> np.ndarray:
    x, counts = values(part)
    matrix = powers(node, (x - moments.mean) / moments.sd)
    if counts is not None:
        matrix *= np.sqrt(counts)[:, None]
    return np.asarray(np.linalg.qr(matrix[~np.isnan(x)], mode="r"))


def _argument(
    node: Node, learnt: dict[Node, Learnt], plan: Plan, part: Part
) -> tuple[np.ndarray, np.ndarray | None]:
    rows = part.rows
    return Evaluator(rows.columns, rows.numbers, learnt).numbers(node.args[0]), plan.weights.counts(rows)


def _moments(readers: list[partial], part: Part) -> list[Moments]:
    return [Moments.of(*reader(part)) for reader in readers]
