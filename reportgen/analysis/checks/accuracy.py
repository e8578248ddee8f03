"""Whether the model predicts new rows, or has only memorised these."""

from __future__ import annotations

from reportgen.analysis.study import Study
from reportgen.formatting import gap, percent, usual_miss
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
    (measure, miss), (_, guess) = usual_miss(held, outcome), usual_miss(found.guessing, outcome)
    misses = (
        f"On unseen {noun} its {measure} miss is {gap(miss, outcome)}, against {gap(guess, outcome)} for a "
        "plain guess."
    )
    if held.rmse > OVERFIT * fitted.rmse and fitted.r2 - held.r2 > 0.05 and fitted.r2 > 2 * WEAK:
        left = f"only {percent(held.r2)}" if held.r2 > 0.005 else "none"
        text = (
            f"It explains {percent(max(fitted.r2, 0))} of the variation in the {noun} it was built on, but "
            f"{left} in unseen ones."
        )
        title, advice = {
            "random": (
                "The model is overfitted",
                (f"Ask the analyst for a simpler model, or gather more {noun}."),
            ),
            "time": (
                f"The model does worse on later {noun}",
                ("Do not forecast with it: the links change over time."),
            ),
            "group": (
                f"The model does worse on new groups of {noun}",
                ("Use it only for groups like those in the data."),
            ),
        }[found.split]
        return Check(
            "accuracy", "problem" if held.r2 < fitted.r2 / 2 else "caution", title, text, advice, figures
        )
    if not held.r2 >= WEAK:
        title = (
            f"Predictions are {'little' if held.r2 > 0 and miss < 0.98 * guess else 'no'} better than a guess"
        )
        advice = f"Use the model for averages only, not to predict {outcome.label} in a single case."
        return Check("accuracy", "caution", title, misses, advice, figures)
    return Check(
        "accuracy", "fine", f"It explains {percent(held.r2)} of the variation", misses, None, figures
    )
