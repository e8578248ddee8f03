"""A straight line through a yes/no outcome or small counts, beside the family that was made for them."""

from __future__ import annotations

import numpy as np

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import cured_by, graded
from reportgen.checks.sensitivity.other_models import fitting_family
from reportgen.checks.sensitivity.refits import Harm, Refit
from reportgen.phrasing.grammar import capital, sentences
from reportgen.phrasing.numbers import percent
from reportgen.results import Check

MANY = 0.05  # of the predictions


def check(analysis: Analysis) -> Check | None:
    study, family = analysis.study, fitting_family(analysis.study)
    yes_or_no = study.variables.outcome.kind == "share" and study.model.family.least_squares
    if not (family or yes_or_no) or study.model.exact:
        return None
    fitted, model = study.reported.fitted, "logistic" if yes_or_no else "Poisson"
    impossible = float(np.mean((fitted < -1e-9) | (yes_or_no & (fitted > 1 + 1e-9))))
    refit = next(iter(analysis.tried("family")), None)
    harm = _harm(analysis, refit, impossible)
    if harm == "none" and not yes_or_no:
        return None
    beyond = "below 0% or above 100%" if yes_or_no else "below zero"
    return Check(
        name="probability",
        title=f"A straight line is a rough fit to {'a yes-or-no outcome' if yes_or_no else 'small counts'}",
        text=sentences(
            f"{capital(refit.description)}, {analysis.moves(refit)}."
            if refit and (refit.harm != "none" or not impossible)
            else None,
            f"{percent(impossible)} of its predictions fall {beyond}." if impossible else None,
        )
        or "Its effects are in percentage points.",
        advice=f"Ask the analyst for a {model} "
        f"model{'' if harm != 'none' else ' before predicting single cases'}.",
        caveat=f"a {model} model gives another answer" if harm == "unsafe" else None,
        figures={"impossible": impossible},
        **(
            cured_by(analysis, refit)
            if refit and harm != "none"
            else {"spec_lines": family and f"family: {family}"}
        ),
        **graded(harm),
    )


def _harm(analysis: Analysis, refit: Refit | None, impossible: float) -> Harm:
    predicts = analysis.lead == "accuracy" or bool(analysis.scenarios)
    if refit and refit.harm != "none":
        return refit.harm if analysis.asks_one_thing else "care"
    if analysis.lead == "accuracy" and impossible > MANY:
        return "unsafe"
    return "care" if predicts and impossible else "none"
