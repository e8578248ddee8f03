"""What absorbed effects bring to a prediction.

A case names a level in some of the absorbed columns, and is averaged over the rest. That average is a
regression of the fitted rows' effects on the named columns, so it also holds where one column nests in
another and their separate effects are arbitrary.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from reportgen.analysis.study import Study
from reportgen.data.parts import Part
from reportgen.data.rows import Rows, block_size
from reportgen.design.absorb import AbsorbedLevels, Projection, at_levels
from reportgen.families.scales import Scale
from reportgen.models.estimates import Absorbed

MOST_INVERTED = 1_500  # levels outside the widest column, whose square table must be decomposed


class LevelParts(NamedTuple):
    """For each case."""

    effects: np.ndarray
    smearings: np.ndarray  # for the effects that are averaged over: see `smeared`
    centres: np.ndarray  # the levels' part in each kept column
    errors: np.ndarray  # the standard error of the effect, were the coefficients known
    between: np.ndarray  # the standard deviation of the effects that are averaged over
    often_zero: np.ndarray  # so many of those levels have no events that the range starts at zero


def level_parts(study: Study, cases: Rows) -> LevelParts:
    absorbed, count = study.model.absorbed, len(cases)
    assert absorbed and study.fit.whole
    parts = LevelParts(
        effects=np.zeros(count),
        smearings=np.zeros(count),
        centres=np.zeros((count, study.model.rank)),
        errors=np.zeros(count),
        between=np.zeros(count),
        often_zero=np.zeros(count, bool),
    )
    known = absorbed.levels.codes(cases) >= 0
    patterns = known @ 2 ** np.arange(known.shape[1])
    for pattern in np.unique(patterns):
        alike = patterns == pattern
        named = _Named(study, absorbed, study.fit.whole, known[alike.argmax()])
        for out, found in zip(parts, named.parts(cases.where(alike)), strict=True):
            out[alike] = found
    return parts


def smeared(scale: Scale, linear: np.ndarray, smearings: np.ndarray) -> np.ndarray:
    """The linear predictor that gives the average over levels. On a curved scale their mean does not."""
    if scale.name == "root":
        return np.sqrt(np.maximum(linear, 0) ** 2 + smearings)
    if math.isnan(scale.base):
        return linear
    return linear + np.log(smearings) / math.log(scale.base)


def eventless(study: Study, cases: Rows, column: str) -> np.ndarray:
    """The cases at a level of an absorbed column that the fit left out, since its counts are all zero."""
    absorbed, whole = study.model.absorbed, study.fit.whole
    if not (absorbed and whole and whole.uninformative and column in cases.columns):
        return np.zeros(len(cases), bool)
    unfitted = absorbed.levels.codes(cases)[:, absorbed.levels.columns.index(column)] < 0
    return unfitted & np.isin(cases.keys([column]), whole.uninformative.keys([column]))


@dataclass(frozen=True)
class _Named:
    """For the cases that name a level in the same columns."""

    study: Study
    absorbed: Absorbed
    whole: Part
    named: np.ndarray  # for each absorbed column

    @cached_property
    def levels(self) -> AbsorbedLevels:
        every, chosen = self.absorbed.levels, np.flatnonzero(self.named)
        columns = tuple(every.columns[i] for i in chosen)
        return replace(every, columns=columns, keys=tuple(every.keys[i] for i in chosen))

    @cached_property
    def projection(self) -> Projection:
        rows = self.whole.rows
        return Projection(self.levels, self.levels.codes(rows), self.study.plan.weights.or_ones(rows))

    def parts(self, cases: Rows) -> LevelParts:
        codes = self.levels.codes(cases)
        errors = np.sqrt(self.study.model.mean_square * self._leverage(codes))
        if not self.named.all():
            return self._averaged(codes, errors)
        zeros = np.zeros(len(cases))
        return LevelParts(
            effects=at_levels(self.absorbed.effects, codes),
            smearings=self._smear(zeros),
            centres=at_levels(self.absorbed.in_columns, codes),
            errors=errors,
            between=zeros,
            often_zero=zeros > 0,
        )

    def _averaged(self, codes: np.ndarray, errors: np.ndarray) -> LevelParts:
        fitted_codes, weights = self.absorbed.levels.codes(self.whole.rows), self.projection.weights
        total = at_levels(self.absorbed.effects, fitted_codes)
        mean = np.average(total, weights=weights)
        effects, rest = np.full(len(codes), mean), total - mean
        centres = np.zeros((len(codes), self.study.model.rank))
        if self.named.any():
            in_columns = at_levels(self.absorbed.in_columns, fitted_codes)
            table = self.projection.effects(np.column_stack([total, in_columns]))
            effects += at_levels(table[:, 0], codes)
            rest -= at_levels(table[:, 0], self.projection.codes)
            centres = at_levels(table[:, 1:], codes)
        groups, own = self._groups(self.projection.codes), self._groups(codes)
        without_events = self._weight_without_events()[own]
        weight = np.bincount(groups, weights)[own] + without_events
        return LevelParts(
            effects=effects,
            smearings=np.bincount(groups, weights * self._smear(rest))[own] / weight,
            centres=centres,
            errors=errors,
            between=np.full(len(codes), math.sqrt(np.average(rest**2, weights=weights))),
            often_zero=without_events / weight > (1 - self.study.confidence) / 2,
        )

    def _smear(self, effects: np.ndarray) -> np.ndarray:
        base = self.study.model.scale.base
        return effects**2 if math.isnan(base) else base**effects

    def _groups(self, codes: np.ndarray) -> np.ndarray:
        """The level in the widest named column. With none named, all the rows are one group."""
        if not self.named.any():
            return np.zeros(len(codes), int)
        return codes[:, np.argmax([len(keys) for keys in self.levels.keys])]

    def _weight_without_events(self) -> np.ndarray:
        """In each group. The fit leaves such levels out, but they count in an average, at a rate of zero."""
        rows = self.whole.uninformative
        if not rows:
            return np.zeros(self.levels.count + 1)
        fitted = self.absorbed.levels.codes(rows) >= 0
        rows = rows.take(np.flatnonzero(fitted[:, self.named].all(axis=1) & ~fitted.all(axis=1)))
        weights = self.study.plan.weights.or_ones(rows)
        return np.bincount(self._groups(self.levels.codes(rows)), weights, self.levels.count + 1)

    def _leverage(self, codes: np.ndarray) -> np.ndarray:
        """Under the named columns' dummies, less the constant's share, which the coefficients carry."""
        widths = [len(keys) for keys in self.absorbed.levels.keys]
        sizes = self.absorbed.sizes[np.repeat(self.named, widths)]
        constant = len(widths) / self.absorbed.sizes.sum()
        others = sorted(map(len, self.levels.keys))[:-1]
        if not 0 < sum(others) <= MOST_INVERTED:  # exact for one column, and for a balanced panel
            return np.maximum(1 / sizes[codes] - constant, 0).sum(axis=1)
        return np.maximum(self._crossed_leverage(codes) - constant, 0)

    def _crossed_leverage(self, codes: np.ndarray) -> np.ndarray:
        """d'(D'WD)⁻d. The widest column's block is diagonal, so only its Schur complement is inverted."""
        model, projection = self.study.model, self.projection
        if not model.family.least_squares:
            projection = replace(projection, weights=model.working(self.whole.rows).roots ** 2)
        wide = np.zeros(self.levels.count, bool)
        wide[self._groups(projection.codes)] = True
        sizes = projection.sizes
        shared = (projection.shared + projection.shared.T)[:, ~wide]
        shares = shared.multiply((wide / sizes)[:, None]).tocsr()
        complement = np.diag(sizes[~wide]) + (shared[~wide] - shared.T @ shares).toarray()
        lengths, axes = np.linalg.eigh(complement)
        told_apart = lengths > 1e-9 * sizes.max()
        root = axes[:, told_apart] / np.sqrt(lengths[told_apart])
        own = self._groups(codes)
        rest = Projection(self.levels, codes, np.ones(len(codes))).dummies[:, ~wide]
        leverage, size = 1 / sizes[own], block_size(len(root))
        for start in range(0, len(codes), size):
            block = slice(start, start + size)
            leverage[block] += np.sum(((rest[block] - shares[own[block]]) @ root) ** 2, axis=1)
        return leverage
