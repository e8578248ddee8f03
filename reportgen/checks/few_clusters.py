"""A range that rests on few clusters, or an answer that one or two of them carry."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import contrast_of
from reportgen.analysis.study import Sample
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.panel_layout import is_period
from reportgen.checks.pictures import group_means
from reportgen.checks.placebos import placebo_effects
from reportgen.data.units import FEWEST_UNITS
from reportgen.results import SMALLEST_GROUP, Harm
from reportgen.verdict import thresholds

LARGE_SHARE = 0.4  # of the answer's variance; two clusters with less cannot carry it


def check(context: Context) -> Finding | None:
    study, link = context.study, context.dependence.link
    errors = study.plan.errors
    if link and not errors.clusters:
        errors = link.errors
    if errors.copies or study.model.exact:
        return None
    for key in errors.clusters or _absorbed_subject(context):
        if study.plan.focus and key[0] != study.plan.focus and (found := _carried(context, key)):
            return found
    if not study.plan.errors.clusters:
        return None
    covariance = study.model.residuals.covariance
    corrected = covariance.kind in ("CR2", "survey")
    if covariance.units >= (thresholds.FEW_CLUSTERS if corrected else thresholds.FEW_CLUSTERS_FOR_CR1):
        return None
    too_few = covariance.units < thresholds.FEWEST_CLUSTERS
    return Finding(
        "few_clusters",
        "rough" if covariance.kind == "CR2" and not too_few else "narrow",
        "unsafe" if too_few else "care",
        covariance.fewest or errors.cluster_columns[0],
        facts={"clusters": covariance.units},
    )


def _absorbed_subject(context: Context) -> list[tuple[str, ...]]:
    """One treated subject among several is no better for errors that are not clustered."""
    rows = context.study.fit.sample
    for column in context.study.formula.absorbed:
        if not is_period(context, column) and len(pd.unique(rows[column])) >= FEWEST_UNITS:
            return [(column,)]
    return []


def _carried(context: Context, key: tuple[str, ...]) -> Finding | None:
    """Whether there is no answer without one or two of the clusters."""
    study, change = context.study, context.answers[0].change
    fitted = study.sample.refit(study.formula)
    contrast = contrast_of(fitted, change)
    if not (fitted and contrast):
        return None
    codes = np.unique(fitted.rows.keys(key), return_inverse=True)[1]
    shares = np.bincount(
        codes, (fitted.working.basis @ fitted.model.direction(contrast.estimate.gradient)) ** 2
    )
    largest = np.argsort(-shares)[:2]
    if shares[largest].sum() < LARGE_SHARE * shares.sum():
        return None
    for count in (1, 2):
        others = Sample(fitted.rows.where(~np.isin(codes, largest[:count])), study.fit).refit(study.formula)
        if contrast_of(others, change) is None:
            if count == 1 and (found := _among_placebos(context, key[0], codes, largest[0])):
                return found
            picture = group_means(codes, fitted.actual, largest[:count])
            harm: Harm = "unsafe" if len(context.answers) == 1 else "care"  # the other levels still stand
            return Finding("few_clusters", "carried", harm, key[0], {"count": count}, picture=picture)
    return None


def _among_placebos(context: Context, column: str, codes: np.ndarray, treated: int) -> Finding | None:
    """With no honest range, the answer's rank says how often chance gives as much (Conley and Taber)."""
    answer = context.refitter.as_reported(context.answers[0])
    placebos = placebo_effects(context, column, codes, treated)
    if answer is None or len(placebos) < thresholds.FEWEST_CLUSTERS:
        return None
    as_large = sum(abs(placebo.estimate) >= abs(answer.estimate) for placebo in placebos)
    facts: dict[str, float] = {"count": 1, "placebos": len(placebos), "as_large": as_large}
    facts |= {"as_large": as_large, "rank": as_large + 1, "ranked": len(placebos) + 1}
    sizes = np.array([effect.measure(context.study.in_percent).estimate for effect in [answer, *placebos]])
    # Each figure rests on all of one subject's rows, and is as private as their mean.
    each = np.repeat(np.arange(len(sizes)), min(np.bincount(codes).min(), SMALLEST_GROUP))
    picture = group_means(each, sizes[each], np.array([0]))
    return Finding("few_clusters", "placebos", "unsafe", column, facts, picture=picture)
