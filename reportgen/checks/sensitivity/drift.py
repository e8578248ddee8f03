"""Two series that wander, and so seem linked whatever the truth. Their changes show whether they are."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import linalg
from statsmodels.regression.linear_model import OLS

from reportgen.analysis.dependence.candidates import FEWEST_PERIODS
from reportgen.analysis.dependence.search import Dependence
from reportgen.analysis.effects.contrasts import as_effects, contrast_of, effects_of
from reportgen.analysis.study import Study
from reportgen.checks.sensitivity.refits import Refit
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.results import Effect

# Periods times one less the autocorrelation. Under these, a random walk cannot be ruled out
# (Phillips and Ouliaris).
MISSES_WANDER, FOCUS_WANDERS = 28, 17
LEAST_MEMORY = 0.6


def in_changes(study: Study, answers: Sequence[Effect], dependence: Dependence) -> Refit | None:
    """The answer from each period's change on the last, where both the misses and the focus drift."""
    fitted, reported, time = study.sample.refit(study.formula), answers[0], dependence.time
    contrast = contrast_of(fitted, reported.change)
    if not (fitted and contrast and time) or study.plan.errors.clusters or time == reported.change.variable:
        return None
    working, known = fitted.working, ~np.isnan(fitted.rows[time])
    values = np.column_stack([working.roots, working.residual, working.basis]) * working.roots[:, None]
    values = np.column_stack([values, working.roots**2 * (fitted.gradient @ contrast.on_own_scale)])
    sums = GroupSums.of(fitted.rows[time][known], values[known]).in_order()
    means = sums[:, 1:] / sums[:, :1]
    misses, design, focus = means[:, 0], means[:, 1:-1], means[:, -1]
    if len(means) < FEWEST_PERIODS + design.shape[1]:
        return None
    if not (_wanders(misses, MISSES_WANDER) and _wanders(focus, FOCUS_WANDERS)):
        return None
    # The misses' changes on the design's give the step from the reported coefficients to those in changes.
    changes, direction = np.diff(design, axis=0), fitted.model.direction(contrast.estimate.gradient)
    lengths = np.linalg.norm(changes, axis=0)
    moving = lengths > 1e-8 * lengths.max()
    columns = np.column_stack([changes[:, moving] / lengths[moving], np.ones(len(changes))])
    weights = np.append(direction[moving] / lengths[moving], 0)
    if not weights.any() or np.linalg.matrix_rank(columns) < np.linalg.matrix_rank(
        np.vstack([columns, weights / np.abs(weights).max()])
    ):
        return None  # the focus is itself a trend
    axes = linalg.orth(columns.T)  # so that no column repeats the others
    found, weights = OLS(np.diff(misses), columns @ axes).fit(), weights @ axes
    error = max(np.sqrt(weights @ each @ weights) for each in (found.cov_params(), found.cov_HC1))
    estimate = contrast.estimate.value + weights @ found.params
    [after] = as_effects(
        fitted, [contrast], np.array([estimate]), np.array([error]), np.array([found.df_resid])
    )
    [before] = [reported] if study.fit.complete else effects_of(fitted, [contrast])
    return Refit(
        kind="changes",
        description="from each period's change on the last",
        formula=study.formula,
        reported=reported,
        before=before,
        after=after,
        as_percent=study.phrases.in_percent,
        variable=time,
    )


def _wanders(series: np.ndarray, bound: float) -> bool:
    memory = 1 - np.sum(np.diff(series) ** 2) / (2 * np.sum((series - series.mean()) ** 2) or 1)
    return bool(np.ptp(series) and memory > LEAST_MEMORY and len(series) * (1 - memory) < bound)
