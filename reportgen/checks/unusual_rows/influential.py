"""The most influential of all the rows, and the estimates without them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from reportgen.analysis.effects.contrasts import as_effects, contrast_of
from reportgen.analysis.study import Study
from reportgen.checks.unusual_rows.suspects import MIN_DF
from reportgen.data.rows import Rows
from reportgen.data.sampling import FILE
from reportgen.diagnosis.patterns import has_free_spread
from reportgen.models.estimates import Working
from reportgen.results import Effect, NamedRow
from reportgen.tables import label_of
from reportgen.verdict import thresholds

NAMED = 10


def without_influential(study: Study, effects: Sequence[Effect]) -> tuple[tuple[Effect, Effect], ...]:
    """Past the sample no refit holds these rows, so each estimate comes from the closed form."""
    model, found = study.model, study.model.residuals.influential
    assert found is not None
    unusual = is_unusual(study, found.working)
    basis, residual = found.working.basis[unusual], found.working.residual[unusual]
    shift = model.shift_without(basis, residual)
    left = max(1 - residual @ residual / model.solution.rss, 0)
    pairs = []
    for effect in effects:
        contrast = contrast_of(study.reported, effect.change)
        if not contrast:
            continue
        gradient = contrast.estimate.gradient
        theirs = np.sum((basis @ model.direction(gradient) * residual) ** 2)
        floor = model.classical_errors(gradient[None, :])[0] ** 2 * left
        error = np.sqrt([max(effect.std_error**2 - theirs, floor)])
        moved = np.array([effect.estimate + gradient @ shift])
        [after] = as_effects(study.reported, [contrast], moved, error, model.errors(gradient[None, :])[1])
        pairs.append((effect, after))
    return tuple(pairs)


def is_unusual(study: Study, working: Working) -> np.ndarray:
    """A large Cook's distance, or one over 4/n with a miss past Bonferroni's 5% bound."""
    model, df = study.model, study.model.df_residual
    cook = (working.residual / working.slack) ** 2 * working.leverage / (model.rank * model.mean_square)
    if df < MIN_DF:
        return np.zeros(len(cook), bool)
    inner = model.standardised(working)
    studentised = np.abs(inner) * np.sqrt((df - 1) / np.maximum(df - inner**2, 1e-9))
    outlying = (studentised > -special.stdtrit(df - 1, 0.025 / model.n)) & has_free_spread(study.reported)
    unusual = (cook > thresholds.COOKS_DISTANCE) | (outlying & (cook > 4 / model.n))
    if study.fit.complete:
        unusual[np.argsort(-cook, kind="stable")[NAMED:]] = False
    return unusual


def named_rows(
    study: Study, rows: Rows, working: Working, which: np.ndarray, unusual: np.ndarray
) -> tuple[NamedRow, ...]:
    model, ids, files = study.model, rows.columns.get(study.plan.roles.id or ""), rows.columns.get(FILE)
    actual, standardised = rows.values(study.formula.level), model.standardised(working)
    return tuple(
        NamedRow(
            row=int(rows.numbers[i]),
            file=None if files is None else files[i],
            label=None if ids is None or pd.isna(ids[i]) else label_of(ids[i]),
            actual=float(actual[i]),
            expected=float(model.expected(working.linear[i : i + 1])[0]),
            leverage=float(working.leverage[i]),
            standardised=float(standardised[i]),
            cooks_distance=float(
                standardised[i] ** 2 * working.leverage[i] / max(1 - working.leverage[i], 1e-9) / model.rank
            ),
            unusual=bool(unusual[i]),
        )
        for i in which
    )
