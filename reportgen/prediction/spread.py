"""How large the misses are at each place along a fan, for the ranges of predictions."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from reportgen.data.rows import Rows
from reportgen.diagnosis.patterns.covariates import natural_spline
from reportgen.diagnosis.patterns.findings import Finding
from reportgen.formulas.evaluation import is_category
from reportgen.models.estimates import LEVERAGE_ONE
from reportgen.models.refit import SampleFit
from reportgen.results import BLANK
from reportgen.results.editing import coarse
from reportgen.tables import Column

Spread = tuple[tuple[float | str, ...], np.ndarray]  # places, and the spread at each
PLACES = 40
BORROWED_ROWS = 2  # a small group leans on the others as if it had this many of their rows
STRETCH_ROWS = 150
MOST_STRETCH = 1.5  # times; a wide spread at one end may be a bend, which raises no average
NEIGHBOURS = 0.3  # the share of the rows that count as near a place


class LocalSpread(NamedTuple):
    along: str | None  # a variable, or None for the fitted value
    places: tuple[float | str, ...]
    ratios: tuple[float, ...]  # of the spread at each place to the model's own
    smearings: tuple[float, ...]  # at each place, for a transformed outcome

    def at(self, table: tuple[float, ...], rows: Rows, linear: np.ndarray) -> np.ndarray:
        """For each row, its entry in `ratios` or `smearings`.

        An unseen level or a blank takes the middle one.
        """
        values: Column = linear if self.along is None else rows[self.along]
        middle = float(np.median(table))
        if not is_category(values):
            return np.nan_to_num(
                np.interp(np.asarray(values, float), np.array(self.places), table), nan=middle
            )
        lookup = dict(zip(self.places, table, strict=True))
        return np.array([lookup.get(label, middle) for label in (*values.categories, BLANK)])[values.codes]


def local_spread(fitted: SampleFit, fan: Finding, confidence: float) -> LocalSpread:
    free = fitted.working.leverage < LEVERAGE_ONE
    values = fitted.fitted if fan.variable is None else fitted.rows[fan.variable]
    measure = spread_by_group if fan.shape == "by group" else spread_along
    places, ratios = measure(values[free], fitted.standardised[free], confidence)
    local = LocalSpread(fan.variable, places, tuple(ratios.tolist()), ())
    if not fitted.formula.transform:
        return local
    # Wider misses on a log scale mean a higher average, so each place is smeared by the misses near it.
    own, smearings = local.at(local.ratios, fitted.rows, fitted.fitted), []
    for place, ratio in zip(places, ratios, strict=True):
        near = _near(values, place, fan)
        stretch = np.minimum(ratio / own[near], MOST_STRETCH)
        smearings.append(float(fitted.model.scale.smear(fitted.misses[near] * stretch).mean()))
    return local._replace(smearings=tuple(smearings))


def _near(values: Column, place: float | str, fan: Finding) -> np.ndarray:
    if fan.shape == "by group":
        return np.asarray(pd.isna(values) if place == BLANK else values == place)
    distances = np.abs(values - place)
    return distances <= np.nanquantile(distances, NEIGHBOURS)


def spread_by_group(values: Column, misses: np.ndarray, confidence: float) -> Spread:
    """Groups coded by number come in order, and without a blank, so that they can be interpolated."""
    known = slice(None) if is_category(values) else ~np.isnan(values)
    codes, labels = pd.factorize(values[known], sort=True, use_na_sentinel=False)
    misses = misses[known]
    counts, squares = np.bincount(codes), misses**2
    means = np.bincount(codes, squares) / counts
    # Borrowing is on the log scale, or the wide groups would swamp a tight one.
    logs = np.log(np.maximum(means, 1e-6 * squares.mean()))
    spread = np.exp((counts * logs + BORROWED_ROWS * logs[codes].mean()) / (counts + BORROWED_ROWS) / 2)
    spread *= _tail_factors(misses / spread[codes], codes, confidence)
    spread *= _allowance(counts + BORROWED_ROWS, len(misses), confidence)
    return tuple(BLANK if pd.isna(label) else label for label in labels.tolist()), spread


def spread_along(values: np.ndarray, misses: np.ndarray, confidence: float) -> Spread:
    """A smooth curve through the root mean square of narrow bins, finest at the ends."""
    values, misses = values[~np.isnan(values)], misses[~np.isnan(values)]
    shares = (1 - np.cos(np.linspace(0, np.pi, PLACES + 1)[1:-1])) / 2
    standard = np.round((values - values.mean()) / (values.std() or 1), 9)
    edges = np.quantile(standard, shares, method="lower")
    bins = np.unique(np.searchsorted(edges, standard), return_inverse=True)[1]
    counts = np.bincount(bins)
    places, rank = np.bincount(bins, values) / counts, (counts.cumsum() - counts / 2) / len(values)
    squares = np.bincount(bins, misses**2) / counts
    fits = [(_variance_curve(columns, squares, counts), len(columns)) for columns in _shapes(rank)]
    # Heavy tails make the squares noisier than a normal's, and so call for a plainer curve.
    noise = max(float(np.var(misses**2 / fits[-1][0][bins])), 2.0)
    variance, df = min(
        fits, key=lambda fit: counts @ (np.log(fit[0]) + squares / fit[0]) / noise + 1.5 * fit[1]
    )
    spread = np.sqrt(variance)
    stretches = np.unique(
        (rank * np.clip(len(values) // STRETCH_ROWS, 1, 10)).astype(int), return_inverse=True
    )[1]
    factors = _tail_factors(misses / spread[bins], stretches[bins], confidence)
    middles = np.bincount(stretches, counts * rank) / np.bincount(stretches, counts)
    spread *= np.interp(rank, middles, factors) * _allowance(len(values) / df, len(values), confidence)
    # The outer bins hold a row or two, whose values the page must not carry.
    rounded = np.unique([coarse(place, float(values.std())) for place in places.tolist()])
    return tuple(rounded.tolist()), np.interp(rounded, places, spread)


def _shapes(rank: np.ndarray) -> Iterator[np.ndarray]:
    """Rows of columns for the log of the variance, the plainest first."""
    for count in (2, 3, 4, 6):
        if count == 2 or count <= len(rank):
            for x in (rank, special.ndtri(rank)):
                knots = np.interp(np.linspace(0.05, 0.95, count), rank, x)
                yield np.vstack([np.ones(len(rank)), natural_spline(x, knots)])


def _variance_curve(columns: np.ndarray, squares: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A gamma regression of the bins' mean squares, with a log link."""
    squares = np.maximum(squares, 1e-9 * squares.max())
    if len(columns) >= len(squares):  # the curve passes through every bin
        return squares
    basis = np.linalg.qr(columns.T)[0] * math.sqrt(len(squares))
    flat = basis.mean(axis=0) * math.log(np.average(squares, weights=counts))
    model = GLM(squares, basis, families.Gamma(families.links.Log()), var_weights=counts)
    # Its default, reweighting with no limit to a step, diverges on heavy tails.
    fit = model.fit(
        flat, method="minimize", min_method="trust-exact", max_start_irls=0, scale=1.0, skip_hessian=True
    )
    return fit.mu


