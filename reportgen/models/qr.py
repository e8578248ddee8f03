"""Least squares that stays right on extreme scales and aliased columns.

QR reduces the rows, block by block, to a square system with the same sums of squares and products.
Given the raw columns, statsmodels returns wrong coefficients near 1e14, or with a repeated column,
in silence.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

# The share of a column's length that is new: about 1e-15 when aliased, and 5e-8 at worst in NIST's Filip.
ALIASED = 1e-11
# Past this many columns, it pays to skip those that are zero in a block, and to avoid long calls of dgeqrt
# and dtrsm, which hold the interpreter's lock and so stall the other threads.
NARROW = 128


def triangle(matrix: np.ndarray) -> np.ndarray:
    """R of the QR factorisation, square even where there are fewer rows than columns."""
    rows, width = matrix.shape
    square = np.zeros((width, width))
    if rows and width <= NARROW:
        factored = linalg.lapack.dgeqrt(min(rows, width, 32), matrix)[0]
        square[: min(rows, width)] = np.triu(factored[:width])
    elif len(used := np.flatnonzero(matrix.any(axis=0))):
        factored = linalg.lapack.dgeqrf(matrix[:, used], lwork=64 * width, overwrite_a=True)[0]
        square[np.ix_(used[:rows], used)] = np.triu(factored[: len(used)])
    return square


def merge_triangles(triangles: Iterable[np.ndarray]) -> np.ndarray:
    merged = next(pieces := iter(triangles))
    for piece in pieces:
        # Without its rows of zeros, a triangle is still zero below its diagonal.
        filled = piece[piece.any(axis=1)]
        if len(filled):
            merged = linalg.lapack.dtpqrt(len(filled), min(len(piece), 32), merged, filled)[0]
    return merged


def independent(
    matrix: np.ndarray, least: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The columns that add more than `least` to those before them, and the Q and R of those."""
    lengths = np.linalg.norm(matrix, axis=0)
    least = ALIASED * lengths if least is None else least
    kept = np.flatnonzero(lengths > least)
    q, r = linalg.qr(matrix[:, kept], check_finite=False)
    while len(empty := np.flatnonzero(np.abs(np.diag(r)) < least[kept][: len(r)])):
        q, r = linalg.qr_delete(q, r, empty[0], which="col", overwrite_qr=True, check_finite=False)
        kept = np.delete(kept, empty[0])
    rank = min(len(kept), len(r))
    signs = np.sign(np.diag(r)[:rank])  # QR leaves them to the order of the rows
    return kept[:rank], q[:, :rank] * signs, r[:rank, :rank] * signs[:, None]


@dataclass(frozen=True)
class Solution:
    """One outcome regressed on some columns, all of a reduced system whose first column is a constant."""

    mass: float  # the rows' total weight
    kept: np.ndarray  # positions in the design
    columns: np.ndarray  # the kept ones; without their first row, they are centred
    outcome: np.ndarray
    basis: np.ndarray  # Q of the kept columns
    r: np.ndarray
    aliases: dict[int, np.ndarray]  # each column left out, as a mix of the kept ones

    @cached_property
    def rotated(self) -> np.ndarray:
        """The coefficients on Q."""
        return self.outcome @ self.basis

    @cached_property
    def coefficients(self) -> np.ndarray:
        return linalg.solve_triangular(self.r, self.rotated, check_finite=False)

    @cached_property
    def variation(self) -> float:
        """The outcome's sum of squares about its mean."""
        return float(self.outcome[1:] @ self.outcome[1:])

    @cached_property
    def rss(self) -> float:
        rss = float(np.sum((self.outcome - self.basis @ self.rotated) ** 2))
        # What is left of a perfect fit is rounding noise, and tests made of it would be too.
        return 0.0 if rss <= max(1e-28 * float(self.outcome @ self.outcome), 1e-22 * self.variation) else rss

    def rotate(self, rows: np.ndarray) -> np.ndarray:
        """Rows of the kept columns, in Q's coordinates, where variances lose no digits."""
        if not rows.size:
            return rows
        if len(self.r) <= NARROW:
            return linalg.blas.dtrsm(1.0, self.r, rows, side=1)
        used = np.flatnonzero(rows.any(axis=0))
        if 4 * len(used) < min(rows.shape):
            units = np.equal.outer(used, np.arange(len(self.r))).astype(float)
            return np.matmul(rows[:, used], self.rotate(units), order="F")
        rotated = np.empty(rows.shape, order="F")
        for start in range(0, len(self.r), NARROW):
            panel = slice(start, start + NARROW)
            known = np.matmul(rotated[:, :start], self.r[:start, panel], order="F")
            rotated[:, panel] = linalg.blas.dtrsm(1.0, self.r[panel, panel], rows[:, panel] - known, side=1)
        return rotated


def solve(square: np.ndarray, columns: np.ndarray, outcome: int, least: np.ndarray | None = None) -> Solution:
    predictors = square[:, columns]
    kept, basis, r = independent(predictors, least)
    left_out = np.setdiff1d(np.arange(predictors.shape[1]), kept)
    mixes = linalg.solve_triangular(r, basis.T @ predictors[:, left_out], check_finite=False)
    lengths = np.linalg.norm(predictors, axis=0)
    mixes[np.abs(mixes) * lengths[kept, None] < 1e-7 * lengths[left_out]] = 0
    aliases = dict(zip(left_out.tolist(), mixes.T, strict=True))
    return Solution(
        mass=float(square[0, 0] ** 2),
        kept=kept,
        columns=predictors[:, kept],
        outcome=square[:, outcome],
        basis=basis,
        r=r,
        aliases=aliases,
    )
