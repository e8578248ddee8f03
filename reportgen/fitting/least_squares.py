"""Least squares that stays right on extreme scales and aliased columns.

QR shrinks the rows, block by block, to a square system with the same sums of squares and products.
statsmodels fits on that system's orthonormal basis, and the estimates are mapped back through R.
Given the raw columns it returns wrong coefficients near 1e14, or with a repeated column, in silence.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg
from statsmodels.regression.linear_model import OLS

# The share of a column's length that is new: about 1e-15 when aliased, and 5e-8 at worst in NIST's Filip.
ALIASED = 1e-11


def triangle(matrix: np.ndarray) -> np.ndarray:
    """R of the QR factorisation, square even where there are fewer rows than columns."""
    rows, width = matrix.shape
    square = np.zeros((width, width))
    if rows:
        factored = linalg.lapack.dgeqrt(min(rows, width, 32), matrix)[0]
        square[: min(rows, width)] = np.triu(factored[:width])
    return square


def merge_triangles(triangles: Iterable[np.ndarray]) -> np.ndarray:
    merged = next(pieces := iter(triangles))
    for piece in pieces:
        merged = triangle(np.vstack([merged, piece]))
    return merged


def independent(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The columns that add something to those before them, and the Q and R of those."""
    lengths = np.linalg.norm(matrix, axis=0)
    kept = np.flatnonzero(lengths)
    q, r = linalg.qr(matrix[:, kept], check_finite=False)
    while len(empty := np.flatnonzero(np.abs(np.diag(r)) < ALIASED * lengths[kept][: len(r)])):
        q, r = linalg.qr_delete(q, r, empty[0], which="col", overwrite_qr=True, check_finite=False)
        kept = np.delete(kept, empty[0])
    rank = min(len(kept), len(r))
    signs = np.sign(np.diag(r)[:rank])  # QR leaves them to the order of the rows
    return kept[:rank], q[:, :rank] * signs, r[:rank, :rank] * signs[:, None]


@dataclass(frozen=True)
class Solution:
    kept: np.ndarray  # positions in the design
    basis: np.ndarray  # Q of the kept columns, in the shrunken system
    r: np.ndarray
    rotated: np.ndarray  # the coefficients on Q
    rss: float
    log_likelihood: float
    aliases: dict[int, np.ndarray]  # each column left out, as a mix of the kept ones

    @cached_property
    def coefficients(self) -> np.ndarray:
        return linalg.solve_triangular(self.r, self.rotated, check_finite=False)

    def rotate(self, rows: np.ndarray) -> np.ndarray:
        """Rows of the kept columns, in Q's coordinates, where variances lose no digits."""
        return linalg.blas.dtrsm(1.0, self.r, rows, side=1) if rows.size else rows


def solve(predictors: np.ndarray, outcome: np.ndarray, variation: float, n: int) -> Solution:
    """`variation` is the outcome's sum of squares about its mean."""
    kept, basis, r = independent(predictors)
    left_out = np.setdiff1d(np.arange(predictors.shape[1]), kept)
    if not len(kept):
        return Solution(kept, basis, r, np.empty(0), float(outcome @ outcome), np.nan, {})
    model = OLS(outcome, basis, hasconst=False)
    model.nobs, model.df_model, model.df_resid = n, len(kept), n - len(kept)
    fitted = model.fit()
    # What is left of a perfect fit is rounding noise, and tests made of it would be too.
    exact = fitted.ssr <= max(1e-28 * float(outcome @ outcome), 1e-22 * variation)
    mixes = linalg.solve_triangular(r, basis.T @ predictors[:, left_out], check_finite=False)
    lengths = np.linalg.norm(predictors, axis=0)
    mixes[np.abs(mixes) * lengths[kept, None] < 1e-7 * lengths[left_out]] = 0
    rss, likelihood = (0.0, np.nan) if exact else (float(fitted.ssr), float(fitted.llf))
    return Solution(
        kept, basis, r, fitted.params, rss, likelihood, dict(zip(left_out.tolist(), mixes.T, strict=True))
    )
