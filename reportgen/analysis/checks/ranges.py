"""Whether a prediction's range holds on rows that the model has not seen."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.formatting import percent
from reportgen.results import Check, Results

MIN_ROWS = 50
CAUTION, PROBLEM = 0.85, 0.7


def check(study: Study, results: Results) -> Check | None:
    held = study.sample.held_out(study.formula)
    if not held or len(held.covered) < MIN_ROWS or study.model.exact or results.outcome.kind == "share":
        return None
    if (covered := float(held.covered.mean())) >= CAUTION:
        return None
    return Check(
        "ranges",
        "problem" if covered < PROBLEM else "caution",
        "Prediction ranges are too narrow",
        f"Ranges meant to hold 95% of unseen {study.noun} held only {percent(covered)}.",
        "Allow a wider margin than the ranges show for any single prediction.",
        {"covered": covered},
    )
