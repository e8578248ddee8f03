"""Estimate any number of models in two passes, from one factorisation of all their columns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from reportgen.errors import ReportgenError
from reportgen.fitting.design import Design, DesignColumn, fill
from reportgen.fitting.estimate import Estimate
from reportgen.fitting.least_squares import Solution, merge_triangles, solve, triangle
from reportgen.fitting.plan import Plan
from reportgen.fitting.residuals import ResidualSums, merge_sums, residual_sums, sandwich_meat
from reportgen.fitting.rows import Rows, over_blocks
from reportgen.fitting.selection import Part, Parts, weights_of
from reportgen.formulas.nodes import Node


@dataclass(frozen=True)
class System:
    """Every column of every design, once, with a constant first and the outcomes last."""

    designs: tuple[Design, ...]
    plan: Plan

    @cached_property
    def position(self) -> dict[DesignColumn | Node, int]:
        columns = [(), *(column for design in self.designs for column in design.columns)]
        return {key: i for i, key in enumerate(dict.fromkeys([*columns, *self.outcomes]))}

    @cached_property
    def outcomes(self) -> list[Node]:
        return list(dict.fromkeys(design.formula.outcome for design in self.designs))

    def positions(self, design: Design) -> np.ndarray:
        return np.array([self.position[column] for column in design.columns], int)

    def matrix(self, rows: Rows) -> np.ndarray:
        coding, width = self.designs[0].coding, len(self.position) - len(self.outcomes)
        matrix = fill(list(self.position)[:width], coding, rows, spare=len(self.outcomes))  # type: ignore[arg-type]
        for outcome in self.outcomes:
            matrix[:, self.position[outcome]] = rows.values(outcome)
        return matrix

    def shrink(self, part: Part) -> np.ndarray:
        def block(rows: Rows) -> np.ndarray:
            matrix, weights = self.matrix(rows), weights_of(rows, self.plan)
            return triangle(matrix if weights is None else matrix * np.sqrt(weights)[:, None])

        return merge_triangles(over_blocks(self.needed(part.rows), len(self.position), block))

    def needed(self, rows: Rows) -> Rows:
        names = [name for d in self.designs for name in (*d.formula.outcome.names(), *d.formula.predictors)]
        return rows.only([*names, *(name for name in self.plan.roles.values() if name in rows.columns)])

    def residuals(self, solutions: Sequence[Solution], n: int, part: Part) -> list[ResidualSums]:
        chosen = [self.positions(d)[s.kept] for d, s in zip(self.designs, solutions, strict=True)]

        def block(rows: Rows) -> list[ResidualSums]:
            matrix, sums, previous, rotated = self.matrix(rows), [], None, np.empty(0)
            for design, solution, columns in zip(self.designs, solutions, chosen, strict=True):
                if design.columns != previous:  # a model and its log twin share their Q
                    previous, rotated = design.columns, solution.rotate(matrix.T[columns].T)
                outcome = matrix[:, self.position[design.formula.outcome]]
                sums.append(residual_sums(design, solution, n, self.plan, rows, rotated, outcome))
            return sums

        merged = _merged(over_blocks(self.needed(part.rows), len(self.position), block))
        return [
            replace(s, influential=tuple(replace(r, file=part.file) for r in s.influential)) for s in merged
        ]


class TooFewRowsError(ReportgenError):
    """A model has as many coefficients as there are rows."""


def estimate_all(system: System, shrunk: np.ndarray, parts: Parts, n: int) -> list[Estimate]:
    if not np.isfinite(shrunk).all() or np.abs(shrunk).max() > 1e150:
        raise ReportgenError("a term of the model is too large to compute with. Rescale it with 'derive'.")
    solutions, variations = [], []
    for design in system.designs:
        outcome = shrunk[:, system.position[design.formula.outcome]]
        variations.append(float(outcome[1:] @ outcome[1:]))
        solutions.append(solve(shrunk[:, system.positions(design)], outcome, variations[-1], n))
        if (rank := len(solutions[-1].kept)) >= n:
            raise TooFewRowsError(f"a model with {len(design.columns):,} coefficients")
        if not rank:
            raise ReportgenError(
                f"every column of '{design.formula}' is zero. Add an intercept or a predictor."
            )
    sums = _merged(parts.map("Working out errors", partial(system.residuals, solutions, n)))
    errors = system.plan.errors
    return [
        Estimate(
            design,
            solution,
            n,
            variation,
            *sandwich_meat(found, n, len(solution.kept), system.plan),
            at_least_classical=errors.kind == "robust" and found.scores is None,
            smearing=found.ratios / found.weight or 1.0,
            mean_weight=found.weight / n,
            influential=found.influential,
        )
        for design, solution, variation, found in zip(
            system.designs, solutions, variations, sums, strict=True
        )
    ]


def _merged(pieces: Iterable[list[ResidualSums]]) -> list[ResidualSums]:
    """Merged a few at a time, so that memory does not grow with the number of pieces."""
    held: list[list[ResidualSums]] = []
    for piece in pieces:
        held.append(piece)
        if len(held) > 16:
            held = [list(map(merge_sums, zip(*held, strict=True)))]
    return list(map(merge_sums, zip(*held, strict=True)))
