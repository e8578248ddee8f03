"""A yes/no outcome, which makes this a linear probability model."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.study import Study
from reportgen.formatting import percent
from reportgen.results import Check, Results


def check(study: Study, results: Results) -> Check | None:
    if results.outcome.kind != "share":
        return None
    impossible = float(np.mean(np.abs(study.view.fitted - 0.5) > 0.5 + 1e-9))
    text = "The outcome is yes or no, so effects are in percentage points."
    if impossible:
        text += f" {percent(impossible)} of predicted chances fall below 0% or above 100%."
    advice = "To predict single cases, ask the analyst for a logistic regression."
    return Check(
        "probability",
        "caution",
        "This is a linear probability model",
        text,
        advice,
        {"impossible": impossible},
    )
