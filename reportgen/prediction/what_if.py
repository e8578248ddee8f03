"""Tables from which a page can assemble any row of the design, so that its script holds no formula logic."""

from __future__ import annotations

import itertools
import math
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from reportgen.analysis.columns.variables import quotable
from reportgen.analysis.study import Study
from reportgen.data.rows import Rows
from reportgen.formulas.nodes import CONDITIONS
from reportgen.formulas.terms import variables_of
from reportgen.models.estimates import offset_of
from reportgen.prediction.absorbed_levels import level_parts
from reportgen.results import BLANK, Control, LevelTable, Lookup, Predictor, Variable, WhatIf
from reportgen.rounding import places_for

MAX_COEFFICIENTS = 150  # the page carries a square table of this side
MAX_COMBINATIONS = 8_000  # for each set of variables that interact
# How far the page's interpolation may miss, as a share of a design column's span.
CLOSE, CLOSE_ENOUGH = 2e-5, 1e-3
_STEPPED = ("floor", "ceil", "round", "where", "abs", "minimum", "maximum", "C")


def what_if(study: Study, predictor: Predictor) -> WhatIf | None:
    model = study.model
    if study.plan.roles.after:  # a roll-out's model knows nothing of the change
        return None
    if not model.family.predicts:
        return None
    variables = [column for column in study.formula.inputs if column in study.variables.modelled]
    if len(predictor.coefficients) > MAX_COEFFICIENTS or not model.predictors:
        return None
    # An absorbed column that a term uses too gets a control, which must bring its level's effect along.
    chosen = [column for column in study.formula.absorbed if column in variables]
    sets = _columns_by_variables(study)
    for notches in (60, 24, 8):
        controls = {column: _control(study, study.variables[column], notches) for column in variables}
        sizes = (math.prod(len(controls[c].options) for c in names) for names in (*sets, chosen))
        if max(sizes) <= MAX_COMBINATIONS:
            lookups = [_lookup(study, controls, names, own) for names, own in sets.items()]
            tables = WhatIf(tuple(controls.values()), tuple(lookups), predictor)
            return _with_levels(study, tables, controls, tuple(chosen)) if model.absorbed else tables
    return None


def _columns_by_variables(study: Study) -> dict[tuple[str, ...], dict[int, int | None]]:
    """By their place in the predictor: the kept columns, the offset (None), and those that were left out."""
    model = study.model
    columns: list[int | None] = [*model.kept.tolist(), None, *model.aliases]
    sets: dict[tuple[str, ...], dict[int, int | None]] = {}
    for position, column in enumerate(columns):
        names = variables_of(study.formula.offsets) if column is None else model.design.variables[column]
        sets.setdefault(tuple(study.plan.in_file_order(names)), {})[position] = column
    return sets


def _control(study: Study, variable: Variable, notches: int) -> Control:
    values, smooth = study.fit.sample[variable.name], False
    options: list[float] | list[str]
    if variable.kind == "category":
        options = list(variable.levels)
    elif variable.levels:
        options = [float(level) for level in variable.levels if level != BLANK]
    elif _takes_only_seen_values(study, variable, len(seen := np.unique(values[~np.isnan(values)]))):
        options = seen.tolist()
    else:
        options = _notches(variable, values[~np.isnan(values)], notches)
        parts = [part for factor in study.formula.factors_of(variable.name) for part in factor.walk()]
        if not any(part.calls(*_STEPPED) or part.applies(*CONDITIONS, "//", "%") for part in parts):
            options, smooth = _refined(study, variable, options, 2 * notches)
    start = options.index(variable.typical)  # type: ignore[arg-type]
    blank = [math.nan] if variable.blanks else []
    return Control(variable=variable.name, options=(*options, *blank), start=start, smooth=smooth)


def _takes_only_seen_values(study: Study, variable: Variable, distinct: int) -> bool:
    return distinct <= (12 if variable.labels else 2) or variable.name in study.formula.absorbed


