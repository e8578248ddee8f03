"""The checks. Each is one file, words its own finding, and gives None where it does not apply.

A check is a problem only if the answer cannot be relied on, and `limits_answer` only if it bears on
the answer.
They are listed as a reader should deal with them: bad rows before any refit.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from reportgen.analysis.side_calculations import SideCalculations
from reportgen.checks import (
    accuracy,
    bend,
    comparable,
    disguise,
    drift,
    earlier_trends,
    few_clusters,
    few_rows,
    heavy_misses,
    identifier,
    left_out,
    linked_rows,
    logged_outcome,
    lost_rows,
    no_information,
    other_models,
    overlap,
    perfect_fit,
    pile_up,
    probability,
    ranges,
    revenue,
    sampling_weights,
    stated_errors,
    unusual_rows,
)
from reportgen.checks.analysis import Analysis
from reportgen.results import Check

CHECKS: list[Callable[[Analysis], Check | None]] = [
    perfect_fit.check,
    disguise.check,
    unusual_rows.check,
    drift.check,
    earlier_trends.check,
    comparable.check,
    left_out.check,
    pile_up.check,
    few_clusters.check,
    linked_rows.check,
    stated_errors.check,
    bend.check,
    probability.check,
    other_models.check,
    revenue.check,
    no_information.check,
    lost_rows.check,
    overlap.check,
    accuracy.check,
    ranges.check,
    sampling_weights.check,
    identifier.check,
    few_rows.check,
    heavy_misses.check,
    logged_outcome.check,
]


def run_checks(analysis: Analysis, side: SideCalculations) -> tuple[Check, ...]:
    found = []
    for check in CHECKS:
        name = check.__module__.rpartition(".")[2]
        found.append(side.attempt(name, partial(check, analysis), None))
    if side.failed:
        names = ", ".join(dict.fromkeys(side.failed)).replace("_", " ")
        text = f"These could not be worked out on this data: {names}."
        title = "Some checks were not judged"
        found.append(Check(name="not_judged", status="unknown", title=title, text=text, limits_answer=True))
    return tuple(filter(None, found))
