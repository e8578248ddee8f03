"""The part that the spec gives each column, beside its place in a formula."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reportgen.data.rows import Rows
from reportgen.spec.keys import KeyPath, Spec


@dataclass(frozen=True)
class Weights:
    kind: Literal["none", "precision", "counts", "survey", "trials"] = "none"
    column: str | None = None
    strata: str | None = None

    @property
    def are_precisions(self) -> bool:
        """Whether a row of more weight misses by less, as a share of more trials does."""
        return self.kind in ("precision", "trials")

    def of(self, rows: Rows) -> np.ndarray | None:
        return rows[self.column] if self.column else None

    def or_ones(self, rows: Rows) -> np.ndarray:
        return rows[self.column] if self.column else np.ones(len(rows))

    def counts(self, rows: Rows) -> np.ndarray | None:
        """How many identical rows each stands for, where the weights say that."""
        return self.of(rows) if self.kind == "counts" else None


@dataclass(frozen=True)
class Errors:
    """How ranges are worked out: as the spec says, or as the rows turn out to need."""

    kind: str = "robust"  # a key of models.covariance.ESTIMATORS
    clusters: tuple[tuple[str, ...], ...] = ()  # each way to cluster, by the columns that make its key
    time: str | None = None
    lags: int = 0
    period: float = 0.0  # for streaks: how much time is taken as one step; 0 takes each value apart
    copies: bool = False  # the clusters are rows that repeat each other
    units_drawn: tuple[tuple[int, int], ...] = ()  # of a survey: each stratum's key, and its sampling units

    @property
    def by_row(self) -> bool:
        return not self.clusters and not self.time and self.kind != "survey"

    @property
    def cluster_columns(self) -> tuple[str, ...]:
        """The column that names each way to cluster."""
        return tuple(key[0] for key in self.clusters)

    @property
    def columns(self) -> tuple[str, ...]:
        return (*(column for key in self.clusters for column in key), *filter(None, [self.time]))


@dataclass(frozen=True)
class Roles:
    asked: tuple[str, ...] = ()  # what the question is about: the focus, or the two of a product
    after: str | None = None  # in a roll-out, the 0/1 column that marks the treated rows
    id: str | None = None
    time: str | None = None
    subject: str | None = None
    by: str | None = None
    fold_time: str | None = None
    fold_group: str | None = None
    weights: Weights = Weights()
    errors: Errors = Errors()
    required: tuple[str, ...] = ()  # a row with a blank in any of these is left out

    @property
    def columns(self) -> tuple[str, ...]:
        """Those that are no part of the question itself."""
        optional = (self.id, self.time, self.subject, self.by)
        return tuple(dict.fromkeys([*self.required, *filter(None, optional)]))


def roles_of(spec: Spec, column: Callable[[KeyPath, str, bool], str]) -> Roles:
    """`column` finds the column that a key names; its last argument asks for a number or a date."""

    def find(*keys: str, numeric: bool = False) -> str | None:
        spelled = spec
        for key in keys:
            spelled = getattr(spelled, key)
        return column(keys, str(spelled), numeric) if spelled else None

    weights = Weights(strata=find("weights", "strata"))
    for kind in ("precision", "counts", "survey"):
        if found := find("weights", kind, numeric=True):
            weights = replace(weights, kind=kind, column=found)
    if trials := find("trials", numeric=True):
        weights = Weights("trials", trials)
    clusters = [column(("errors", "cluster"), spelled, False) for spelled in spec.errors.cluster]
    time, error_time = find("data", "time", numeric=True), find("errors", "time", numeric=True)
    errors = _errors(spec, clusters, weights.strata, error_time or time)
    fold_time, fold_group = find("validation", "time", numeric=True), find("validation", "group")
    required = (weights.column, weights.strata, *errors.columns, error_time, fold_time, fold_group)
    return Roles(
        id=find("data", "id"),
        time=time or error_time,
        subject=find("data", "subject"),
        by=find("by"),
        fold_time=fold_time,
        fold_group=fold_group,
        weights=weights,
        errors=errors,
        required=tuple(dict.fromkeys(filter(None, required))),
    )


def _errors(spec: Spec, clusters: list[str], strata: str | None, time: str | None) -> Errors:
    asked = spec.errors
    keys: tuple[tuple[str, ...], ...] = tuple((column,) for column in clusters)
    if spec.weights.survey:
        if strata:  # units are often numbered afresh in each stratum
            keys = tuple((column, strata) for column in clusters)
        return Errors("survey", keys)
    if asked.hac is not None:
        return Errors("hac", time=time, lags=asked.hac)
    if len(keys) == 2:
        return Errors("two-way", keys)
    if keys:
        return Errors("CR1" if asked.kind == "CR1" else "CR2", keys)
    return Errors(asked.kind or "robust")
