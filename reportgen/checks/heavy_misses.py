"""How much of the error comes from the worst few rows."""

from __future__ import annotations

import numpy as np

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.diagnosis.patterns import has_free_spread
from reportgen.phrasing.numbers import percent
from reportgen.results import Check

MIN_ROWS = 60
HEAVY = 0.5
NORMAL = 0.279  # the worst 5%'s share of the sum of squares, for normal errors


def check(analysis: Analysis) -> Check | None:
    fitted = analysis.study.reported
    if len(fitted) < MIN_ROWS or fitted.model.exact or not has_free_spread(fitted):
        return None
    squares = np.sort(fitted.misses**2)
    share = float(squares[-round(len(squares) / 20) :].sum() / squares.sum())
    text = (
        f"The worst 5% of {analysis.say.rows} account for {percent(share)} of the (squared) error; "
        f"about {percent(NORMAL)} is usual."
    )
    if share < HEAVY:
        return Check(
            name="heavy_misses",
            status="fine",
            title="Very large misses do not dominate",
            text=text,
            figures={"share": share},
        )
    return Check(
        name="heavy_misses",
        title="A few misses are very large",
        text=text,
        advice="Expect an occasional prediction to miss by far more than its range.",
        figures={"share": share},
        **graded("none"),
    )
