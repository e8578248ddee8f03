"""Whether the rows are linked, and the errors that allow for it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.analysis.dependence.candidates import FEWEST_LEVELS, LinkingColumn, candidates, time_columns
from reportgen.analysis.dependence.evidence import BUCKETS, LinkEvidence, gather
from reportgen.analysis.effects.contrasts import Contrast, contrast_of, effect_of
from reportgen.analysis.study import Study
from reportgen.data.parts import InMemory, Part
from reportgen.data.roles import Errors
from reportgen.errors import ReportgenError
from reportgen.models.fit import with_errors, with_whole_subjects
from reportgen.results import Effect

ALPHA = 0.03  # shared among the candidates; a false alarm costs only a somewhat wider range
WIDER = 1.05  # enough to matter
MOST_CANDIDATES = 12
FEWEST_PAIRS = 10  # subjects; CR2 holds from here


@dataclass(frozen=True)
class Link:
    kind: Literal["subject", "streaks", "copies"]
    column: str | None
    errors: Errors
    figure: float  # the correlation of neighbouring misses, or how often the average row is copied
    applied: bool = False  # the report's ranges allow for it
    widening: float = math.nan  # of the main range
    effects: tuple[Effect, ...] = ()  # the answers, with ranges that allow for it


@dataclass(frozen=True)
class Dependence:
    link: Link | None = None
    time: str | None = None  # the column that orders the rows, streaks or not
    subjects: tuple[str, ...] = ()  # whose rows are alike
    searched: tuple[str, ...] = ()


def allow_for_dependence(study: Study, answers: Sequence[Effect]) -> tuple[Study, Dependence]:
    """With no `errors` key, the study comes back with the errors that its rows need."""
    contrasts = list(filter(None, (contrast_of(study.reported, effect.change) for effect in answers)))
    times = time_columns(study)
    if study.model.exact or not contrasts:
        return study, Dependence(time=next(iter(times), None))
    tried = sorted(candidates(study, times), key=lambda each: (not each.declared, each.kind != "time"))
    directions = np.array([study.model.direction(contrast.estimate.gradient) for contrast in contrasts])
    if len(tried) > MOST_CANDIDATES and not study.fit.complete:
        tried = _likeliest(study, directions, tried)
    evidence, copies = gather(study.model.estimates, directions, tried, study.parts)
    real = [each for each in evidence if _is_real(each, len(tried))]
    real.sort(key=lambda each: -each.inflation * (0.7 if each.candidate.doubtful else 1))
    link = _link(study, real, copies, contrasts)
    if link and not link.applied:
        study, link = _measured(study, link, contrasts)
    subjects = _subjects(real, taken=(*times, *study.formula.inputs))
    if subjects and not study.formula.absorbed:
        study = study.on(with_whole_subjects(study.fit, subjects[0], study.parts))
    time = link.column if link and link.kind == "streaks" else next(iter(times), None)
    return study, Dependence(link, time, subjects, tuple(each.column for each in tried))


def _subjects(real: list[LinkEvidence], taken: tuple[str, ...]) -> tuple[str, ...]:
    found = [each.candidate.column for each in real if each.candidate.kind == "subject"]
    return tuple(column for column in found if column not in taken)[:2]


def _likeliest(study: Study, directions: np.ndarray, tried: list[LinkingColumn]) -> list[LinkingColumn]:
    """A column with too few repeats in the sample to show anything goes with those that show most."""
    sampled = gather(study.model.estimates, directions, tried, InMemory(Part(study.search.rows)))[0]

    def rank(each: LinkEvidence) -> tuple[bool, float]:
        untested = each.units > len(study.search.rows) / 2
        return (
            not each.candidate.declared and each.candidate.kind != "time",
            0.01 if untested else each.p_value,
        )

    return [each.candidate for each in sorted(sampled, key=rank)[:MOST_CANDIDATES]]


def _is_real(evidence: LinkEvidence, tried: int) -> bool:
    if evidence.candidate.declared and evidence.units < BUCKETS / 100:  # with more, the test can tell
        return evidence.units >= FEWEST_LEVELS
    if evidence.candidate.declared:
        return evidence.p_value < 10 * ALPHA
    return evidence.p_value < ALPHA / tried / (50 if evidence.candidate.doubtful else 1)


def _link(study: Study, real: list[LinkEvidence], copies: float, contrasts: list[Contrast]) -> Link | None:
    """The strongest, unless the errors in force already allow for as much."""
    errors, formula = study.plan.errors, study.formula
    if errors.clusters:
        allowed = max(_inflation_allowed(study, contrast) for contrast in contrasts)
        real = [
            e
            for e in real
            if e.inflation > 1.3 * allowed and e.candidate.column not in errors.cluster_columns
        ]
    best = next(iter(real), None)
    if copies > WIDER and errors.by_row and (best is None or best.inflation < 2 * copies):
        key = (*formula.outcome.names(), *formula.inputs)
        return Link("copies", None, Errors("CR2", (key,), copies=True), copies)
    if best is None:
        in_force = errors.clusters and not study.plan.spec.errors.stated
        return Link("subject", errors.clusters[0][0], errors, math.nan, applied=True) if in_force else None
    column = best.candidate.column
    if best.candidate.kind == "time":
        return Link(
            "streaks", column, Errors("streaks", time=column, period=best.candidate.period), best.memory
        )
    return Link(
        "subject", column, Errors("survey" if errors.kind == "survey" else "CR2", ((column,),)), math.nan
    )


def _inflation_allowed(study: Study, contrast: Contrast) -> float:
    """The variance of an effect under the errors in force, over that for independent rows."""
    gradient, fitted = contrast.estimate.gradient, study.reported
    by_row = np.sum(fitted.influence(gradient) ** 2) * study.model.n / len(fitted)
    return float(study.model.errors(gradient[None, :])[0][0] ** 2 / (by_row or 1e-300))


def _measured(study: Study, link: Link, contrasts: list[Contrast]) -> tuple[Study, Link]:
    try:
        wider = study.on(with_errors(study.fit, link.errors, study.parts))
    except ReportgenError:
        return study, link
    pairs = [(effect_of(study.reported, c.change), effect_of(wider.reported, c.change)) for c in contrasts]
    widenings = {after: after.margin / before.margin for before, after in pairs if before and after}
    widening = max(widenings.values())
    applied = (widening > WIDER or _is_paired(wider, link, widening)) and not study.plan.spec.errors.stated
    link = replace(link, applied=applied, widening=widening, effects=tuple(widenings))
    return wider if applied else study, link


def _is_paired(clustered: Study, link: Link, widening: float) -> bool:
    """Each subject is compared with itself, so that rows taken as independent give too wide a range."""
    is_declared = link.kind == "subject" and link.column == clustered.plan.roles.subject
    return is_declared and widening < 1 / WIDER and clustered.model.residuals.covariance.units >= FEWEST_PAIRS
