"""A straight line through a yes/no outcome or small counts, beside the family that was made for them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.diagnosis.log_or_level import SMALL_COUNTS
from reportgen.results import Harm
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    study, family = context.study, fitting_family(context.study)
    yes_or_no = study.variables.outcome.kind == "share" and study.model.family.least_squares
    if not (family or yes_or_no) or study.model.exact:
        return None
    fitted = study.reported.fitted
    facts = {"impossible": float(np.mean((fitted < -1e-9) | (yes_or_no & (fitted > 1 + 1e-9))))}
    lines = family and f"family: {family}"
    refit = family and context.refit(
        Way("family", variant=family, formula=replace(study.formula, family=family))
    )
    outcome = "chances" if yes_or_no else "counts"
    if refit and refit.harm != "none":
        return Finding("probability", outcome, refit.harm, facts=facts, refit=refit, spec_lines=lines)
    if facts["impossible"]:
        harm: Harm = "unsafe" if facts["impossible"] > thresholds.IMPOSSIBLE else "care"
        return Finding("probability", f"impossible_{outcome}", harm, facts=facts, spec_lines=lines)
    if yes_or_no:
        return Finding("probability", "in_points", "noted", facts=facts, spec_lines=lines)
    return None


def fitting_family(study: Study) -> str | None:
    """For a linear model of a yes/no outcome or of small counts, the family that was made for it."""
    formula, outcome = study.formula, study.variables.outcome
    if not formula.traits.least_squares or formula.transform or formula.offsets:
        return None
    if outcome.kind == "share":
        return None if formula.absorbed else "logistic"
    whole = study.fit.profile.moments[formula.outcome].whole
    if whole and np.min(study.reported.outcome) == 0 and outcome.mean < SMALL_COUNTS:
        return "poisson"
    return None