def _notches(variable: Variable, values: np.ndarray, count: int) -> list[float]:
    """Round values from near the data's lowest to near its highest, close together where it is dense."""
    finest = 0.0
    if variable.whole:
        finest = 0.5 if np.any(values % 1) else 1.0
    low = min(quotable(variable.low, values, variable.sd, math.ceil), float(variable.typical))
    high = max(quotable(variable.high, values, variable.sd, math.floor), float(variable.typical))
    even = np.linspace(low, high, count // 3)
    rough = np.unique(
        np.r_[np.quantile(values, np.linspace(0, 1, count - len(even))), even].clip(even[0], even[-1])
    )
    gaps = np.gradient(rough) if len(rough) > 1 else [1.0]
    found = {low, high, float(variable.typical)}
    found |= {_rounded(value, gap, finest) for value, gap in zip(rough, gaps, strict=True)}
    return sorted(value for value in found if low <= value <= high)


def _rounded(value: float, gap: float, finest: float) -> float:
    """To a round size no larger than `gap`, or to a multiple of `finest`."""
    unit = 10.0 ** -places_for(gap, 1)
    size = unit * (5 if gap >= 5 * unit else 1)
    size = finest * max(round(size / finest), 1) if finest else size
    return float(f"{round(value / size) * size:.12g}")


def _refined(study: Study, variable: Variable, options: list[float], most: int) -> tuple[list[float], bool]:
    """With more options where a term bends sharply; and whether the page can then interpolate."""
    if len(options) < 3:
        return options, False
    while True:
        misses = _interpolation_misses(study, variable, np.array(options))
        worst = [i for i in np.argsort(-misses)[: max(most - len(options), 0) // 2] if misses[i] > CLOSE]
        finest = float(variable.whole)
        halves = {
            _rounded((options[i] + options[i + 1]) / 2, (options[i + 1] - options[i]) / 4, finest)
            for i in worst
        }
        if not (new := {half for half in halves - set(options) if options[0] < half < options[-1]}):
            return options, bool(misses.max() <= CLOSE_ENOUGH)
        options = sorted([*options, *new])


def _interpolation_misses(study: Study, variable: Variable, options: np.ndarray) -> np.ndarray:
    """Halfway between each two options, for the parabola through them and the next one."""
    middles = (options[:-1] + options[1:]) / 2
    inputs = [column for column in study.formula.inputs if column in study.variables.modelled]
    values = np.r_[options, middles]
    typical = Rows({}, np.zeros(len(values), int)).setting({c: study.variables[c].typical for c in inputs})
    rows = Rows({**typical.columns, variable.name: values}, typical.numbers)
    design = study.model.design
    offset = np.broadcast_to(offset_of(study.formula, rows), len(values))
    exact = np.column_stack([design.matrix(rows, design.columns_of(variable.name), False), offset])
    three = np.minimum(np.arange(len(middles)), len(options) - 3) + np.arange(3)[:, None]
    guess = np.zeros_like(exact[len(options) :])
    with np.errstate(all="ignore"):
        for own, *others in (np.roll(three, shift, axis=0) for shift in range(3)):
            weights = np.prod([(middles - options[j]) / (options[own] - options[j]) for j in others], axis=0)
            guess += weights[:, None] * exact[own]
        spans = np.ptp(exact, axis=0)
        misses = (np.abs(guess - exact[len(options) :]) / np.where(spans == 0, np.inf, spans)).max(axis=1)
    if variable.whole:  # the page takes whole values only, and none lies between two that are 1 apart
        misses[np.diff(options) <= 1] = 0
    return np.nan_to_num(misses, nan=np.inf)


def _lookup(
    study: Study, controls: dict[str, Control], names: tuple[str, ...], own: dict[int, int | None]
) -> Lookup:
    rows = _combinations(controls, names)
    dense = study.model.design.matrix(rows, [column for column in own.values() if column is not None], False)
    if None in own.values():
        dense = np.insert(dense, list(own.values()).index(None), offset_of(study.formula, rows), axis=1)
    matrix = sparse.csr_array(dense)
    pairs = list(zip(np.array(list(own))[matrix.indices].tolist(), matrix.data.tolist(), strict=True))
    entries = tuple(tuple(pairs[start:end]) for start, end in itertools.pairwise(matrix.indptr.tolist()))
    return Lookup(tuple(list(controls).index(name) for name in names), entries)


def _with_levels(
    study: Study, tables: WhatIf, controls: dict[str, Control], names: tuple[str, ...]
) -> WhatIf:
    parts, predictor = level_parts(study, _combinations(controls, names)), tables.predictor
    centres = parts.centres @ np.array(predictor.root_covariance[: study.model.rank])
    levels = LevelTable(
        controls=tuple(list(controls).index(name) for name in names),
        effects=tuple(parts.effects.tolist()),
        smearings=tuple(parts.smearings.tolist()),
        centres=tuple(map(tuple, centres.tolist())),
        errors=tuple(parts.errors.tolist()),
        between=tuple(parts.between.tolist()),
        often_zero=tuple(parts.often_zero.tolist()),
    )
    return replace(tables, levels=levels)


def _combinations(controls: dict[str, Control], names: tuple[str, ...]) -> Rows:
    combinations = list(itertools.product(*(controls[name].options for name in names)))
    columns = {
        name: pd.Categorical(values) if isinstance(values[0], str) else np.array(values)
        for name, values in zip(names, zip(*combinations, strict=True), strict=True)
    }
    return Rows(columns, np.zeros(len(combinations), int))
