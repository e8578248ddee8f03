"""The most influential of all the rows, and the estimates without them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import special

from reportgen.analysis.effects.contrasts import as_effects, contrast_of, effect_of
from reportgen.analysis.study import Study
from reportgen.checks.sensitivity.refits import Refit, gravest
from reportgen.checks.sensitivity.unusual_rows.findings import (
    MIN_DF,
    NAMED,
    UnusualRows,
    harm_of,
    without_them,
)
from reportgen.data.rows import Rows
from reportgen.data.sampling import FILE
from reportgen.diagnosis.patterns import has_free_spread
from reportgen.models.estimates import Working
from reportgen.models.refit import SampleFit
from reportgen.results import Effect, NamedRow
from reportgen.tables import label_of

GROSS = 20  # standard deviations; no honest tail reaches so far
REMOTE = 0.01  # a leverage, among tens of thousands of rows


def most_influential(study: Study, answers: Sequence[Effect]) -> UnusualRows:
    """These come from all the rows, so they hold the gross errors that are too rare for a sample."""
    found, unusual = study.model.residuals.influential, _is_unusual(study)
    assert found is not None
    named, count = (
        _rows(study, found.rows, found.working, np.arange(len(unusual))[:NAMED], unusual),
        int(unusual.sum()),
    )
    refits = [
        _refit(study, count, before, after)
        for before, after in (without_influential(study, answers) if count else ())
    ]
    gross = np.abs(study.model.standardised(found.working)[unusual]).max(initial=0) > GROSS
    graded = [
        (harm_of("few" if gross and not study.fit.complete else "tail", refit), refit) for refit in refits
    ]
    harm, refit = gravest(graded)
    dominant = (
        found.pull.max(initial=0) > study.model.rank * study.model.mean_square
    )  # Cook's distance over 1
    if harm == "none" and refit and dominant and refit.margin(refit.before) > 1.5 * refit.margin(refit.after):
        harm = "care"  # the estimate stands, but its range is mostly theirs
    return UnusualRows(named, count, None, refit, harm)


def outside_the_sample(study: Study, sampled: SampleFit, answers: Sequence[Effect]) -> Iterator[UnusualRows]:
    """Rare rows that hide each other show as a gap between the fit of all the rows and the sample's."""
    found = study.model.residuals.influential
    if study.fit.complete or not found or not (remote := found.working.leverage > REMOTE).any():
        return
    count, named = (
        int(remote.sum()),
        _rows(study, found.rows, found.working, np.flatnonzero(remote)[:NAMED], remote),
    )
    for before in answers:
        if after := effect_of(sampled, before.change):
            refit = _refit(study, count, before, after)
            if (harm := harm_of("few", refit)) == "unsafe":
                yield UnusualRows(named, count, None, refit, harm)


def _refit(study: Study, count: int, reported: Effect, after: Effect) -> Refit:
    return Refit(
        kind="influence",
        description=without_them(study, count),
        formula=study.formula,
        reported=reported,
        before=reported,
        after=after,
        as_percent=study.phrases.in_percent,
    )


def without_influential(study: Study, effects: Sequence[Effect]) -> tuple[tuple[Effect, Effect], ...]:
    """Each estimate as a refit of all the other rows would give it, from the closed form."""
    model, found, unusual = study.model, study.model.residuals.influential, _is_unusual(study)
    assert found is not None
    basis, residual = found.working.basis[unusual], found.working.residual[unusual]
    shift, pairs = model.shift_without(basis, residual), []
    for effect in effects:
        if contrast := contrast_of(study.reported, effect.change):
            gradient = contrast.estimate.gradient
            theirs = np.sum((basis @ model.direction(gradient) * residual) ** 2)
            floor = model.classical_errors(gradient[None, :])[0] ** 2 * max(
                1 - residual @ residual / model.solution.rss, 0
            )
            error = np.sqrt([max(effect.std_error**2 - theirs, floor)])
            moved = np.array([effect.estimate + gradient @ shift])
            pairs.append(
                (
                    effect,
                    *as_effects(study.reported, [contrast], moved, error, model.errors(gradient[None, :])[1]),
                )
            )
    return tuple(pairs)  # type: ignore[arg-type]


def named_first(study: Study, fitted: SampleFit, suspect: np.ndarray) -> tuple[NamedRow, ...]:
    """The suspects first, and then the other most influential rows."""
    working = study.reported.working
    order = np.lexsort((-(study.model.standardised(working) ** 2) * working.leverage, ~suspect))
    return _rows(study, fitted.rows, working, order[:NAMED], suspect)


def _is_unusual(study: Study) -> np.ndarray:
    """Of the most influential rows: Cook's distance over 0.5, or over 4/n with a miss past
    Bonferroni's 5% bound.
    """
    model, found = study.model, study.model.residuals.influential
    assert found is not None
    cook, inner, df = (
        found.pull / (model.rank * model.mean_square),
        model.standardised(found.working),
        model.df_residual,
    )
    if df < MIN_DF:
        return np.zeros(len(cook), bool)
    studentised = np.abs(inner) * np.sqrt((df - 1) / np.maximum(df - inner**2, 1e-9))
    outlying = (studentised > -special.stdtrit(df - 1, 0.025 / model.n)) & has_free_spread(study.reported)
    unusual = (cook > 0.5) | (outlying & (cook > 4 / model.n))
    return unusual & (np.arange(len(cook)) < NAMED) if study.fit.complete else unusual


def _rows(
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
