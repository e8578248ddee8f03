"""The rows that pull hardest on the fit, and the effects without the unusual ones."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from reportgen.analysis.contrasts import Contraster, as_effect
from reportgen.analysis.study import Study
from reportgen.fitting.residuals import LEVERAGE_ONE, InfluentialRow
from reportgen.results import Effect, NamedRow

MIN_DF = 8


def _standardised(study: Study, row: InfluentialRow) -> float:
    return (
        row.residual / study.model.sigma / math.sqrt(1 - row.leverage) if row.leverage < LEVERAGE_ONE else 0.0
    )


def _is_unusual(study: Study, row: InfluentialRow) -> bool:
    """Cook's distance over 0.5, or a miss past Bonferroni's 5% bound with a distance over 4/n."""
    model, df = study.model, study.model.df_residual
    if df < MIN_DF:
        return False
    inner = _standardised(study, row)
    studentised = abs(inner) * math.sqrt((df - 1) / max(df - inner**2, 1e-9))
    bound = -special.stdtrit(df - 1, 0.025 / model.n)
    return bool(row.cooks_distance > 0.5 or (studentised > bound and row.cooks_distance > 4 / model.n))


def named_rows(study: Study) -> tuple[NamedRow, ...]:
    model = study.model
    return tuple(
        NamedRow(
            row.number,
            row.file,
            row.label,
            float(model.unlog(np.array(row.outcome))),
            float(model.expected(np.array(row.fitted))),
            row.leverage,
            _standardised(study, row),
            row.cooks_distance,
            _is_unusual(study, row),
        )
        for row in model.influential
    )


def without_unusual(study: Study, effects: list[Effect]) -> tuple[tuple[Effect, Effect], ...]:
    """Each estimate exactly as a refit of all the other rows would give it, from the closed form."""
    model = study.model
    unusual = [row for row in model.influential if _is_unusual(study, row)]
    if not unusual:
        return ()
    rotated, residual = (
        np.array([row.rotated for row in unusual]),
        np.array([row.residual for row in unusual]),
    )
    slack = np.linalg.pinv(np.eye(len(unusual)) - rotated @ rotated.T, rtol=1e-9, hermitian=True)
    refitted = model.solution.rotated - rotated.T @ slack @ residual
    pairs = []
    for effect in effects:
        if contrast := Contraster(study.view, effect.change.variable).contrast(effect.change):
            estimate = float(model.solution.rotate(contrast.weights[None, :])[0] @ refitted)
            pairs.append((effect, as_effect(study.view, contrast, estimate, math.nan)))
    return tuple(pairs)
