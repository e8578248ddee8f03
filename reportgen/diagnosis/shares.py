"""Each variable's share of the variation, and how far that could be from its share in the population.

A share is the variable's gain in R², averaged over every order of entry (Lindeman, Merenda and Gold).
For a logistic or Poisson model, the gains in its working problem share out the deviance that it explains.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg, special

from reportgen.data.rows import Rows
from reportgen.diagnosis.overlap import centred_columns, varying_columns
from reportgen.models.estimates import offset_of
from reportgen.models.model import critical_value
from reportgen.models.qr import triangle
from reportgen.models.refit import SampleFit
from reportgen.models.statistics import fit_statistics
from reportgen.results import Range, Share

EXACT_BLOCKS = 12  # with more, or very many columns, a seeded sample of their orders stands for all
MOST_RANGES = 50
MOST_ROWS = 5_000  # ample to estimate a standard error
STRETCHES = 12  # of time, taken as independent where the misses run in streaks


class Entries(NamedTuple):
    """Each time that a block enters a model: the outcome's residuals before and after, and its weight."""

    before: np.ndarray
    after: np.ndarray
    weights: np.ndarray

    def gain(self) -> float:
        return float(self.weights @ np.sum(self.before**2 - self.after**2, axis=1))

    def quadratic_form(self) -> np.ndarray:
        """Applied to a row, it gives that row's part in the gain."""
        return (self.before.T * self.weights) @ self.before - (self.after.T * self.weights) @ self.after


