"""The last pass over the data: what errors, smearing, the deviance and influence need from each miss."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from reportgen.data.parts import Part, Parts
from reportgen.data.plan import Plan
from reportgen.data.rows import Rows, over_blocks
from reportgen.data.sampling import FILE
from reportgen.models.covariance import Covariance, Estimator, Setting, estimator_for
from reportgen.models.covariance.clustered import MOST_COUNTED
from reportgen.models.covariance.estimator import NORMAL
from reportgen.models.estimates import Estimates, Working, offset_of
from reportgen.models.influence import Influential
from reportgen.models.linear import by_level, columns_read


class Totals(NamedTuple):
    """Weighted sums over the rows."""

    weight: float = 0.0
    log_weight: float = 0.0  # not weighted
    smearing: float = 0.0
    deviance: float = 0.0
    null_deviance: float = 0.0
    saturated: float = 0.0  # the log-likelihood of a model with no misses


@dataclass(frozen=True)
class ResidualSummary:
    covariance: Covariance
    dispersion: float  # the variance that classical errors give a weighted miss
    totals: Totals
    influential: Influential | None


class _Sums(NamedTuple):
    covariance: Any
    totals: Totals
    influential: Influential | None


def summarise_residuals(
    models: Sequence[Estimates], plan: Plan, parts: Parts, *, counts: bool, naming: Estimates | None = None
) -> list[ResidualSummary]:
    """`counts`: the outcome is whole numbers. `naming` is the one model whose influential rows are wanted."""
    clusters = _count_clusters(plan, parts)
    nested = _nested_columns(models, plan, parts)
    estimators = [estimator_for(_setting(model, plan, clusters, nested, counts)) for model in models]
    task = _Pass(tuple(models), tuple(estimators), plan, [model is naming for model in models])
    sums = task.merged(parts.map("Working out errors", task.over_part, plan.errors.columns))
    return [
        ResidualSummary(
            estimator.finish(own.covariance), estimator.setting.variance, own.totals, own.influential
        )
        for estimator, own in zip(estimators, sums, strict=True)
    ]


def _setting(model: Estimates, plan: Plan, clusters: int, nested: set[str], counts: bool) -> Setting:
    # A family fixes the variance only for true counts, and only where a weight is not a survey's.
    counts = counts or model.formula.has_trials
    fixed = model.family.known_dispersion and counts and plan.weights.kind != "survey"
    absorbed = model.absorbed.levels if model.absorbed else None
    return Setting(
        plan=plan,
        n=model.n,
        rank=model.rank,
        df_residual=model.df_residual,
        df=NORMAL if fixed else model.df_residual,
        variance=1.0 if fixed else model.mean_square,
        mean_square=model.mean_square,
        r=model.solution.r,
        absorbed=dict(zip(absorbed.columns, map(len, absorbed.keys), strict=True)) if absorbed else {},
        nested=tuple(column for column in model.formula.absorbed if column in nested),
        clusters=clusters,
    )


def _nested_columns(models: Sequence[Estimates], plan: Plan, parts: Parts) -> set[str]:
    absorbed = {column for model in models for column in model.formula.absorbed}
    if not absorbed or not plan.errors.clusters:
        return set()
    # Absorbed effects have all their rows in one part.
    [nested] = parts.map("Counting clusters", partial(_within_clusters, absorbed, plan.errors.clusters))
    return nested


def _within_clusters(columns: set[str], ways: Sequence[Sequence[str]], part: Part) -> set[str]:
    nested: set[str] = set()
    for way in ways:
        clusters = part.rows.keys(way)
        for column in columns - nested:
            levels = pd.factorize(part.rows[column], use_na_sentinel=False)[0]
            cluster_of = np.empty(levels.max() + 1, clusters.dtype)
            cluster_of[levels] = clusters
            if np.array_equal(cluster_of[levels], clusters):
                nested.add(column)
    return nested


def _count_clusters(plan: Plan, parts: Parts) -> int:
    if plan.errors.kind not in ("CR1", "CR2"):
        return 0
    seen: set[int] = set()
    for keys in parts.map(
        "Counting clusters", partial(_some_keys, plan.errors.clusters[0]), plan.errors.columns
    ):
        seen.update(keys if len(seen) <= MOST_COUNTED else ())
    return len(seen) if len(seen) <= MOST_COUNTED else 0


def _some_keys(columns: Sequence[str], part: Part) -> list[int]:
    return pd.unique(part.rows.keys(columns))[: MOST_COUNTED + 1].tolist()


@dataclass(frozen=True)
class _Pass:
    models: tuple[Estimates, ...]
    estimators: tuple[Estimator, ...]
    plan: Plan
    named: list[bool]

    def over_part(self, part: Part) -> list[_Sums] | None:
        if not len(part.rows):
            return None
        plan = self.plan
        read = [*columns_read([model.design for model in self.models], plan.weights), *plan.errors.columns]
        rows = part.rows.only([*read, *filter(None, [plan.weights.strata, plan.roles.id])])
        rows = rows.setting({FILE: part.file}) if part.file else rows
        rows = by_level(rows, [model.design for model in self.models])
        width = max(model.rank for model in self.models)
        return self.merged(over_blocks(self.estimators[0].arranged(rows), width, self._over_block))

    @cached_property
    def _like_the_last(self) -> list[bool]:
        """For each model, whether the basis of the one before it serves."""
        return [False, *(second.shares_basis(first) for first, second in pairwise(self.models))]

    def _over_block(self, rows: Rows) -> list[_Sums]:
        sums, gradient, basis = [], None, None
        for model, estimator, named, alike in zip(
            self.models, self.estimators, self.named, self._like_the_last, strict=True
        ):
            if not alike:
                gradient, basis = model.gradient(rows), None
            working = model.working(rows, gradient, basis)
            basis = working.basis
            influential = Influential.of(rows, working) if named else None
            sums.append(
                _Sums(estimator.accumulate(rows, working), _totals(model, rows, working), influential)
            )
        return sums

    def merged(self, pieces: Iterable[list[_Sums] | None]) -> list[_Sums]:
        """A few at a time, so that memory does not grow with the number of pieces."""
        held: list[list[_Sums]] = []
        for piece in filter(None, pieces):
            held.append(piece)
            if len(held) > 32:
                held = [self._merge(held)]
        return self._merge(held)

    def _merge(self, held: list[list[_Sums]]) -> list[_Sums]:
        merged = []
        for estimator, pieces in zip(self.estimators, zip(*held, strict=True), strict=True):
            influential = [piece.influential for piece in pieces if piece.influential]
            merged.append(
                _Sums(
                    covariance=estimator.merge([piece.covariance for piece in pieces]),
                    totals=Totals(*np.sum([piece.totals for piece in pieces], axis=0).tolist()),
                    influential=Influential.merged(influential) if influential else None,
                )
            )
        return merged


def _totals(model: Estimates, rows: Rows, working: Working) -> Totals:
    weights, outcome = model.weights.or_ones(rows), working.outcome
    totals = Totals(
        weight=float(weights.sum()),
        log_weight=float(np.log(weights).sum()) if model.weights.kind == "precision" else 0.0,
        smearing=float(weights @ model.scale.smear(working.residual / working.roots)),
    )
    if model.family.least_squares:
        return totals
    family, distribution = model.family, model.family.distribution
    average = family.mean(model.null_intercept + offset_of(model.formula, rows) + np.zeros(len(rows)))
    return totals._replace(
        deviance=float(distribution.deviance(outcome, family.mean(working.linear), weights)),
        null_deviance=float(distribution.deviance(outcome, average, weights)),
        saturated=family.saturated(outcome, weights),
    )
