"""Whether the model predicts new rows. That bears on the answer only where there is no focus."""

from __future__ import annotations

from dataclasses import replace

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.checks.sensitivity.refits import Harm
from reportgen.phrasing.associations import tells_apart
from reportgen.phrasing.grammar import capital
from reportgen.phrasing.numbers import gap, percent, usual_miss
from reportgen.results import Check, Validation

OVERFIT = 1.15  # held-out RMSE over fitted RMSE
WEAK, WEAK_RANKING = 0.1, 0.6  # R², and the area under the curve
ROWS_PER_COEFFICIENT = 20  # with more, a gap is not from too many terms


def check(analysis: Analysis) -> Check | None:
    model, found, say = analysis.study.model, analysis.validation, analysis.say
    if model.exact:
        return None
    limit: Harm = "none" if analysis.asks_one_thing else "care"
    if found is None:
        text = f"With {say.count(model.n)} for {model.rank:,} coefficients, none can be spared for a test."
        title = f"Too few {say.rows} to test predictions"
        return Check(
            name="accuracy", title=title, text=text, advice=f"Gather more {say.rows}.", **graded(limit)
        )
    held, fitted = found.held_out, found.fitted
    figures = {"held_out_r2": held.r2, "fitted_r2": fitted.r2}
    if held.rmse > OVERFIT * fitted.rmse and fitted.r2 - held.r2 > 0.05 and fitted.r2 > 2 * WEAK:
        return replace(_overfitted(analysis, found, limit), figures=figures)
    if held.auc >= WEAK_RANKING or held.r2 >= WEAK:
        title = (
            f"It tells yes from no {percent(held.auc)} of the time"
            if held.auc > 0
            else f"It explains {percent(held.r2)} of the variation"
        )
        return Check(
            name="accuracy", status="fine", title=title, text=_misses(analysis, found), figures=figures
        )
    miss, guess = (usual_miss(each, say.measured)[1] for each in (held, found.guessing))
    title = f"Predictions are {'little' if held.r2 > 0 and miss < guess else 'no'} better than a guess"
    return Check(
        name="accuracy",
        title="A few very large misses spoil the predictions" if miss < 0.8 * guess else title,
        text=_misses(analysis, found),
        advice=f"Use the model for averages only, not to predict {say.outcome} in a single case.",
        caveat="the model explains very little" if limit == "care" else None,
        figures=figures,
        **graded("unsafe" if analysis.lead == "accuracy" and not held.r2 > 0 else limit),
    )


def _overfitted(analysis: Analysis, found: Validation, limit: Harm) -> Check:
    held, fitted, rows = found.held_out, found.fitted, analysis.say.rows
    title, advice = _does_worse(analysis, found)
    left = f"only {percent(held.r2)}" if held.r2 > 0.005 else "none"
    text = (
        f"It explains {percent(fitted.r2)} of the variation in the {rows} it was built on, "
        f"but {left} in unseen ones."
    )
    harm = "unsafe" if limit == "care" and held.r2 < fitted.r2 / 2 else limit
    caveat = f"the model fails on {rows} that it has not seen" if harm == "unsafe" else None
    return Check(name="accuracy", title=title, text=text, advice=advice, caveat=caveat, **graded(harm))


def _misses(analysis: Analysis, found: Validation) -> str:
    say = analysis.say
    if found.held_out.auc > 0:
        return capital(f"{tells_apart(say)} {percent(found.held_out.auc)} of the time; a guess manages 50%.")
    (measure, miss), (_, guess) = (
        usual_miss(each, say.measured) for each in (found.held_out, found.guessing)
    )
    return (
        f"On unseen {say.rows} its {measure} miss is {gap(miss, say.measured)}, "
        f"against {gap(guess, say.measured)} for a plain guess."
    )


def _does_worse(analysis: Analysis, found: Validation) -> tuple[str, str]:
    model, rows = analysis.study.model, analysis.say.rows
    if found.split == "time":
        return f"The model does worse on later {rows}", "Do not forecast with it: the links change over time."
    if found.split == "group":
        return (
            f"The model does worse on new groups of {rows}",
            "Use it only for groups like those in the data.",
        )
    if len(model.predictors) > 2 and model.n < ROWS_PER_COEFFICIENT * (model.n - model.df_residual):
        return "The model is overfitted", f"Ask the analyst for a simpler model, or gather more {rows}."
    return f"The model does worse on unseen {rows}", f"Do not use it to predict single {rows}."
