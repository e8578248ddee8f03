"""Misses that run in streaks through time."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.study import Study
from reportgen.analysis.textbook import time_column
from reportgen.formatting import fixed
from reportgen.results import Check, Results

LEAST_CORRELATION = 0.2
MIN_TIMES = 15


def check(study: Study, results: Results) -> Check | None:
    if not (time := time_column(study)) or study.model.exact:
        return None
    known = ~np.isnan(study.view.rows[time])
    _, which, counts = np.unique(study.view.rows[time][known], return_inverse=True, return_counts=True)
    if len(counts) < MIN_TIMES:
        return None
    means = np.bincount(which, study.view.residual[known]) / counts
    means -= means.mean()
    lagged = float(means[1:] @ means[:-1] / (means @ means or 1))
    figures, label = {"autocorrelation": lagged}, study.variables.label(time)
    if lagged < max(LEAST_CORRELATION, 2.6 / np.sqrt(len(means))):
        return Check(
            "serial",
            "fine",
            "Misses do not run in streaks",
            f"In order of {label}, one miss does not carry over to the next.",
            None,
            figures,
        )
    text = f"In order of {label}, one miss tends to follow another (correlation {fixed(lagged, 2)})."
    if study.plan.errors.hac is not None:
        return Check(
            "serial",
            "fine",
            "Streaks over time are allowed for",
            f"{text} The ranges take this into account.",
            None,
            figures,
        )
    lags = max(1, int(1.3 * len(means) ** 0.5))
    advice = (
        f"Ask the analyst to allow for the streaks with 'errors: {{hac: {min(lags, 100)}, time: {time}}}'."
    )
    return Check(
        "serial",
        "problem" if lagged > 0.5 else "caution",
        "Misses run in streaks over time",
        f"{text} The ranges are probably too narrow.",
        advice,
        figures,
    )
