"""Whether a prediction's range holds on rows that the model has not seen, and stays within what can occur."""

from __future__ import annotations

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.checks.sensitivity.refits import Harm
from reportgen.phrasing.grammar import listed
from reportgen.phrasing.numbers import percent
from reportgen.results import Check

MIN_ROWS = 50
SHORT, FAR_SHORT = 0.1, 0.25  # of the stated confidence


def check(analysis: Analysis) -> Check | None:
    study, found, say = analysis.study, analysis.validation, analysis.say
    harm: Harm = "care" if analysis.lead == "accuracy" else "none"
    if found and study.model.n >= MIN_ROWS and found.coverage < study.confidence - SHORT:
        return Check(
            name="ranges",
            title="Prediction ranges are too narrow",
            text=f"Ranges meant to hold {percent(study.confidence)} of unseen {say.rows} held only "
            f"{percent(found.coverage)}.",
            advice="Allow a wider margin than the ranges show for any single prediction.",
            caveat="its ranges are too narrow" if harm == "care" else None,
            figures={"covered": found.coverage},
            **graded("unsafe" if harm == "care" and found.coverage < study.confidence - FAR_SHORT else harm),
        )
    if doubtful := [
        f"“{each.name}”" for each in analysis.scenarios if each.outside or each.unlikely or each.impossible
    ]:
        return Check(
            name="ranges",
            title=f"The model is stretched for {listed(doubtful, 3)}",
            text=f"No {say.row} in the data is much like that, "
            "or the range reaches values that cannot occur.",
            advice=f"Take the prediction for {listed(doubtful, 3)} as a rough guide only.",
            **graded(harm),
        )
    return None