class Variation:
    """`shares` are in order, the largest first. The methods take places in that order."""

    def __init__(self, fitted: SampleFit) -> None:
        self.fitted = fitted
        model = fitted.model
        columns, variables = centred_columns(model, model.solution)
        families = _families(variables)
        blocks = [[i for i, each in enumerate(variables) if each <= family] for family in families]
        outcome = model.solution.outcome[1:]
        self._system = triangle(np.column_stack([columns, outcome / (np.linalg.norm(outcome) or 1)]))
        entries = _entries(self._system, blocks)
        gains = np.array([max(each.gain(), 0.0) for each in entries])
        self._scale = 1.0
        self._of_deviance = not (model.family.least_squares or model.absorbed) and model.formula.has_intercept
        if self._of_deviance:
            self._scale = float(fit_statistics(model).deviance_explained / (gains.sum() or 1))
        order = np.argsort(-gains, kind="stable")
        self._gains = gains[order]
        self._entries = [entries[i] for i in order[:MOST_RANGES]]
        self._sizes = np.array([len(blocks[i]) for i in order])
        shares = []
        for i in order:
            names = tuple(variable for variable in model.predictors if variable in families[i])
            shares.append(Share(names, float(gains[i] * self._scale)))
        self.shares = tuple(shares)

    def with_ranges(self) -> tuple[Share, ...]:
        found = []
        for place, share in enumerate(self.shares):
            known = self.together([place])
            found.append(replace(share, low=known.low, high=known.high))
        return tuple(found)

    def together(self, places: Sequence[int]) -> Range:
        """The sum of these shares. Its range is taken on the root, which stays near normal beside zero."""
        model = self.fitted.model
        gain = float(self._gains[list(places)].sum())
        margin = self._margin(self._indicator(places))
        if model.exact or not gain or math.isnan(margin) or min(places) >= MOST_RANGES:
            return Range(gain * self._scale, math.nan, math.nan)
        by_chance = self._sizes[list(places)].sum() * (1 - gain) / model.n  # what any columns would explain
        half = margin / (2 * math.sqrt(gain))
        low = max(math.sqrt(max(gain - by_chance, 0)) - half, 0) ** 2
        high = (math.sqrt(gain) + half) ** 2
        return Range(gain * self._scale, float(low * self._scale), min(float(high * self._scale), 1.0))

    def exceeds(self, first: Sequence[int], second: Sequence[int]) -> bool:
        """Whether the first shares come to more than the second, by more than chance."""
        mix = self._indicator(first) - self._indicator(second)
        if self.fitted.model.exact:
            return bool(mix @ self._gains > 1e-9)
        by_chance = max(mix @ self._sizes, 0) * (1 - self._gains.sum()) / self.fitted.model.n
        return bool(mix @ self._gains - by_chance > self._margin(mix))

    def _indicator(self, places: Sequence[int]) -> np.ndarray:
        return np.isin(range(len(self.shares)), places).astype(float)

    def _margin(self, mix: np.ndarray) -> float:
        """Half the range of a mix of the shares. Of several ways to link rows, the widest counts."""
        margins = []
        for influence, df in self._influences:
            error = np.linalg.norm(influence @ mix[:MOST_RANGES])
            margins.append(critical_value(self.fitted.plan.spec.confidence, df) * float(error))
        return max(margins, default=math.nan)

    @cached_property
    def _influences(self) -> list[tuple[np.ndarray, int]]:
        """The delta method: how each independent unit moves each share, and the degrees of freedom."""
        model, plan = self.fitted.model, self.fitted.plan
        width = len(self._system)
        if not self._entries or model.exact or len(self.fitted) <= width + 1:
            return []
        most = max(min(MOST_ROWS, int(2e8 / len(self._entries) / width**2)), 4 * width)
        rows = self.fitted.rows.take(slice(most))
        counts = plan.weights.counts(rows)
        counts = np.ones(len(rows)) if counts is None else counts
        whitened = self._whitened(rows, counts)
        in_common = self._through_the_total(rows, counts, whitened)
        influence = np.empty((len(rows), len(self._entries)))
        for place, entries in enumerate(self._entries):
            own = np.sum((whitened @ entries.quadratic_form()) * whitened, axis=1)
            influence[:, place] = own + self._gains[place] * in_common
        influence *= math.sqrt(model.n / model.df_residual)
        links = self._links(rows)
        if not links:
            by_row = influence * np.sqrt(counts.sum() / model.n / counts)[:, None]
            return [(by_row, model.df_residual)]
        # A sample thins out the clusters, so its error stands for the whole's: too wide, if anything.
        found = []
        for keys in links:
            sums = pd.DataFrame(influence).groupby(keys).sum().to_numpy()
            if len(sums) > 1:
                found.append((sums * math.sqrt(len(sums) / (len(sums) - 1)), len(sums) - 1))
        return found

    def _through_the_total(self, rows: Rows, counts: np.ndarray, whitened: np.ndarray) -> np.ndarray:
        """The proportion by which each row moves all the shares alike, through what they are shares of."""
        model = self.fitted.model
        squares = (whitened @ self._system[:, -1]) ** 2
        total = self._gains.sum()
        if not self._of_deviance or not total * self._scale > 0:
            return np.asarray(-squares)
        explained = squares - (whitened[:, -1] * self._system[-1, -1]) ** 2
        working, family = model.working(rows), model.family
        weights = counts * working.roots**2 / family.working(working.linear, working.outcome)[0]
        null = np.full(len(rows), model.null_intercept) + offset_of(model.formula, rows)
        if math.isnan(model.null_intercept):
            null = family.distribution.link(np.full(len(rows), np.average(working.outcome, weights=weights)))
        left = weights * family.distribution.resid_dev(working.outcome, family.mean(working.linear)) ** 2
        whole = weights * family.distribution.resid_dev(working.outcome, family.mean(null)) ** 2
        of_deviance = (whole * left.sum() / whole.sum() - left) / whole.sum()
        return np.asarray(of_deviance / (total * self._scale) - explained / total)

    def _whitened(self, rows: Rows, counts: np.ndarray) -> np.ndarray:
        """The centred rows, on the orthonormal axes in which the system is written."""
        model = self.fitted.model
        working = model.working(rows)
        predictors = working.basis @ model.solution.r[:, varying_columns(model, model.solution)]
        outcome = working.basis @ model.solution.rotated + working.residual
        q, r = np.linalg.qr(np.column_stack([working.roots, predictors, outcome]) * np.sqrt(counts)[:, None])
        return np.asarray(q[:, 1:] * np.sign(np.diag(r)[1:] * np.diag(self._system)))

    def _links(self, rows: Rows) -> list[np.ndarray]:
        """For each way in which the model's errors link the rows, each row's unit."""
        errors = self.fitted.plan.errors
        links = [rows.keys(key) for key in errors.clusters]
        if errors.time:
            ranks = pd.Series(rows[errors.time]).rank(method="dense", pct=True).to_numpy()
            links.append(np.ceil(ranks * STRETCHES))
        return links


