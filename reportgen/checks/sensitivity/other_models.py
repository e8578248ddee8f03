"""The answer on the other scale, in the family that suits the outcome, with each cure, and with
lost rows back.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from reportgen.analysis.study import Sample, Study
from reportgen.checks.sensitivity.refits import Refit, compare
from reportgen.data.rows import stack
from reportgen.diagnosis.log_or_level import both_scales
from reportgen.diagnosis.respecifications import Respecification
from reportgen.results import Effect

SMALL_COUNTS = 20  # a mean; larger counts are much like any other amount


def fitting_family(study: Study) -> str | None:
    """For a linear model of a yes/no outcome or of small counts, the family that was made for it."""
    formula, outcome = study.formula, study.variables.outcome
    if formula.family != "linear" or formula.transform or formula.offsets:
        return None
    if outcome.kind == "share":
        return None if formula.absorbed else "logistic"
    whole = study.fit.profile.moments[formula.outcome].whole
    return (
        "poisson" if whole and np.min(study.reported.outcome) == 0 and outcome.mean < SMALL_COUNTS else None
    )


def other_models(
    study: Study, answers: Sequence[Effect], cures: Sequence[Respecification]
) -> Iterator[Refit]:
    formula, refit, rows = study.formula, study.sample.refit, study.phrases.rows
    tried = []
    if family := fitting_family(study):
        name = "logistic" if family == "logistic" else "Poisson"
        tried.append((refit(replace(formula, family=family)), "family", f"with a {name} model"))
    elif not isinstance(pair := both_scales(study), str):
        other = pair[pair[0] == formula]
        tried.append((refit(other), "scale", "in percentages" if other == pair[1] else "in amounts"))
    for cure in cures:
        if not (study.plan.spec.randomised and set(cure.formula.predictors) - set(formula.predictors)):
            tried.append((refit(cure.formula), "cure", f"with the formula {cure.formula}"))
    if len(study.fit.lost):
        restored = Sample(stack([study.fit.sample, study.fit.lost]), study.fit).refit(formula)
        tried.append((restored, "restored", f"with the {rows} that have blanks"))
    yield from filter(None, (compare(study, answers, *each) for each in tried))  # type: ignore[arg-type]
