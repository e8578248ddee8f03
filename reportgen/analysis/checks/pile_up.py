"""An outcome piled up at its highest or lowest value, as when it was capped."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.study import Study
from reportgen.formatting import capital, level, percent
from reportgen.results import Check, Results

LEAST_SHARE = 0.02
LEAST_ROWS = 8


def check(study: Study, results: Results) -> Check | None:
    values, counts = np.unique(study.view.actual, return_counts=True)
    if len(values) < 15:  # a rating or a small count, whose ends are ordinary values
        return None
    outcome, n = results.outcome, counts.sum()
    for end, near, word, beyond in (
        (-1, counts[-6:-1], "ceiling", "higher"),
        (0, counts[1:6], "floor", "lower"),
    ):
        if counts[end] >= max(LEAST_ROWS, LEAST_SHARE * n, 4 * near.max()):
            share = float(counts[end] / n)
            return Check(
                "pile_up",
                "problem" if share > 0.2 else "caution",
                f"{capital(outcome.label)} piles up at a {word}",
                f"{percent(share)} of {study.noun} are at exactly "
                f"{level(float(values[end]), outcome, exact=True)}. "
                f"If their true values are {beyond}, the effects here are understated.",
                f"Find out whether {outcome.label} was cut off at that {word}.",
                {"value": float(values[end]), "share": share},
            )
    return None
