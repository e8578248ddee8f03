"""What a block of further columns would add to a fit, without refitting it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse


def dummies(codes: np.ndarray, values: np.ndarray) -> sparse.csr_array:
    """One column for each code, holding `values` in that code's rows."""
    return sparse.csr_array((values, codes, np.arange(len(codes) + 1)), (len(codes), codes.max() + 1))


@dataclass(frozen=True)
class Addition:
    block: Any  # weighted; dense or sparse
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


def addition(block: Any, basis: np.ndarray, residual: np.ndarray) -> Addition:
    """`basis` is orthonormal, and `residual` orthogonal to it."""
    transposed = block.T
    overlap = (transposed @ basis).T
    # Dummies do not overlap, so their products are on the diagonal.
    own = (
        np.diag(np.bincount(block.indices, block.data**2, block.shape[1]))
        if sparse.issparse(block)
        else transposed @ block
    )
    lengths = np.sqrt(np.diag(own))
    lengths = np.where(lengths > 0, lengths, 1.0)
    sizes, axes = np.linalg.eigh((own - overlap.T @ overlap) / np.outer(lengths, lengths))
    whitening = axes[:, sizes > 1e-8] / np.sqrt(sizes[sizes > 1e-8]) / lengths[:, None]
    return Addition(block, overlap, whitening, whitening.T @ (transposed @ residual))
