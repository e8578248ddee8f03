"""How much of the error comes from the worst few rows."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.study import Study
from reportgen.formatting import percent
from reportgen.results import Check, Results

MIN_ROWS = 60
HEAVY = 0.5
NORMAL = 0.279  # the worst 5%'s share of the sum of squares, for normal errors


def check(study: Study, results: Results) -> Check | None:
    if len(study.view) < MIN_ROWS or study.model.exact or results.outcome.kind == "share":
        return None
    squares = np.sort(study.view.residual**2)
    share = float(squares[-round(len(squares) / 20) :].sum() / squares.sum())
    text = (
        f"The worst 5% of {study.noun} account for {percent(share)} of the (squared) error; "
        f"about {percent(NORMAL)} is usual."
    )
    if share < HEAVY:
        return Check(
            "heavy_misses", "fine", "Very large misses do not dominate", text, None, {"share": share}
        )
    advice = "Expect an occasional prediction to miss by far more than its range."
    return Check("heavy_misses", "caution", "A few misses are very large", text, advice, {"share": share})
