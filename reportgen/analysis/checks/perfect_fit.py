"""A fit with no misses at all."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.results import Check, Results


def check(study: Study, results: Results) -> Check | None:
    if not study.model.exact:
        return None
    return Check(
        "perfect_fit",
        "problem",
        "The fit is exact",
        f"The model gives {results.outcome.label} exactly in every row, so there are no ranges or "
        "tests to show. "
        "Measured data almost never does this.",
        f"Check whether {results.outcome.label} was calculated from the predictors.",
    )
