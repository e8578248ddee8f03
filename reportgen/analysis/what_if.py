"""Tables from which a page can assemble any row of the design, so that its script holds no formula logic."""

from __future__ import annotations

import itertools
import math

import numpy as np
import pandas as pd
from scipy import sparse

from reportgen.analysis.study import Study
from reportgen.fitting.levels import BLANK
from reportgen.fitting.rows import Rows
from reportgen.formatting import places_for
from reportgen.results import Control, Lookup, Predictor, Variable, WhatIf

MAX_COEFFICIENTS = 150  # the page carries a square table of this side
MAX_COMBINATIONS = 8_000  # for each set of variables that interact


def what_if(study: Study, predictor: Predictor) -> WhatIf | None:
    model = study.model
    if model.rank > MAX_COEFFICIENTS or not model.predictors:
        return None
    sets: dict[tuple[str, ...], list[int]] = {}
    for position, column in enumerate(model.solution.kept):
        sets.setdefault(tuple(sorted(model.design.variables[column])), []).append(position)
    for positions in (40, 16, 6):
        controls = {
            column: _control(study, study.variables[column], positions) for column in model.predictors
        }
        if all(math.prod(len(controls[c].options) for c in names) <= MAX_COMBINATIONS for names in sets):
            lookups = (_lookup(study, controls, names, columns) for names, columns in sets.items())
            return WhatIf(tuple(controls.values()), tuple(lookups), predictor)
    return None


def _control(study: Study, variable: Variable, positions: int) -> Control:
    options: list[float] | list[str]
    if variable.kind == "category":
        options = list(variable.levels)
    elif variable.levels:
        options = [float(level) for level in variable.levels if level != BLANK]
    elif len(seen := pd.unique(study.fit.sample[variable.name])) <= 2:
        options = sorted(seen[~np.isnan(seen)].tolist())
    else:
        rough = (variable.high - variable.low) / positions
        unit = 10.0 ** -places_for(rough, 1)
        step = next(unit * size for size in (1, 2, 5, 10) if unit * size >= rough)
        if variable.whole:
            step = max(step, 0.5 if np.any(seen % 1 > 0) else 1.0)
        # A little past the data at each end, so that the reader meets the warning, but never through zero.
        first, last = math.floor(variable.low / step) - 1, math.ceil(variable.high / step) + 2
        grid = [round(i * step, places_for(step, 1)) for i in range(first, last + 1)]
        grid = [v for v in grid if v > 0 or variable.low < 0 or v == variable.low]
        options = sorted({*grid, float(variable.typical)})
    return Control(variable.name, tuple(options), options.index(variable.typical))  # type: ignore[arg-type]


def _lookup(
    study: Study, controls: dict[str, Control], names: tuple[str, ...], positions: list[int]
) -> Lookup:
    combinations = list(itertools.product(*(controls[name].options for name in names)))
    columns = {
        name: pd.Categorical(values) if isinstance(values[0], str) else np.array(values)
        for name, values in zip(names, zip(*combinations, strict=True), strict=True)
    }
    rows = Rows(columns, np.zeros(len(combinations), int))
    matrix = sparse.csr_array(
        study.model.design.matrix(rows, study.model.solution.kept[positions].tolist(), False)
    )
    pairs = list(zip(np.array(positions)[matrix.indices].tolist(), matrix.data.tolist(), strict=True))
    entries = tuple(tuple(pairs[start:end]) for start, end in itertools.pairwise(matrix.indptr.tolist()))
    return Lookup(tuple(list(controls).index(name) for name in names), entries)
