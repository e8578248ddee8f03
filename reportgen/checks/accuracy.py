"""Whether the model predicts rows that it has not seen."""

from __future__ import annotations

import math

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import Harm, Validation
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    model, found = context.study.model, context.validation
    if model.exact:
        return None
    if found is None:
        return Finding("accuracy", "untested", "care", facts={"count": model.n, "coefficients": model.rank})
    held, fitted = found.held_out, found.fitted
    facts = {
        "held_out_r2": held.r2,
        "fitted_r2": fitted.r2,
        "miss": held.mean_miss,
        "fitted_miss": fitted.mean_miss,
        "guess": found.guessing.mean_miss,
    }
    kind, harm = _judged(found)
    return Finding("accuracy", kind, harm, facts=facts)


def _judged(found: Validation) -> tuple[str, Harm]:
    held, fitted = found.held_out, found.fitted
    worse = held.rmse > thresholds.OVERFIT * fitted.rmse and fitted.r2 - held.r2 > thresholds.WEAK_R2 / 2
    useful = found.beats_a_guess(thresholds.USEFUL_MISS) or held.auc >= thresholds.USEFUL_AUC
    if worse and fitted.r2 > 2 * thresholds.WEAK_R2:
        usual = held.mean_miss > thresholds.OVERFIT * fitted.mean_miss  # and not only for a few rows
        kind = f"worse_by_{found.split}" if usual else "spoiled"
        return kind, "unsafe" if held.r2 < fitted.r2 / 2 and not useful else "care"
    # Where predictions are asked for, the reader judges them by the two average misses on page 1.
    looks_weak = found.asked and math.isnan(held.auc) and not found.beats_a_guess(thresholds.BETTER_MODEL)
    if held.auc >= thresholds.WEAK_AUC or (held.r2 >= thresholds.WEAK_R2 and not looks_weak):
        return "fine", "none"
    if found.beats_a_guess(thresholds.BETTER_MODEL):
        return "spoiled", "care" if held.r2 > 0 or useful else "unsafe"
    return "weak", "care" if held.r2 > 0 else "unsafe"
