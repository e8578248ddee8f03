"""The standard residual plots and tests, for the appendix."""

from __future__ import annotations

import numpy as np
from scipy import special

from reportgen.analysis.study import Study
from reportgen.diagnosis.patterns import has_free_spread
from reportgen.diagnosis.scatters import UP, as_drawn, rounded, scatter
from reportgen.diagnosis.textbook import textbook_tests
from reportgen.results import Diagnostics, NamedRow, Series

MAX_PANELS = 12
PANEL_POINTS = 500


def diagnostics(
    study: Study, order: list[str], named: tuple[NamedRow, ...], time: str | None
) -> Diagnostics | None:
    fitted = study.reported
    if study.model.exact:
        return None
    quantiles, leverage = Series("quantiles", (), ()), Series("leverage", (), ())
    if has_free_spread(fitted):
        quantiles = _normal_quantiles(fitted.standardised)
        pulls = np.r_[fitted.working.leverage[:PANEL_POINTS], [row.leverage for row in named]]
        misses = np.r_[fitted.standardised[:PANEL_POINTS], [row.standardised for row in named]]
        leverage = Series("leverage", *as_drawn(pulls, misses)[:2])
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
    )


def _normal_quantiles(standardised: np.ndarray) -> Series:
    n, offset = len(standardised), 0.375 if len(standardised) <= 10 else 0.5  # as R's qqnorm
    # Every point in the tails, where the picture is, and an even few between.
    shown = np.unique(np.r_[0:40, np.linspace(0, n - 1, 200).astype(int), n - 40 : n].clip(0, n - 1))
    normal = special.ndtri((shown + 1 - offset) / (n + 1 - 2 * offset))
    return Series("quantiles", rounded(normal), rounded(np.sort(standardised)[shown], 2 * UP))
