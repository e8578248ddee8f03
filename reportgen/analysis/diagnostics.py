"""The standard residual plots and tests, for the appendix."""

from __future__ import annotations

import numpy as np
from scipy import special

from reportgen.analysis.influence import named_rows, without_unusual
from reportgen.analysis.scatters import rounded, scatter
from reportgen.analysis.study import Study
from reportgen.analysis.textbook import textbook_tests
from reportgen.results import Diagnostics, Effect, Series

MAX_PANELS = 12
PANEL_POINTS = 500


def diagnostics(study: Study, order: list[str], effects: list[Effect]) -> Diagnostics | None:
    view = study.view
    if study.model.exact:
        return None
    ordered = np.sort(view.standardised)
    n, offset = len(ordered), 0.375 if len(ordered) <= 10 else 0.5  # as R's qqnorm
    # Every point in the tails, where the picture is, and an even few between.
    shown = np.unique(np.r_[0:40, np.linspace(0, n - 1, 200).astype(int), n - 40 : n].clip(0, n - 1))
    normal = special.ndtri((shown + 1 - offset) / (n + 1 - 2 * offset))
    rows = named_rows(study)
    leverage = np.r_[view.leverage[:PANEL_POINTS], [row.leverage for row in rows]]
    misses = np.r_[view.standardised[:PANEL_POINTS], [row.standardised for row in rows]]
    return Diagnostics(
        fitted=scatter(view, None),
        predictors=tuple(scatter(view, column, points=PANEL_POINTS) for column in order[:MAX_PANELS]),
        quantiles=Series("quantiles", rounded(normal), rounded(ordered[shown])),
        leverage=Series("leverage", rounded(leverage), rounded(misses)),
        influential=rows,
        without_unusual=without_unusual(study, effects),
        tests=textbook_tests(study),
    )
