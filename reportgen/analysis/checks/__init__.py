"""Checks beside the three patterns. Each is one file, and gives None where it does not apply."""

from __future__ import annotations

from collections.abc import Callable

from reportgen.analysis.checks import (
    accuracy,
    disguise,
    few_clusters,
    few_rows,
    heavy_misses,
    lost_rows,
    overlap,
    perfect_fit,
    pile_up,
    probability,
    ranges,
    serial,
    unusual_rows,
)
from reportgen.analysis.study import Study
from reportgen.results import Check, Results

CHECKS: list[Callable[[Study, Results], Check | None]] = [
    perfect_fit.check,
    disguise.check,
    accuracy.check,
    ranges.check,
    few_rows.check,
    unusual_rows.check,
    overlap.check,
    lost_rows.check,
    pile_up.check,
    serial.check,
    few_clusters.check,
    probability.check,
    heavy_misses.check,
]


def run_checks(study: Study, results: Results) -> tuple[Check, ...]:
    return tuple(found for check in CHECKS if (found := check(study, results)))