def _tail_factors(standardised: np.ndarray, parts: np.ndarray, confidence: float) -> np.ndarray:
    """For each part, how far its misses reach beside a normal's, as far as that is more than chance."""
    z, counts = special.ndtri((1 + confidence) / 2), np.bincount(parts)
    large = np.flatnonzero(counts * (1 - confidence) >= 5)
    logs = np.zeros(len(counts))
    if len(large):
        reach = np.array([np.quantile(np.abs(standardised[parts == part]), confidence) for part in large])
        found = np.log(np.maximum(reach, 0.1) / z)
        slope = 2 * z * math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
        noise = confidence * (1 - confidence) / slope**2 / counts[large]
        common = np.average(found, weights=counts[large])
        logs += common * _credit(common**2, noise @ counts[large] / len(large) / counts[large].sum())
        logs[large] += (found - common) * _credit(float(np.mean((found - common) ** 2)), float(noise.mean()))
    return np.exp(logs)


def _credit(square: float, noise: float) -> float:
    """James and Stein's share of a departure that is to be believed."""
    return max(0.0, 1 - noise / square) if square else 0.0


def _allowance(rows: np.ndarray | float, total: int, confidence: float) -> np.ndarray:
    """A local spread rests on fewer rows than the critical value assumes."""
    level = (1 + confidence) / 2
    return special.stdtrit(rows, level) / special.stdtrit(total, level)
