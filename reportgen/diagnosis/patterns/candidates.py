"""Every bend, interaction and grouping that a model may lack, screened in batches.

A block's fit to the misses, ignoring the model's own columns, is cheap, and is a floor for its true
gain. Only the few blocks that stand out by that measure are built and tested.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from reportgen.analysis.additions import dummies
from reportgen.diagnosis.patterns.covariates import Covariate
from reportgen.diagnosis.patterns.remainder import Remainder
from reportgen.diagnosis.patterns.space import SearchSpace
from reportgen.models.refit import SampleFit
from reportgen.results import PatternName

BlockKind = Literal["bend", "interaction", "shift", "slopes"]
PAIRED, SLOPED, CROSSED = 30, 8, 5  # how many predictors are tried in products, slopes and cells
MOST_CELLS = 60
# Far under the shares that matter, since a block that overlaps the model is underrated.
FLOORS: dict[BlockKind, float] = {"bend": 0.004, "interaction": 0.005, "shift": 0.005, "slopes": 0.025}
SHORTLIST = 5  # of each kind


class Candidate(NamedTuple):
    kind: BlockKind
    variable: str | None  # None for a bend along the fitted value
    partner: str | None = None

    @property
    def pattern(self) -> PatternName:
        return "clusters" if self.kind in ("shift", "slopes") else "curve"


Screened = Iterator[tuple[Candidate, float, int]]  # with the crude gain and its degrees of freedom


class Candidates:
    def __init__(self, fitted: SampleFit, space: SearchSpace) -> None:
        self.space, self.roots = space, space.roots
        model, self.numbers = fitted.model, space.numbers(fitted)
        self.axes: dict[str | None, Covariate] = dict(self.numbers.items())
        if len(model.predictors) > 1:
            self.axes[None] = Covariate(fitted.fitted, self.roots)
        centred = fitted.fitted - fitted.fitted.mean()
        self.leading = sorted(self.numbers, key=lambda column: -abs(self.numbers[column].x @ centred))[
            :PAIRED
        ]
        self.categories = [c for c in model.predictors if c not in self.numbers and c in space.groupings]
        # The spec's clusters are known to differ, and its errors allow for that.
        stated = space.plan.errors.columns if space.plan.spec.errors.cluster else ()
        self.unused = set(space.unused.beside(fitted.formula)) - set(stated)
        self.joined = {
            pair for variables in set(model.design.variables) for pair in itertools.permutations(variables, 2)
        }
        self.tried: dict[BlockKind, int] = {}

    def shortlist(self, rest: Remainder) -> list[Candidate]:
        misses = rest.residual / np.sqrt(rest.total)  # so that gains are shares
        screened: dict[BlockKind, list[tuple[float, Candidate]]] = {}
        screens = self._bends(misses), self._products(misses), self._groups(misses), self._cells(misses)
        for candidate, gain, df in itertools.chain(*screens):
            screened.setdefault(candidate.kind, []).append(((gain - df / rest.df) * rest.emphasis, candidate))
        self.tried = {kind: len(each) for kind, each in screened.items()}
        best = (sorted(each, key=lambda pair: -pair[0])[:SHORTLIST] for each in screened.values())
        return [candidate for each in best for gain, candidate in each if gain > FLOORS[candidate.kind]]

    def blocks(self, candidate: Candidate) -> list[Any]:
        """A bend has two: a square has the more power where it fits."""
        kind, variable, partner = candidate
        if kind == "bend" or variable is None:
            return [self.axes[variable].square, self.axes[variable].spline]
        groupings = self.space.groupings
        if partner is None:
            return [dummies(groupings[variable], self.roots)]
        if kind == "slopes":
            return [self._lines(groupings[variable], self.numbers[partner])]
        if partner in self.numbers:
            return [(self.numbers[variable].x * self.numbers[partner].x * self.roots)[:, None]]
        if variable in self.numbers:
            return [self._lines(groupings[partner], self.numbers[variable])]
        return [dummies(self._crossed(variable, partner), self.roots)]

    def _lines(self, codes: np.ndarray, axis: Covariate) -> Any:
        weights = self.roots**2
        within = axis.x - (np.bincount(codes, weights * axis.x) / np.bincount(codes, weights))[codes]
        return dummies(codes, self.roots, np.round(within, 9) * self.roots)

    def _crossed(self, first: str, second: str) -> np.ndarray:
        outer, inner = self.space.groupings[first], self.space.groupings[second]
        return outer * (inner.max() + 1) + inner

    def _bends(self, misses: np.ndarray) -> Screened:
        for column, axis in self.axes.items():
            if axis.distinct > 2:
                along = misses @ axis.spline
                # The floor is no bar to a square, which spends one degree of freedom.
                yield Candidate("bend", column), float(along @ along), 1

    def _products(self, misses: np.ndarray) -> Screened:
        if len(self.leading) < 2:
            return
        x = np.array([self.numbers[column].x for column in self.leading])
        squares = x * x * self.roots
        gains = ((x * (misses * self.roots)) @ x.T) ** 2 / np.maximum(squares @ squares.T, 1e-9)
        for (i, a), (j, b) in itertools.combinations(enumerate(self.leading), 2):
            if (a, b) not in self.joined:
                yield Candidate("interaction", a, b), gains[i, j], 1

    def _groups(self, misses: np.ndarray) -> Screened:
        space, sloped = self.space, self.leading[:SLOPED]
        if not space.groupings:
            return
        (members, starts), weighted = space.members, misses * self.roots
        sums = space.group_sums(np.array([weighted, *(weighted * self.numbers[c].x for c in sloped)]))
        gains = [sums[0] ** 2 / space.moments(None)[0]]
        for column, products in zip(sloped, sums[1:], strict=True):
            _, mean, squares = space.moments(self.numbers[column])
            gains.append((products - mean * sums[0]) ** 2 / np.where(squares > 1e-6, squares, np.inf))
        scale = len(misses) / members.shape[1]
        totals = (np.add.reduceat(gains, starts, axis=1).T * scale).tolist()
        dfs = ((np.diff(starts, append=members.shape[0]) - 1) * scale).astype(int).tolist()
        for group, (shift, *slopes), df in zip(space.groupings, totals, dfs, strict=True):
            if group in self.unused:
                yield Candidate("shift", group), shift, df
            for column, gain in zip(sloped, slopes, strict=True):
                if group in self.unused:
                    yield Candidate("slopes", group, column), gain, df
                elif group in self.categories and (column, group) not in self.joined:
                    yield Candidate("interaction", column, group), gain, df

    def _cells(self, misses: np.ndarray) -> Screened:
        for pair in itertools.combinations(self.categories[:CROSSED], 2):
            if pair not in self.joined and (codes := self._crossed(*pair)).max() < MOST_CELLS:
                weights = np.bincount(codes, self.roots**2)
                sums = np.bincount(codes, misses * self.roots)[weights > 0]
                yield Candidate("interaction", *pair), float(np.sum(sums**2 / weights[weights > 0])), 1