def _families(variables: list[set[str]]) -> list[set[str]]:
    """Variables that interact enter together."""
    families: list[set[str]] = []
    for each in variables:
        joined = each.union(*(family for family in families if family & each))
        families = [family for family in families if not family & each] + [joined]
    return families


def _entries(system: np.ndarray, blocks: list[list[int]]) -> list[Entries]:
    """The outcome is the system's last column."""
    count = len(blocks)
    if count <= 3 or (count <= EXACT_BLOCKS and 2**count * len(system) ** 2 <= 6e6):
        return _in_all_orders(system, blocks)
    return _in_some_orders(system, blocks)


def _in_order(system: np.ndarray, blocks: Sequence[list[int]]) -> np.ndarray:
    return system[:, [*(i for block in blocks for i in block), -1]]


def _in_all_orders(system: np.ndarray, blocks: list[list[int]]) -> list[Entries]:
    # Each block doubles the models: those without it, and the same with it swept out of the later columns.
    models = _in_order(system, blocks)[None]
    for block in blocks:
        basis = np.linalg.qr(models[:, :, : len(block)])[0]
        later = models[:, :, len(block) :]
        models = np.concatenate([later, later - basis @ (basis.transpose(0, 2, 1) @ later)])
    residuals = models[:, :, 0]  # bit i of a model's number says whether it holds block i
    numbers, count = np.arange(len(residuals)), len(blocks)
    sizes = sum((numbers >> i) & 1 for i in range(count))
    entries = []
    for i in range(count):
        without = numbers[(numbers >> i) & 1 == 0]
        weights = 1 / (count * special.comb(count - 1, np.take(sizes, without)))
        entries.append(Entries(residuals[without], residuals[without + 2**i], weights))
    return entries


def _in_some_orders(system: np.ndarray, blocks: list[list[int]]) -> list[Entries]:
    """Rotations put each block first equally often, which is where one of a correlated set gains most."""
    random, count = np.random.default_rng(0), len(blocks)
    pairs = int(np.clip(4e8 // len(system) ** 3, 1, 100))
    if pairs >= count:
        pairs -= pairs % count
    before = np.empty((count, 2 * pairs, len(system)))
    after = np.empty_like(before)
    for pair in range(pairs):
        if pair % count == 0:
            shuffled = random.permutation(count)
        rotated = np.roll(shuffled, pair)
        for turn, order in enumerate((rotated, rotated[::-1]), start=2 * pair):
            residuals = _after_each(system, [blocks[i] for i in order])
            before[order, turn] = residuals[:-1]
            after[order, turn] = residuals[1:]
    weights = np.full(2 * pairs, 1 / (2 * pairs))
    return [Entries(before[i], after[i], weights) for i in range(count)]


def _after_each(system: np.ndarray, blocks: Sequence[list[int]]) -> np.ndarray:
    """The outcome's residuals with no block, and then as each enters. Forming Q would take twice as long."""
    factored, reflectors, _ = linalg.lapack.dgeqrt(min(len(system), 32), _in_order(system, blocks))
    entered = np.cumsum([0, *map(len, blocks)])
    left = np.arange(len(system))[:, None] >= entered
    return np.asarray(linalg.lapack.dgemqrt(factored, reflectors, factored[:, -1:] * left)[0].T)
