"""A fit with no misses at all."""

from __future__ import annotations

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.results import Check


def check(analysis: Analysis) -> Check | None:
    if not analysis.study.model.exact:
        return None
    outcome = analysis.say.outcome
    return Check(
        name="perfect_fit",
        title="The fit is exact",
        text=f"The model gives {outcome} exactly in every row, so there are no ranges or tests to show. "
        "Measured data almost never does this.",
        advice=f"Check whether {outcome} was calculated from the predictors.",
        caveat=f"{outcome} seems to be calculated from the predictors",
        **graded("unsafe"),
    )
