"""Least squares for any number of designs in one pass, from one factorisation of all their columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.data.roles import Weights
from reportgen.data.rows import Rows, block_size, over_blocks
from reportgen.design.absorb import AbsorbedLevels, Projection, at_levels
from reportgen.design.matrix import Design, DesignColumn, fill
from reportgen.errors import ReportgenError, TooFewRowsError
from reportgen.formulas.terms import Formula
from reportgen.models.estimates import Absorbed, Estimates, offset_of
from reportgen.models.qr import NARROW, Solution, merge_triangles, solve, triangle

ALIASED_BY_ABSORBING = 1e-7  # of a column's length; absorbing is iterative, and leaves more noise than QR


class Reduced(NamedTuple):
    """A square system with the same sums of squares and products as the weighted rows."""

    square: np.ndarray
    projection: Projection | None = None
    in_columns: np.ndarray = np.empty((0, 0))  # each absorbed level's part in each column
    least: np.ndarray | None = None  # how much of each column must be new
    variations: np.ndarray = np.empty(0)  # each column's sum of squares about its mean, before absorbing

    def solve(self, columns: np.ndarray, outcome: int) -> Solution:
        least = None if self.least is None else self.least[columns]
        return solve(self.square, columns, outcome, least)

    def absorbed(self, columns: np.ndarray, outcome: int, coefficients: np.ndarray) -> Absorbed | None:
        if self.projection is None:
            return None
        in_columns = np.ascontiguousarray(self.in_columns[:, columns])
        effects = self.in_columns[:, outcome] - in_columns @ coefficients
        return Absorbed(
            self.projection.levels,
            in_columns,
            effects,
            self.projection.sizes,
            float(self.variations[outcome]),
        )


def merged(pieces: Sequence[Reduced]) -> Reduced:
    """Absorbed effects need all the rows in one part, so they come in one piece."""
    return pieces[0]._replace(square=merge_triangles(piece.square for piece in pieces))


def weighted_triangle(matrix: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return triangle(matrix if weights is None else matrix * np.sqrt(weights)[:, None])


def reduce_absorbing(matrix: np.ndarray, projection: Projection) -> Reduced:
    """The first column of `matrix` is the constant."""
    in_columns, size = projection.effects(matrix), block_size(matrix.shape[1])
    blocks = (slice(start, start + size) for start in range(0, len(matrix), size))
    square = merge_triangles(
        weighted_triangle(
            matrix[rows] - at_levels(in_columns, projection.codes[rows]), projection.weights[rows]
        )
        for rows in blocks
    )
    weights = projection.weights
    means = weights @ matrix / weights.sum()
    variations = np.array(
        [weights @ (column - mean) ** 2 for column, mean in zip(matrix.T, means, strict=True)]
    )
    lengths = np.sqrt(variations + weights.sum() * means**2)
    return Reduced(square, projection, in_columns, ALIASED_BY_ABSORBING * lengths, variations)


@dataclass(frozen=True)
class System:
    """Every column of some designs that absorb the same effects, once: a constant first, the
    outcomes last.
    """

    designs: tuple[Design, ...]
    weights: Weights

    @cached_property
    def columns(self) -> dict[DesignColumn, int]:
        columns = [(), *(column for design in self.designs for column in design.columns)]
        return {column: i for i, column in enumerate(dict.fromkeys(columns))}

    @cached_property
    def outcomes(self) -> list[Formula]:
        return list(dict.fromkeys(_left_side(design.formula) for design in self.designs))

    @property
    def width(self) -> int:
        return len(self.columns) + len(self.outcomes)

    def matrix(self, rows: Rows) -> np.ndarray:
        matrix = fill(list(self.columns), self.designs[0].coding, rows, spare=len(self.outcomes))
        for out, formula in zip(matrix.T[len(self.columns) :], self.outcomes, strict=True):
            out[:] = rows.values(formula.outcome) - offset_of(formula, rows)
        return matrix

    def reduce(self, rows: Rows) -> Reduced:
        rows = rows.only(columns_read(self.designs, self.weights))
        if absorbed := self.designs[0].formula.absorbed:
            levels, weights = AbsorbedLevels.of(absorbed, rows), self.weights.or_ones(rows)
            return reduce_absorbing(self.matrix(rows), Projection(levels, levels.codes(rows), weights))
        blocks = over_blocks(
            by_level(rows, self.designs),
            self.width,
            lambda b: weighted_triangle(self.matrix(b), self.weights.of(b)),
        )
        return Reduced(merge_triangles(blocks))

    def estimates(self, reduced: Reduced, n: int) -> list[Estimates]:
        if not np.isfinite(reduced.square).all() or np.abs(reduced.square).max() > 1e150:
            raise ReportgenError(
                "a term of the model is too large to compute with. Rescale it with 'derive'."
            )
        return [self._estimates(design, reduced, n) for design in self.designs]

    def _estimates(self, design: Design, reduced: Reduced, n: int) -> Estimates:
        columns = np.array([self.columns[column] for column in design.columns], int)
        outcome = len(self.columns) + self.outcomes.index(_left_side(design.formula))
        if not reduced.square[:, columns].any():
            raise ReportgenError(
                f"every column of '{design.formula}' is zero. Add an intercept or a predictor."
            )
        solution = reduced.solve(columns, outcome)
        absorbed = reduced.absorbed(columns[solution.kept], outcome, solution.coefficients)
        found = Estimates(
            design=design,
            family=design.formula.traits,
            weights=self.weights,
            n=n,
            solution=solution,
            unweighted=solution,
            absorbed=absorbed,
            null_intercept=np.nan,
        )
        if found.df_residual < 1:
            width = len(design.columns) + (absorbed.levels.rank if absorbed else 0)
            raise TooFewRowsError(f"a model with {width:,} coefficients")
        return found


def columns_read(designs: Sequence[Design], weights: Weights) -> list[str]:
    names = [name for d in designs for name in (*d.formula.outcome.names(), *d.formula.inputs)]
    return list(dict.fromkeys([*names, *filter(None, [weights.column])]))


def by_level(rows: Rows, designs: Sequence[Design]) -> Rows:
    """In the order of a category with many levels, so that most of its dummies are zero in each block."""
    coding = designs[0].coding
    categories = [factor for d in designs for factor in d.formula.factors if factor in coding.levels]
    widest = max(categories, key=lambda factor: len(coding.levels[factor]), default=None)
    if widest is None or len(coding.levels[widest]) <= NARROW:
        return rows
    return rows.take(np.argsort(coding.values(widest, rows, strict=False), kind="stable"))


def _left_side(formula: Formula) -> Formula:
    return Formula(formula.outcome, (), formula.offsets)
