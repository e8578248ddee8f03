"""The standard residual plots and tests, for the appendix."""

from __future__ import annotations

import math

import numpy as np
from scipy import special

from reportgen.analysis.study import Study
from reportgen.diagnosis.patterns import has_free_spread
from reportgen.diagnosis.scatters import UP, as_drawn, rounded, scatter
from reportgen.diagnosis.textbook import textbook_tests
from reportgen.results import SMALLEST_GROUP, Diagnostics, NamedRow, Series
from reportgen.results.editing import coarse

MAX_PANELS = 12
PANEL_POINTS = 500


def diagnostics(
    study: Study, order: list[str], named: tuple[NamedRow, ...], time: str | None
) -> Diagnostics | None:
    fitted = study.reported
    if study.model.exact:
        return None
    quantiles, leverage = Series("quantiles", (), ()), Series("leverage", (), ())
    histogram = None
    if has_free_spread(fitted):
        histogram = _histogram(fitted.misses)
        quantiles = _normal_quantiles(fitted.standardised)
        leverages = np.r_[fitted.working.leverage[:PANEL_POINTS], [row.leverage for row in named]]
        misses = np.r_[fitted.standardised[:PANEL_POINTS], [row.standardised for row in named]]
        leverage = Series("leverage", *as_drawn(leverages, misses)[:2])
    if not has_free_spread(fitted):  # the binned misses of each level are zero by construction
        order = [
            column
            for column in order
            if not study.variables[column].levels
            and study.variables[column].high - study.variables[column].low != 1
        ]
    return Diagnostics(
        fitted=scatter(fitted, None),
        predictors=tuple(scatter(fitted, column, points=PANEL_POINTS) for column in order[:MAX_PANELS]),
        quantiles=quantiles,
        leverage=leverage,
        influential=named,
        without_unusual=(),
        tests=textbook_tests(study, time),
        histogram=histogram,
    )


def _histogram(misses: np.ndarray) -> Series:
    """Without the wildest one in a hundred, which would squeeze the rest into a few bins."""
    low, high = np.quantile(misses, [0.005, 0.995], method="nearest")
    bins = int(np.clip(len(misses) ** 0.5, 5, 30))
    # Round ends, so that neither is one row's own miss.
    ends = coarse(low, misses.std(), math.floor), coarse(high, misses.std(), math.ceil)
    counts, edges = np.histogram(misses, bins, ends)
    middles = tuple(((edges[:-1] + edges[1:]) / 2).tolist())
    large = np.where(counts >= SMALLEST_GROUP, counts, 0.0)
    in_private = Series("averages", middles, tuple(large.tolist()))
    return Series("histogram", middles, tuple(counts.astype(float).tolist()), averages=in_private)


def _normal_quantiles(standardised: np.ndarray) -> Series:
    n, offset = len(standardised), 0.375 if len(standardised) <= 10 else 0.5  # as R's qqnorm
    # Every point in the tails, where the picture is, and an even few between.
    shown = np.unique(np.r_[0:40, np.linspace(0, n - 1, 200).astype(int), n - 40 : n].clip(0, n - 1))
    normal = special.ndtri((shown + 1 - offset) / (n + 1 - 2 * offset))
    return Series("quantiles", rounded(normal), rounded(np.sort(standardised)[shown], 2 * UP))
