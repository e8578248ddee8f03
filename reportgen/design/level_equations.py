"""The normal equations of absorbed levels, which have one unknown for each level.

No two levels of a column share a row, so the widest column is eliminated exactly. Conjugate gradients
solve for the other levels. Where those are well linked, that takes a few steps, and a factorisation would
fill in. Where they are linked only in long chains, it takes thousands, but the factors stay sparse.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, reverse_cuthill_mckee
from scipy.sparse.linalg import LinearOperator, cg, lsqr, splu

TOLERANCE = 1e-11
FIRST_STEPS = 15  # well-linked levels need no more, and are spared the work of preparing quicker steps
MAX_STEPS = 20_000
MOST_PRODUCTS = 100  # for each entry of a matrix that is multiplied by its transpose
MOST_FACTORING = 5_000  # multiplications for each entry of a matrix: the cost of some hundreds of steps
RIDGE = 1e-9  # the equations are singular, and a preconditioner must not be

Linear: TypeAlias = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class LevelEquations:
    """Inside, each dummy is scaled to unit length."""

    sizes: np.ndarray  # each level's weight
    shared: sparse.csr_array  # the weight that each two levels have in common, above the diagonal
    widths: tuple[int, ...]  # the number of levels in each column

    def solve(self, sums: np.ndarray) -> np.ndarray:
        """For columns of about unit length, the shortest solution. Raises LinAlgError if none is reached."""
        if len(self.widths) == 1:
            return sums / self.sizes[:, None]
        roots = np.sqrt(self.sizes)[:, None]
        scaled = sums / roots
        widest, others = self._split
        solved = np.empty(sums.shape)
        solved[others] = self._solve_others(scaled[others] - self._across.T @ scaled[widest])
        solved[widest] = scaled[widest] - self._across @ solved[others]
        for column in solved.T:
            column -= self._free @ lsqr(self._free, column, atol=1e-14, btol=1e-14, iter_lim=MAX_STEPS)[0]
        return solved / roots

    def _solve_others(self, sums: np.ndarray) -> np.ndarray:
        if not np.isfinite(sums).all():
            raise np.linalg.LinAlgError("a level has no weight, or a sum has overflowed")
        start = np.zeros(sums.shape)
        solved, done = _iterate(self._times, self._by_diagonal, sums, start, FIRST_STEPS)
        if not done:
            solved, done = _iterate(*self._quicker, sums, solved, MAX_STEPS)
        if not done:
            raise np.linalg.LinAlgError("conjugate gradients did not converge")
        return solved

    @cached_property
    def _columns(self) -> list[slice]:
        ends = itertools.accumulate(self.widths, initial=0)
        return list(itertools.starmap(slice, itertools.pairwise(ends)))

    @cached_property
    def _split(self) -> tuple[slice, np.ndarray]:
        """The levels of the widest column, and the others."""
        widest = self._columns[np.argmax(self.widths)]
        return widest, np.delete(np.arange(len(self.sizes)), widest)

    def _scaled(self, block: sparse.csr_array, rows: slice | np.ndarray) -> sparse.csr_array:
        """Some rows' block of `shared`, whose columns are the other levels."""
        scales = self.sizes**-0.5
        return sparse.diags_array(scales[rows]) @ block @ sparse.diags_array(scales[self._split[1]])

    @cached_property
    def _across(self) -> sparse.csr_array:
        """The products of the widest column's dummies with the others."""
        widest, others = self._split
        block = self.shared[widest][:, others] + self.shared[others][:, widest].T
        return self._scaled(block, widest).tocsr()

    @cached_property
    def _among(self) -> sparse.csr_array:
        """The products of the other dummies with each other."""
        others = self._split[1]
        above = self._scaled(self.shared[others][:, others], others)
        return (above + above.T + sparse.eye_array(len(others))).tocsr()

    def _times(self, table: np.ndarray) -> np.ndarray:
        """The product with the Schur complement, without forming it."""
        return self._among @ table - self._across.T @ (self._across @ table)

    @cached_property
    def _diagonal(self) -> np.ndarray:
        return 1 + RIDGE - np.bincount(self._across.indices, self._across.data**2, self._across.shape[1])

    def _by_diagonal(self, table: np.ndarray) -> np.ndarray:
        return table / self._diagonal[:, None]

    @cached_property
    def _quicker(self) -> tuple[Linear, Linear]:
        """The Schur complement formed, and its factors as the preconditioner, as far as each is cheap."""
        across = self._across
        links = np.diff(across.indptr).astype(float)
        if links @ links > MOST_PRODUCTS * across.nnz:
            return self._times, self._by_diagonal
        complement = (self._among - across.T @ across).tocsr()
        precondition = _factorised(complement) or self._by_diagonal
        if complement.nnz > self._among.nnz + 2 * across.nnz:
            return self._times, precondition
        return complement.dot, precondition

    @cached_property
    def _free(self) -> sparse.csc_array:
        """Unit directions that change no row's fit.

        In each linked set of two columns' levels, one column's effects can rise as the other's fall.
        A solution with no part along these splits the set's effect evenly, whichever column was eliminated.
        """
        directions = []
        for first, second in itertools.combinations(self._columns, 2):
            levels = np.r_[first, second]
            sets = connected_components(self.shared[levels][:, levels], directed=False)[1]
            shares = np.sqrt(self.sizes[levels] / np.bincount(sets, self.sizes[levels])[sets])
            shares[first.stop - first.start :] *= -1
            directions.append(sparse.csc_array((shares, (levels, sets)), (len(self.sizes), sets.max() + 1)))
        return sparse.hstack(directions, format="csc")


def _iterate(
    times: Linear, precondition: Linear, sums: np.ndarray, start: np.ndarray, steps: int
) -> tuple[np.ndarray, bool]:
    """Conjugate gradients for all the columns at once, and whether they converged."""

    def operator(apply: Linear) -> LinearOperator:
        return LinearOperator(
            (sums.size, sums.size), lambda flat: apply(flat.reshape(sums.shape)).ravel(), dtype=float
        )

    solved, failed = cg(
        operator(times),
        sums.ravel(),
        start.ravel(),
        rtol=0,
        atol=TOLERANCE,
        maxiter=steps,
        M=operator(precondition),
    )
    return solved.reshape(sums.shape), not failed


def _factorised(matrix: sparse.csr_array) -> Linear | None:
    """What solves with a symmetric matrix, unless its factors could be costly.

    Without pivoting, a row fills in only from its first entry to the diagonal, so the cost is known first.
    """
    matrix = (matrix + RIDGE * sparse.eye_array(matrix.shape[0])).tocsr()
    order = _banded_order(matrix)
    matrix = matrix[order][:, order]
    firsts = np.minimum.reduceat(matrix.indices, matrix.indptr[:-1])
    heights = np.cumsum(np.bincount(firsts, minlength=len(order)) - 1.0)  # of each column below the diagonal
    if heights @ heights > MOST_FACTORING * matrix.nnz:
        return None
    factors = splu(matrix.tocsc(), "NATURAL", diag_pivot_thresh=0, options={"SymmetricMode": True})
    back = np.argsort(order)
    return lambda table: factors.solve(table[order])[back]


def _banded_order(matrix: sparse.csr_array) -> np.ndarray:
    """Linked levels lie close together. One that is linked to very many, such as a year, comes last."""
    links = np.diff(matrix.indptr)
    crowded = links > 10 * np.median(links)
    rest = np.flatnonzero(~crowded)
    banded = reverse_cuthill_mckee(matrix[rest][:, rest], symmetric_mode=True)
    return np.concatenate([rest[banded], np.flatnonzero(crowded)])
