"""CR2 where an absorbed column crosses the clusters, as students cross their graders.

The fit of each such level shrinks its rows' misses as a coefficient's would, so its dummy belongs in each
cluster's leverage. A cluster meets few of the levels, and only those are ever made into columns.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from reportgen.data.rows import Rows
from reportgen.models.covariance.clustered import MOST_CELLS, MOST_WORK, WHOLLY, Clustered, stretch_for
from reportgen.models.covariance.estimator import Covariance, Variance
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.models.estimates import Working
from reportgen.models.qr import triangle

MOST_LEVELS = 1_000  # beside another absorbed column, since their products must then be inverted


class _Held(NamedTuple):
    """The working problem's rows. Absorbed effects keep them all in memory in any case."""

    keys: np.ndarray  # of the cluster, then of each absorbed column
    values: np.ndarray  # the root of the weight, the miss, then the basis


class Crossed(Clustered):
    def accumulate(self, rows: Rows, working: Working) -> Any:
        keys = [rows.keys(self.errors.clusters[0])]
        keys += [rows.keys([column]) for column in self.setting.absorbed]
        values = np.column_stack([working.roots, working.residual, working.basis])
        return _Held(np.column_stack(keys), self.counted(rows, values))

    def merge(self, pieces: Sequence[Any]) -> Any:
        return _Held(*map(np.concatenate, zip(*pieces, strict=True)))

    def finish(self, sums: Any) -> Covariance:
        setting = self.setting
        keys, values = sums
        clusters = pd.factorize(keys[:, 0], sort=True)[0]
        count = int(clusters.max()) + 1
        codes = {column: pd.factorize(keys[:, i + 1])[0] for i, column in enumerate(setting.absorbed)}
        # A nested column touches one cluster at a time, so the largest is simply taken out of the rest.
        nested = codes.pop(max(setting.nested, key=setting.absorbed.__getitem__)) if setting.nested else None
        dummies = sparse.hstack([_dummies(own, values[:, 0]) for own in codes.values()], format="csr")
        alone = len(setting.absorbed) == 1
        if count < 2 or not self.has_products or not _is_affordable(clusters, dummies, setting.rank, alone):
            return super().finish(GroupSums.of(clusters, values[:, 2:] * values[:, 1:2]))
        root = _inverse_root(dummies, None if nested is None else _dummies(nested, values[:, 0]), alone)
        adjusted = _Adjusted.of(_each_cluster(clusters, nested, dummies, values), root)
        plain = Variance(adjusted.scores.T @ adjusted.scores, adjusted.degrees_of_freedom)
        padded = Variance(plain.meat + setting.variance * adjusted.self_fitted, plain.df)
        return Covariance("CR2", self._method("CR2", count), (padded,), count - 1, count, as_in_r=(plain,))


