"""Tables from which a page can assemble any row of the design, so that its script holds no formula logic."""

from __future__ import annotations

import itertools
import math

import numpy as np
import pandas as pd
from scipy import sparse

from reportgen.analysis.effects.coefficients import shown_columns
from reportgen.analysis.study import Study
from reportgen.data.levels import BLANK
from reportgen.data.rows import Rows
from reportgen.formulas.nodes import CONDITIONS
from reportgen.formulas.terms import variables_of
from reportgen.models.estimates import offset_of
from reportgen.phrasing.numbers import places_for
from reportgen.results import Control, Lookup, Predictor, Variable, WhatIf

MAX_COEFFICIENTS = 150  # the page carries a square table of this side
MAX_COMBINATIONS = 8_000  # for each set of variables that interact
_STEPPED = ("floor", "ceil", "round", "where", "abs", "minimum", "maximum", "C")


def what_if(study: Study, predictor: Predictor) -> WhatIf | None:
    model = study.model
    variables = [column for column in study.formula.inputs if column in study.variables.modelled]
    listed = shown_columns(study, model).sum() + bool(model.absorbed)
    if len(predictor.coefficients) > MAX_COEFFICIENTS or not model.predictors or listed < model.rank:
        return None
    # In the predictor's order: the kept columns, the offset (None), and the columns that were left out.
    columns: list[int | None] = [*model.kept.tolist(), None, *model.aliases]
    sets: dict[tuple[str, ...], dict[int, int | None]] = {}
    for position, column in enumerate(columns):
        names = variables_of(study.formula.offsets) if column is None else model.design.variables[column]
        sets.setdefault(tuple(sorted(names)), {})[position] = column
    for notches in (60, 24, 8):
        controls = {column: _control(study, study.variables[column], notches) for column in variables}
        if all(math.prod(len(controls[c].options) for c in names) <= MAX_COMBINATIONS for names in sets):
            lookups = (_lookup(study, controls, names, own) for names, own in sets.items())
            return WhatIf(tuple(controls.values()), tuple(lookups), predictor)
    return None


def _control(study: Study, variable: Variable, notches: int) -> Control:
    values, smooth = study.fit.sample[variable.name], False
    options: list[float] | list[str]
    if variable.kind == "category":
        options = list(variable.levels)
    elif variable.levels:
        options = [float(level) for level in variable.levels if level != BLANK]
    elif len(seen := np.unique(values[~np.isnan(values)])) <= 2 or (variable.labels and len(seen) <= 12):
        options = seen.tolist()
    else:
        options = _notches(
            variable, values[~np.isnan(values)], notches, study.plan.variable(variable.name).step
        )
        parts = [part for factor in study.formula.factors_of(variable.name) for part in factor.walk()]
        smooth = not any(part.calls(*_STEPPED) or part.applies(*CONDITIONS, "//", "%") for part in parts)
    start = options.index(variable.typical)  # type: ignore[arg-type]
    blank = [math.nan] if variable.blanks else []
    return Control(variable=variable.name, options=(*options, *blank), start=start, smooth=smooth)


def _notches(variable: Variable, values: np.ndarray, count: int, step: float | None) -> list[float]:
    """Round values that follow the data: close together where it is dense, and from its lowest
    to its highest.
    """
    finest = step or (0.0 if not variable.whole else 0.5 if np.any(values % 1) else 1.0)
    even = np.linspace(variable.low, variable.high, count // 3)
    rough = np.unique(
        np.r_[np.quantile(values, np.linspace(0, 1, count - len(even))), even].clip(even[0], even[-1])
    )
    found = {variable.low, variable.high, float(variable.typical)}
    for value, gap in zip(rough, np.gradient(rough) if len(rough) > 1 else [1.0], strict=True):
        unit = 10.0 ** -places_for(gap, 1)
        size = unit * (5 if gap >= 5 * unit else 1)
        size = finest * max(round(size / finest), 1) if finest else size
        found.add(float(f"{round(value / size) * size:.12g}"))
    return sorted(value for value in found if variable.low <= value <= variable.high)


def _lookup(
    study: Study, controls: dict[str, Control], names: tuple[str, ...], own: dict[int, int | None]
) -> Lookup:
    combinations = list(itertools.product(*(controls[name].options for name in names)))
    columns = {
        name: pd.Categorical(values) if isinstance(values[0], str) else np.array(values)
        for name, values in zip(names, zip(*combinations, strict=True), strict=True)
    }
    rows = Rows(columns, np.zeros(len(combinations), int))
    dense = study.model.design.matrix(rows, [column for column in own.values() if column is not None], False)
    if None in own.values():
        dense = np.insert(dense, list(own.values()).index(None), offset_of(study.formula, rows), axis=1)
    matrix = sparse.csr_array(dense)
    pairs = list(zip(np.array(list(own))[matrix.indices].tolist(), matrix.data.tolist(), strict=True))
    entries = tuple(tuple(pairs[start:end]) for start, end in itertools.pairwise(matrix.indptr.tolist()))
    return Lookup(tuple(list(controls).index(name) for name in names), entries)
