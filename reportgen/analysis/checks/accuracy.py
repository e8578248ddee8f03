"""Whether the model predicts new rows, or has only memorised these."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.formatting import gap, percent
from reportgen.results import Check, Results

OVERFIT = 1.15  # held-out RMSE over fitted RMSE
WEAK = 0.1


def check(study: Study, results: Results) -> Check | None:
    found, outcome, noun = results.validation, results.outcome, study.noun
    if study.model.exact:
        return None
    if found is None:
        text = (
            f"With {study.model.n:,} {noun} for {study.model.rank:,} coefficients, none can be spared "
            "for a test."
        )
        return Check(
            "accuracy", "caution", f"Too few {noun} to test predictions", text, f"Gather more {noun}."
        )
    held, fitted = found.held_out, found.fitted
    figures = {"held_out_r2": held.r2, "fitted_r2": fitted.r2}
    # The median miss of a yes/no outcome says little.
    miss, guess = (a.mean_miss if outcome.kind == "share" else a.typical_miss for a in (held, found.guessing))
    misses = (
        f"On unseen {noun} it typically misses by {gap(miss, outcome)}, against {gap(guess, outcome)} for "
        "guessing the average."
    )
    if held.rmse > OVERFIT * fitted.rmse and fitted.r2 - held.r2 > 0.05 and fitted.r2 > 2 * WEAK:
        left = f"only {percent(held.r2)}" if held.r2 > 0.005 else "none"
        text = (
            f"It explains {percent(max(fitted.r2, 0))} of the variation in the {noun} it was built on, but "
            f"{left} in unseen ones."
        )
        advice = f"Use fewer predictors or more {noun} before relying on predictions."
        title = (
            "The model is overfitted"
            if found.split == "random"
            else f"The model does worse on {'later' if found.split == 'time' else 'new groups of'} {noun}"
        )
        return Check(
            "accuracy", "problem" if held.r2 < fitted.r2 / 2 else "caution", title, text, advice, figures
        )
    if not held.r2 >= WEAK:
        title = f"Predictions are {'little' if held.r2 > 0 else 'no'} better than a guess"
        advice = f"Use the model for averages only, not to predict {outcome.label} in a single case."
        return Check("accuracy", "caution", title, misses, advice, figures)
    return Check(
        "accuracy", "fine", f"It explains {percent(held.r2)} of the variation", misses, None, figures
    )