def _dummies(codes: np.ndarray, roots: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((roots, codes, np.arange(len(codes) + 1)))


def _is_affordable(clusters: np.ndarray, dummies: sparse.csr_array, rank: int, alone: bool) -> bool:
    if dummies.shape[1] > MOST_LEVELS and not alone:
        return False
    rows = np.bincount(clusters).astype(float)
    met = sparse.csr_array(_dummies(clusters, np.ones(len(clusters))).T @ dummies)
    columns = np.diff(met.indptr) + rank
    cells = rows * columns
    return bool(cells.max() <= MOST_CELLS and cells @ np.minimum(rows, columns) <= MOST_WORK)


def _inverse_root(dummies: sparse.csr_array, nested: sparse.csr_array | None, alone: bool) -> Any:
    """What makes the dummies orthonormal, once the nested ones are taken out of them."""
    products = dummies.T @ dummies
    scale = products.diagonal() ** -0.5
    if alone:
        return sparse.diags_array(scale, format="csr")
    if nested is not None:
        shared = sparse.diags_array((nested.T @ nested).diagonal() ** -0.5) @ (nested.T @ dummies)
        products = products - shared.T @ shared
    sizes, axes = np.linalg.eigh(products.toarray() * np.outer(scale, scale))
    new = sizes > 1e-10
    return scale[:, None] * axes[:, new] / np.sqrt(sizes[new])


class _Cluster(NamedTuple):
    """Rows with the same sums of squares and products as one cluster's."""

    misses: np.ndarray
    basis: np.ndarray
    dummies: np.ndarray
    levels: np.ndarray  # those that the dummies stand for


def _each_cluster(
    clusters: np.ndarray, nested: np.ndarray | None, dummies: sparse.csr_array, values: np.ndarray
) -> Iterator[_Cluster]:
    codes = dummies.indices.reshape(len(clusters), -1)
    order = np.argsort(clusters, kind="stable") if nested is None else np.lexsort((nested, clusters))
    width = values.shape[1] - 1
    for rows in np.split(order, np.bincount(clusters).cumsum()[:-1]):
        roots = values[rows, :1]
        levels = np.unique(codes[rows])
        matrix = np.zeros((len(rows), width + len(levels)))
        matrix[:, :width] = values[rows, 1:]
        matrix[np.arange(len(rows))[:, None], width + np.searchsorted(levels, codes[rows])] = roots
        if nested is not None:
            _, starts, which = np.unique(nested[rows], return_index=True, return_inverse=True)
            means = np.add.reduceat(matrix * roots, starts) / np.add.reduceat(roots**2, starts)
            matrix -= roots * means[which]
        if len(matrix) > matrix.shape[1]:
            matrix = triangle(matrix)
        yield _Cluster(matrix[:, 0], matrix[:, 1:width], matrix[:, width:], levels)


@dataclass(frozen=True)
class _Adjusted:
    """For each cluster, the products of its adjusted basis, (I - H)^(-1/2) Q, with other columns."""

    scores: np.ndarray  # with its misses
    squares: np.ndarray  # with itself
    with_basis: np.ndarray
    with_dummies: np.ndarray  # a row for each cluster and level that meet
    levels: np.ndarray  # of those rows
    starts: np.ndarray  # of each cluster's among them
    root: Any
    self_fitted: np.ndarray  # the directions that one cluster settles alone

    @classmethod
    def of(cls, clusters: Iterator[_Cluster], root: Any) -> _Adjusted:
        inverse = root.diagonal() ** 2 if sparse.issparse(root) else root @ root.T
        scores, squares, with_basis, with_dummies, met, settled = [], [], [], [], [], []
        for misses, basis, dummies, levels in clusters:
            slopes = basis[:, 1:]  # the dummies already span the intercept
            own = np.diag(inverse[levels]) if inverse.ndim == 1 else inverse[levels[:, None], levels]
            shares, axes = np.linalg.eigh(slopes @ slopes.T + dummies @ own @ dummies.T)
            along = axes.T @ basis
            adjusted = axes @ (along * stretch_for(shares)[:, None])
            scores.append(misses @ adjusted)
            squares.append(adjusted.T @ adjusted)
            with_basis.append(slopes.T @ adjusted)
            with_dummies.append(dummies.T @ adjusted)
            met.append(levels)
            settled.append(along[shares >= WHOLLY])
        directions = np.vstack(settled)
        return cls(
            scores=np.array(scores),
            squares=np.array(squares),
            with_basis=np.array(with_basis),
            with_dummies=np.vstack(with_dummies),
            levels=np.concatenate(met),
            starts=np.cumsum([0, *map(len, met)]),
            root=root,
            self_fitted=directions.T @ directions,
        )

    def degrees_of_freedom(self, directions: np.ndarray) -> np.ndarray:
        """Bell and McCaffrey's: tr(W)² / tr(W²), for W = diag(own) - shared shared'."""
        count, found = len(self.scores), []
        for direction in directions:
            own = self.squares @ direction @ direction
            entries = (self.with_dummies @ direction, self.levels, self.starts)
            in_levels = sparse.csr_array(entries, (count, self.root.shape[0])) @ self.root
            in_slopes = self.with_basis @ direction
            lengths = (in_levels**2).sum(axis=1) + (in_slopes**2).sum(axis=1)
            products = in_levels @ in_levels.T if count < in_levels.shape[1] else in_levels.T @ in_levels
            overlap = (products**2).sum() + np.sum((in_slopes.T @ in_slopes) ** 2)
            overlap += 2 * np.sum((in_levels.T @ in_slopes) ** 2)
            mean = own.sum() - lengths.sum()
            spread = own @ own - 2 * own @ lengths + overlap
            found.append(mean**2 / spread if mean > 1e-9 * (direction @ direction) else count - 1)
        return np.maximum(found, 1.0)
