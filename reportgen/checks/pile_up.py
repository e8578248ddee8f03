"""An outcome piled up at its highest or lowest value, as when it was capped."""

from __future__ import annotations

import numpy as np

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.pictures import histograms
from reportgen.results import SMALLEST_GROUP, Harm
from reportgen.verdict import thresholds

FEWEST_VALUES = 15  # fewer are a rating or a small count, whose ends are ordinary values


def check(context: Context) -> Finding | None:
    study = context.study
    if study.formula.has_trials:  # nothing lies beyond all of them, and the model knows that
        return None
    outcome = study.search.rows.values(study.formula.level)
    values, counts = np.unique(outcome, return_counts=True)
    if _is_piled(counts[::-1]):
        kind, end = "highest", -1
    elif study.model.family.least_squares and (_is_piled(counts) or _is_mostly_zero(values, counts)):
        kind, end = "lowest", 0
    else:
        return None
    value, share = float(values[end]), float(counts[end] / counts.sum())
    harm = _harm_of_cap(context, share)
    if value == 0 and kind == "lowest":  # real zeros, as in hours worked, do an average no harm
        kind, harm = "zero", "care" if share >= thresholds.VERY_LARGE_PILE else "noted"
    return Finding(
        "pile_up",
        kind,
        harm,
        facts={"value": value, "share": share},
        picture=histograms(outcome, {"rest": np.ones(len(outcome), bool), "marked": outcome == value}),
        spec_lines="family: poisson" if value == 0 and end == 0 else None,
    )


def _is_piled(counts: np.ndarray) -> bool:
    """Whether the first of the values has far more rows than its neighbours."""
    if len(counts) < FEWEST_VALUES:
        return False
    return bool(counts[0] >= max(SMALLEST_GROUP, thresholds.PILE * counts.sum(), 4 * counts[1:6].max()))


def _is_mostly_zero(values: np.ndarray, counts: np.ndarray) -> bool:
    return bool(values[0] == 0 and len(values) > 4 and counts[0] > max(counts.sum() / 2, SMALLEST_GROUP - 1))


def _harm_of_cap(context: Context, share: float) -> Harm:
    outside = any(abs(each.estimate) * share / (1 - share) > each.margin for each in context.answers[:1])
    if outside:  # a share that would move the answer out of its range counts double
        share *= 2
    if share >= thresholds.VERY_LARGE_PILE:
        return "unsafe"
    return "care" if share >= thresholds.LARGE_PILE else "noted"
