"""New cases as given -> rows that the model can take, with a record of what had to be assumed."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from reportgen.analysis.study import Study
from reportgen.data.derivation import with_derived
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.formulas.evaluation import as_category, blank, find_level
from reportgen.formulas.nodes import LAGS, Node
from reportgen.prediction.absorbed_levels import eventless
from reportgen.prediction.history import with_earlier_values
from reportgen.results import BLANK, Variable
from reportgen.tables import Column, label_of


@dataclass(frozen=True)
class Cases:
    rows: Rows  # the model's variables, with every gap filled
    weights: np.ndarray | None  # precision weights, if given
    assumed: dict[str, np.ndarray]  # for each variable, the cases that took its typical value
    # These leave a case with no prediction. It holds typical values in place of those at fault.
    unseen: dict[str, np.ndarray]  # for each variable, each case's label if the model lacks that level
    constant: dict[str, np.ndarray]  # the cases at a level that was left out, as its outcome never varies
    undefined: dict[Node, np.ndarray]  # the cases in which an expression has no value, as with log(0)


def make_cases(study: Study, given: Rows, stated: Collection[str]) -> Cases:
    """`stated` are the derived columns that are given as they stand, and so not worked out."""
    completed, formula = _completed(study, given, stated), study.formula
    undefined = _undefined(study, given, completed, stated)
    columns: dict[str, Any] = {}
    assumed, unseen = {}, {}
    for column in formula.inputs:
        values = completed.columns.get(column)
        if column not in study.variables.modelled:  # absorbed: a level that is unseen is averaged over
            columns |= {} if values is None else {column: values}
            continue
        variable = study.variables[column]
        gaps = np.ones(len(given), bool) if values is None else blank(values)
        # Under `missing: indicator` a blank is a value that the model knows.
        assumed[column] = gaps & (values is None or not (variable.blanks or BLANK in variable.levels))
        for node, faulty in undefined.items():
            if column in node.names():
                assumed[column] |= faulty
        if variable.levels or variable.kind == "category":
            columns[column], unseen[column] = _known_levels(variable, values, assumed[column])
        else:
            columns[column] = np.where(
                assumed[column], variable.typical, math.nan if values is None else values
            )
    weights = study.plan.weights
    precision = completed.columns.get(weights.column or "") if weights.kind == "precision" else None
    rows = Rows(columns, given.numbers)
    constant = {column: eventless(study, completed, column) for column in formula.absorbed}
    for factor, level in study.plan.uninformative:
        column = factor.names()[0]
        if column in unseen:
            constant[column] = constant.get(column, False) | (unseen[column] == level)
    return Cases(rows, precision, assumed=assumed, unseen=unseen, constant=constant, undefined=undefined)


def _undefined(study: Study, given: Rows, completed: Rows, stated: Collection[str]) -> dict[Node, np.ndarray]:
    """Where an expression is blank though all that it is made from is known."""
    plan, formula, found = study.plan, study.formula, {}
    needed = plan.sources(formula.inputs, through_lags=False) & completed.columns.keys()
    for column, node in plan.derive.items():
        if column in needed and column not in stated and not node.calls(*LAGS):
            # A column that `derive` overwrites is made from its value as given.
            sources = [given[c] if c == column else completed[c] for c in node.names()]
            found[node] = blank(completed[column]) & ~np.any(list(map(blank, sources)), axis=0)
    for node in (*formula.factors, *formula.offsets):
        if set(node.names()) <= completed.columns.keys():
            values = completed.evaluator(strict=False).column(node)
            found[node] = blank(values) & ~np.any([blank(completed[c]) for c in node.names()], axis=0)
    return {node: faulty for node, faulty in found.items() if faulty.any()}


def _known_levels(
    variable: Variable, values: Column | None, assumed: np.ndarray
) -> tuple[Column, np.ndarray]:
    """An unseen level takes the typical one's place, and its label is given back beside it."""
    levels, typical = list(variable.levels), label_of(variable.typical)
    labels = pd.Categorical([None] * len(assumed)) if values is None else as_category(values, variable.name)
    codes = {label: code for code, label in variable.labels.items()}
    found = [find_level(codes.get(label, label), levels) for label in labels.categories]
    unseen = np.array(
        [*("" if level else label for label, level in zip(labels.categories, found, strict=True)), ""]
    )
    known = np.array([*(level or typical for level in found), None], object)[labels.codes]
    known[assumed] = typical
    if variable.kind == "category":
        return pd.Categorical(known, levels), unseen[labels.codes]
    return known.astype(float), unseen[labels.codes]


def _completed(study: Study, given: Rows, stated: Collection[str]) -> Rows:
    inputs = study.formula.inputs
    needed = study.plan.sources(inputs)
    plan = replace(
        study.plan, derive={c: n for c, n in study.plan.derive.items() if c in needed and c not in stated}
    )
    if study.fit.whole and study.fit.whole.history:
        given = with_earlier_values(given, study.fit.whole.history, plan)
    rows = with_derived(given, plan, strict=())
    for column, node in plan.derive.items():
        if node.calls(*LAGS) and column not in rows.columns and set(node.names()) <= rows.columns.keys():
            # With no times to go by, the case is taken to have held steady.
            given = given.setting({column: rows[node.names()[0]] if node.calls("lag") else 0.0})
            rows = with_derived(given, plan, strict=())
    for column in [column for column in inputs if column not in rows.columns]:
        if partial := sorted(plan.sources([column]) & given.columns.keys() - set(inputs)):
            raise ReportgenError(
                f"'{partial[0]}' alone does not settle '{column}'. Give '{column}', "
                "or all that it is made from."
            )
    return rows
