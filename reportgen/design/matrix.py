"""A formula -> the columns of its design matrix.

patsy decides how each term is coded. The matrix is filled here, not by patsy, because a column must
be a plain picklable value that the models of a ladder can share, and patsy fills its matrix in the
order that is slowest for QR. Tests hold the two equal.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np
import patsy

from reportgen.data.rows import Rows
from reportgen.design.coding import Coding
from reportgen.formulas.nodes import BASES, Node
from reportgen.formulas.terms import MAX_COLUMNS, Formula, Term, too_wide, variables_of
from reportgen.formulas.transforms import basis_width

# A product of pieces. A piece is a factor with a level's position, a spline's column, or None for a number.
DesignColumn: TypeAlias = tuple[tuple[Node, int | None], ...]


@dataclass(frozen=True)
class Design:
    formula: Formula
    coding: Coding
    columns: tuple[DesignColumn, ...]

    def matrix(self, rows: Rows, which: Sequence[int] | None = None, strict: bool = True) -> np.ndarray:
        columns = self.columns if which is None else [self.columns[i] for i in which]
        return fill(columns, self.coding, rows, strict=strict)

    @cached_property
    def variables(self) -> tuple[tuple[str, ...], ...]:
        """For each column, the variables that it is made from."""
        return tuple(variables_of([factor for factor, _ in column]) for column in self.columns)

    def columns_of(self, variable: str) -> list[int]:
        return self._columns_by_variable.get(variable, [])

    @cached_property
    def _columns_by_variable(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for i, variables in enumerate(self.variables):
            for variable in variables:
                found.setdefault(variable, []).append(i)
        return found

    def columns_of_product(self, variable: str, other: str) -> list[int]:
        return [i for i in self.columns_of(variable) if other in self.variables[i]]

    def partners(self, variable: str) -> list[str]:
        """The variables that share a term with this one."""
        shared = (other for i in self.columns_of(variable) for other in self.variables[i])
        return [other for other in dict.fromkeys(shared) if other != variable]

    def term_name(self, index: int) -> str:
        """Such as `area:zone[north]`."""
        pieces = (
            str(factor) if at is None else f"{factor}[{self.level(factor, at) or at + 1}]"
            for factor, at in self.columns[index]
        )
        return ":".join(pieces) or "Intercept"

    def level(self, factor: Node, at: int | None) -> str | None:
        return self.coding.levels[factor][at] if at is not None and factor in self.coding.levels else None


def make_design(formula: Formula, coding: Coding) -> Design:
    shapes = tuple(tuple((factor, factor in coding.levels) for factor in term) for term in formula.terms)
    columns: list[DesignColumn] = []
    for term, subterms in zip(formula.terms, _subterms(shapes), strict=True):
        for subterm in subterms:
            choices = [_pieces(factor, subterm[factor], coding) for factor in term if factor in subterm]
            if len(columns) + (width := math.prod(map(len, choices))) > MAX_COLUMNS:
                raise too_wide(f"at least {len(columns) + width:,}")
            # The first factor varies fastest, as in R and patsy.
            columns += [column[::-1] for column in itertools.product(*choices[::-1])]
    return Design(formula, coding, tuple(columns))


def _pieces(factor: Node, every_level: bool, coding: Coding) -> list[tuple[Node, int | None]]:
    if factor in coding.levels:
        count = len(coding.levels[factor])
        # A lone level keeps a column, so that the report can say that it never varies.
        return [(factor, at) for at in range(0 if every_level or count == 1 else 1, count)]
    if factor.calls(*BASES):
        return [(factor, at) for at in range(basis_width(factor))]
    return [(factor, None)]


@lru_cache(maxsize=256)
def _subterms(shapes: tuple[tuple[tuple[Node, bool], ...], ...]) -> list[list[dict[Node, bool]]]:
    """For each term, its blocks of columns: the factors in each, and whether one keeps all its levels."""
    # Terms of numbers alone have only one coding, and patsy is slow to say so.
    coded = [shape for shape in shapes if any(category for _, category in shape)]
    numbers = {frozenset(factor for factor, category in shape if not category) for shape in coded}
    coded += [shape for shape in shapes if shape not in coded and frozenset(dict(shape)) in numbers]
    kinds = {factor: category for shape in coded for factor, category in shape}
    safe = {factor: patsy.LookupFactor(f"f{i}") for i, factor in enumerate(kinds)}
    stand_in = {safe[f].name(): np.array([False, True] if kinds[f] else [0.0, 1.0]) for f in kinds}
    terms = {shape: patsy.Term([safe[factor] for factor, _ in shape]) for shape in coded}
    info = patsy.design_matrix_builders(
        [list(terms.values())], lambda: [stand_in], patsy.EvalEnvironment([])
    )[0]
    original = {stand: factor for factor, stand in safe.items()}

    def block(subterm: patsy.SubtermInfo) -> dict[Node, bool]:
        full = {f for f, contrast in subterm.contrast_matrices.items() if contrast.matrix.shape[1] == 2}
        return {original[stand]: stand in full for stand in subterm.factors}

    return [list(map(block, info.term_codings[terms[s]])) if s in terms else [dict(s)] for s in shapes]


def fill(
    columns: Sequence[DesignColumn], coding: Coding, rows: Rows, spare: int = 0, strict: bool = True
) -> np.ndarray:
    """The matrix, column by column, with `spare` unfilled columns at its end."""
    factors: Term = tuple(dict.fromkeys(factor for column in columns for factor, _ in column))
    values = {factor: coding.values(factor, rows, strict) for factor in factors}
    matrix = np.empty((len(rows), len(columns) + spare), order="F")
    for out, column in zip(matrix.T, columns, strict=False):
        pieces = [_piece(values[factor], at) for factor, at in column]
        out[:] = pieces[0] if pieces else 1.0
        for piece in pieces[1:]:
            out *= piece
    return matrix


def _piece(values: np.ndarray, at: int | None) -> np.ndarray:
    """A number, one column of a curve's basis, or one level's dummy."""
    if at is None:
        return values
    return values[:, at] if values.ndim == 2 else values == at
