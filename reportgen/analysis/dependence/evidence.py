"""One pass over all the rows, for how far each candidate's groups of rows pull the same way.

A sample cannot show this: it holds few rows of any one subject, and no neighbours in time.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from reportgen.analysis.dependence.candidates import LinkingColumn
from reportgen.data.parts import Part, Parts
from reportgen.data.rows import Rows, over_blocks
from reportgen.formulas.evaluation import blank
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.models.covariance.streaks import autocorrelation, cosine_variance, periods_of
from reportgen.models.estimates import Estimates
from reportgen.models.linear import by_level, columns_read

BUCKETS = 2**15  # subjects are pooled at random into so many, which keeps their pull and bounds the memory
COMPARED = 40_000  # rows kept to tell copies from coincidence


class LinkEvidence(NamedTuple):
    candidate: LinkingColumn
    units: int  # subjects, up to about BUCKETS, or periods
    p_value: float  # that the rows are independent
    inflation: float  # of the variance of the answer, at the least
    memory: float  # for a time, the correlation of each period's miss with the last


class _LinkSums(NamedTuple):
    groups: list[GroupSums]  # for each candidate: rows, then each pull, then each pull squared
    fourths: np.ndarray  # each pull to the fourth power
    pairs: np.ndarray  # for some rows, a hash of the predictors and one of the outcome


@dataclass(frozen=True)
class _LinkPass:
    model: Estimates
    directions: np.ndarray  # of the main effects
    candidates: Sequence[LinkingColumn]
    share: float

    def __call__(self, part: Part) -> _LinkSums:
        model = self.model
        rows = part.rows.only(
            [*columns_read([model.design], model.weights), *(c.column for c in self.candidates)]
        )
        ordered = by_level(rows, [model.design])
        values = (
            np.vstack(list(over_blocks(ordered, model.rank, self._values)))
            if self.candidates
            else np.zeros((1, 3))
        )
        groups = [GroupSums.of(_keys(ordered, candidate), values) for candidate in self.candidates]
        squares = values[:, 1 + values.shape[1] // 2 :]
        alike = rows.keys(model.formula.inputs)
        kept = np.flatnonzero(alike < self.share * 2.0**64)[: 2 * COMPARED]
        pairs = np.column_stack([alike[kept], rows.take(kept).keys(model.formula.outcome.names())])
        return _LinkSums(groups, np.einsum("ij,ij->j", squares, squares), pairs)

    def _values(self, rows: Rows) -> np.ndarray:
        """For each row: 1, its miss and its pull on each main effect, and then their squares."""
        working, counts = self.model.working(rows), self.model.weights.counts(rows)
        pulls = (
            np.column_stack([working.roots, working.basis @ self.directions.T]) * working.residual[:, None]
        )
        scale = self.model.mean_square**0.5  # so that no fourth power overflows
        pulls = pulls / scale if counts is None else pulls * counts[:, None] / scale
        return np.hstack([np.ones((len(rows), 1)), pulls, pulls * pulls])


def _keys(rows: Rows, candidate: LinkingColumn) -> np.ndarray:
    values = rows[candidate.column]
    if candidate.kind == "time":
        return periods_of(values, candidate.period)
    keys = np.where(blank(values), pd.util.hash_array(rows.numbers), rows.keys([candidate.column]))
    return keys % np.uint64(BUCKETS)


def gather(
    model: Estimates, directions: np.ndarray, candidates: Sequence[LinkingColumn], parts: Parts
) -> tuple[list[LinkEvidence], float]:
    """The evidence on each candidate, and how many times the average row is copied."""
    directions = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    task = _LinkPass(model, directions, candidates, min(COMPARED / model.n, 1.001))
    pieces = parts.map("Looking for linked rows", task, [candidate.column for candidate in candidates])
    total = next(pieces)
    for piece in pieces:
        groups = [GroupSums.merged(pair) for pair in zip(total.groups, piece.groups, strict=True)]
        total = _LinkSums(
            groups, total.fourths + piece.fourths, np.vstack([total.pairs, piece.pairs])[: 4 * COMPARED]
        )
    found = [
        _evidence(each, sums.in_order(), total.fourths)
        for each, sums in zip(candidates, total.groups, strict=True)
    ]
    return found, _copies(*total.pairs.T)


def _evidence(candidate: LinkingColumn, sums: np.ndarray, fourths: np.ndarray) -> LinkEvidence:
    """Were the rows independent, each group's squared sum would on average be its sum of squares."""
    pulls, squares = np.hsplit(sums[:, 1:], 2)
    total = squares.sum(axis=0) + 1e-300
    ratios = np.sum(pulls**2, axis=0) / total
    df = total**2 / np.maximum(np.sum(squares**2, axis=0) - fourths, 1e-9 * total**2)
    p_values, memory = special.chdtrc(df, ratios * df), 0.0
    if candidate.kind == "time":
        if ratios[0] > 1e-9:  # else each period has its own effect, and its misses add up to rounding noise
            memory = autocorrelation(pulls[:, 0] / np.sqrt(sums[:, 0]))
        p_values = np.append(p_values, special.ndtr(-(memory + 1 / len(sums)) * len(sums) ** 0.5))
        slow = cosine_variance(pulls)
        ratios, df = np.diag(slow.meat) / total, np.full(len(total), slow.df)
    # A few large groups overstate as easily as understate, so the choice among candidates
    # goes by a lower bound.
    least = ratios * df / special.chdtri(df, 0.15)
    return LinkEvidence(
        candidate=candidate,
        units=len(sums),
        p_value=float(p_values.min()) * min(len(p_values), 2),
        inflation=float(least[1:].max()),
        memory=memory,
    )


def _copies(predictors: np.ndarray, outcomes: np.ndarray) -> float:
    """Rows are copies if those that share their predictors also share their outcome, far more
    than by chance.
    """

    def pairs(*keys: np.ndarray) -> float:
        sizes = np.bincount(
            pd.factorize(keys[0] if len(keys) == 1 else keys[0] ^ pd.util.hash_array(keys[1]))[0]
        )
        return float(sizes @ (sizes - 1)) / 2

    rows, alike, same = len(outcomes), pairs(predictors), pairs(predictors, outcomes)
    if same < 5 or len(pd.unique(predictors)) < 15:
        return 1.0
    by_chance = pairs(outcomes) / (rows * (rows - 1) / 2)
    # With few different outcomes, a good model alone makes like rows agree, so far more is asked.
    needed = 0.3 if by_chance < 0.02 else 0.9
    beyond_chance = (same / alike - by_chance) / (1 - by_chance or 1)
    return rows / len(pd.unique(predictors ^ pd.util.hash_array(outcomes))) if beyond_chance > needed else 1.0
