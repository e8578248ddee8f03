"""A range that rests on few clusters, or an answer that one or two of them carry."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import contrast_of
from reportgen.analysis.study import Sample
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.pictures import group_means
from reportgen.verdict import thresholds

LARGE_SHARE = 0.4  # of the answer's variance; two clusters with less cannot carry it


def check(context: Context) -> Finding | None:
    study, link = context.study, context.dependence.link
    errors = study.plan.errors
    if link and not errors.clusters:
        errors = link.errors
    if not errors.clusters or errors.copies or study.model.exact:
        return None
    for key in errors.clusters:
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


def _carried(context: Context, key: tuple[str, ...]) -> Finding | None:
    """Whether there is no answer without one or two of the clusters."""
    study, change = context.study, context.answers[0].change
    fitted = study.sample.refit(study.formula)
    contrast = contrast_of(fitted, change)
    if not (fitted and contrast):
        return None
    codes = pd.factorize(fitted.rows.keys(key))[0]
    shares = np.bincount(
        codes, (fitted.working.basis @ fitted.model.direction(contrast.estimate.gradient)) ** 2
    )
    largest = np.argsort(-shares)[:2]
    if shares[largest].sum() < LARGE_SHARE * shares.sum():
        return None
    for count in (1, 2):
        others = Sample(fitted.rows.where(~np.isin(codes, largest[:count])), study.fit).refit(study.formula)
        if contrast_of(others, change) is None:
            picture = group_means(codes, fitted.actual, largest[:count])
            return Finding("few_clusters", "carried", "unsafe", key[0], {"count": count}, picture=picture)
    return None
