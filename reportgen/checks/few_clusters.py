"""A range that rests on few clusters, or an answer that one or two of them carry."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import contrast_of
from reportgen.analysis.study import Sample
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.phrasing.grammar import agree, capital
from reportgen.results import Check

FEWEST, FEW, ENOUGH_FOR_CR1 = 4, 10, 30


def check(analysis: Analysis) -> Check | None:
    study, link = analysis.study, analysis.dependence.link
    errors = study.plan.errors if study.plan.errors.clusters or not link else link.errors
    if not errors.clusters or errors.copies or study.model.exact:
        return None
    for key in errors.clusters if analysis.asks_one_thing else ():
        column, label = key[0], analysis.say.label(key[0])
        if column == analysis.answers[0].change.variable or not (carriers := _carriers(analysis, key)):
            continue
        finding = f"the answer rests on a single {label}" + (", or two" if carriers > 1 else "")
        return Check(
            name="few_clusters",
            title=capital(finding),
            text=f"Whatever else sets {agree(carriers > 1, 'it', 'them')} apart is counted as the effect, "
            "and no range can allow for that.",
            advice=f"Gather data with more than a {label} or two on each side of the comparison.",
            caveat=finding,
            variable=column,
            **graded("unsafe"),
        )
    covariance = study.model.residuals.covariance
    count, column = covariance.units, covariance.fewest or errors.cluster_columns[0]
    label = analysis.say.label(column)
    if not study.plan.errors.clusters or count >= (
        FEW if covariance.kind in ("CR2", "survey") else ENOUGH_FOR_CR1
    ):
        return None
    allowed = covariance.kind == "CR2" and count >= FEWEST
    return Check(
        name="few_clusters",
        title=f"The range rests on only {count} clusters",
        text=f"The {analysis.say.rows} come in groups by {label}, and so few groups make the range "
        + ("itself rough." if allowed else "likely to be too narrow."),
        advice="Treat any borderline result as unproven.",
        caveat=f"it rests on only {count} clusters" if count < FEWEST else None,
        variable=column,
        figures={"clusters": float(count)},
        **graded("unsafe" if count < FEWEST else "care"),
    )


def _carriers(analysis: Analysis, key: tuple[str, ...]) -> int:
    """1 or 2 if there is no answer without so many of the clusters, else 0."""
    study, change = analysis.study, analysis.answers[0].change
    fitted = study.sample.refit(study.formula)
    if not (fitted and (contrast := contrast_of(fitted, change))):
        return 0
    codes = pd.factorize(fitted.rows.keys(key))[0]
    shares = np.bincount(
        codes, (fitted.working.basis @ fitted.model.direction(contrast.estimate.gradient)) ** 2
    )
    largest = np.argsort(-shares)[:2]
    if shares[largest].sum() < 0.4 * shares.sum():
        return 0
    for count in (1, 2):
        others = Sample(fitted.rows.where(~np.isin(codes, largest[:count])), study.fit).refit(study.formula)
        if contrast_of(others, change) is None:
            return count
    return 0
