"""Many rows left out for blanks: which column cost them, and whether they differ from the rest."""

from __future__ import annotations

import math

from reportgen.analysis.study import Study
from reportgen.formatting import level, percent
from reportgen.results import Check, Results

MANY = 0.05


def check(study: Study, results: Results) -> Check | None:
    survey, outcome = study.fit.survey, results.outcome
    blanks = [each for each in results.data.left_out if each.reason == "blank"]
    share = sum(each.rows for each in blanks) / (survey.rows + sum(each.rows for each in blanks))
    if share < MANY:
        return None
    column = str(max(blanks, key=lambda each: each.rows).column)
    text = (
        f"{'All' if len(blanks) == 1 else 'The largest part'} for a blank in {study.variables.label(column)}."
    )
    lost, kept, differ = survey.lost_outcome, survey.moments[study.formula.level], False
    if lost.n >= 5:
        error = math.hypot(lost.sd / math.sqrt(lost.n), kept.sd / math.sqrt(kept.n))
        differ = abs(lost.mean - kept.mean) > max(2 * error, 0.1 * kept.sd)
        text += (
            f" {'They differ from' if differ else 'They are much like'} the rest: average {outcome.label} "
        )
        text += f"{level(lost.mean, outcome)}, against {level(kept.mean, outcome)}."
    restorable = column in study.plan.model_columns and column not in study.formula.outcome.names()
    return Check(
        "lost_rows",
        "problem" if differ and share > 0.25 else "caution" if differ or share > 0.15 else "fine",
        f"{percent(share)} of {study.noun} were left out",
        text,
        f"Ask the analyst to keep those {study.noun} with 'missing: indicator' for {column}."
        if restorable
        else None,
        {"share": share, "mean_of_lost": lost.mean if lost.n else math.nan},
    )
