"""New cases as given -> rows that the model can take, with a record of what had to be assumed."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from reportgen.analysis.study import Study
from reportgen.data.derivation import with_derived, with_lags
from reportgen.data.levels import BLANK
from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.formulas.evaluation import as_category, blank, find_level
from reportgen.formulas.nodes import LAGS
from reportgen.results import Variable
from reportgen.tables import Column, label_of


@dataclass(frozen=True)
class Cases:
    rows: Rows  # the model's variables, with every gap filled
    weights: np.ndarray | None  # precision weights, if given
    assumed: dict[str, np.ndarray]  # for each variable, the cases that took its typical value
    unseen: dict[
        str, np.ndarray
    ]  # for each variable, the label of each case that has a level the model lacks


def make_cases(study: Study, given: Rows, stated: Collection[str]) -> Cases:
    """`stated` are the derived columns that are given as they stand, and so not worked out."""
    given, formula = _completed(study, given, stated), study.formula
    columns: dict[str, Any] = {}
    assumed, unseen = {}, {}
    for column in formula.inputs:
        values = given.columns.get(column)
        if (
            column not in study.variables.modelled
        ):  # absorbed: a level that is unseen counts as the average one
            columns |= {} if values is None else {column: values}
            continue
        variable = study.variables[column]
        gaps = np.ones(len(given), bool) if values is None else blank(values)
        # Under `missing: indicator` a blank is a value that the model knows.
        assumed[column] = gaps & (values is None or not (variable.blanks or BLANK in variable.levels))
        if variable.levels or variable.kind == "category":
            columns[column], unseen[column] = _known_levels(variable, values, assumed[column])
        else:
            columns[column] = np.where(
                assumed[column], variable.typical, math.nan if values is None else values
            )
    weights = study.plan.weights
    precision = given.columns.get(weights.column or "") if weights.kind == "precision" else None
    return Cases(rows=Rows(columns, given.numbers), weights=precision, assumed=assumed, unseen=unseen)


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
    given = with_lags(given, plan)
    rows = with_derived(given, plan, strict=needed)
    for column, node in plan.derive.items():
        if node.calls(*LAGS) and column not in rows.columns and set(node.names()) <= rows.columns.keys():
            # With no times to go by, the case is taken to have held steady.
            rows = with_derived(
                rows.setting({column: rows[node.names()[0]] if node.calls("lag") else 0.0}), plan, needed
            )
    for column in [column for column in inputs if column not in rows.columns]:
        if partial := sorted(plan.sources([column]) & given.columns.keys() - set(inputs)):
            raise ReportgenError(
                f"'{partial[0]}' alone does not settle '{column}'. Give '{column}', "
                "or all that it is made from."
            )
    return rows
