"""What a block of further columns would add to a fit, without refitting it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from reportgen.design.absorb import Projection

# The least share of a column's squared length that counts as new. Any less may be the error of the basis.
NEW = 1e-6


def dummies(codes: np.ndarray, *values: np.ndarray) -> sparse.csr_array:
    """For each code, one column of each of `values`, which must be orthogonal within a code."""
    width = len(values)
    columns = (width * codes[:, None] + np.arange(width)).ravel()
    starts = np.arange(0, len(columns) + 1, width)
    shape = len(codes), width * (codes.max() + 1)
    return sparse.csr_array((np.column_stack(values).ravel(), columns, starts), shape)


@dataclass(frozen=True)
class Addition:
    block: Any  # weighted; dense, or made by `dummies`
    overlap: np.ndarray  # the block, in the coordinates of the fit's basis
    whitening: np.ndarray  # turns what is new in the block into orthonormal columns
    along: np.ndarray  # the residual, in those columns

    @property
    def gain(self) -> float:
        """The fall in the residual sum of squares."""
        return float(self.along @ self.along)

    @property
    def df(self) -> int:
        return len(self.along)

    @property
    def coefficients(self) -> np.ndarray:
        return self.whitening @ self.along

    def new_basis(self, basis: np.ndarray) -> np.ndarray:
        return self.block @ self.whitening - basis @ (self.overlap @ self.whitening)


def addition(
    block: Any, basis: np.ndarray, residual: np.ndarray, projection: Projection | None = None
) -> Addition:
    """`basis` is orthonormal, and `residual` orthogonal to it and to any absorbed effects."""
    if projection:
        block = within(block.toarray() if sparse.issparse(block) else block, projection)
    transposed = block.T
    overlap = (transposed @ basis).T
    if sparse.issparse(block):
        own = np.diag(np.bincount(block.indices, block.data**2, block.shape[1]))
    else:
        own = transposed @ block
    whitening = whiten(own - overlap.T @ overlap, np.sqrt(own.diagonal()))
    return Addition(block, overlap, whitening, whitening.T @ (transposed @ residual))


def within(block: np.ndarray, projection: Projection) -> np.ndarray:
    """What the absorbed effects leave of each column; nothing, where that is only noise."""
    left = projection.without(block)
    return left * (np.sum(left**2, axis=0) > NEW * np.sum(block**2, axis=0))


def whiten(products: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The mix that makes columns with these products orthonormal, less those that are next to nothing."""
    lengths = np.where(lengths > 0, lengths, 1.0)
    sizes, axes = np.linalg.eigh(products / lengths / lengths[:, None])
    return axes[:, sizes > NEW] / np.sqrt(sizes[sizes > NEW]) / lengths[:, None]
