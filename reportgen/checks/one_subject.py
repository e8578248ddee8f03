"""For a roll-out: whether the subject that is most unlike the others decides the answer."""

from __future__ import annotations

import numpy as np

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.results import Harm
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    study = context.study
    if not study.plan.roles.after or not (overall := study.imputation.overall):
        return None
    imputation, subject = study.imputation, str(study.plan.roles.subject)
    column = next(iter(study.plan.errors.cluster_columns), subject)
    most_unlike = imputation.subjects[imputation.clusters == np.argmax(np.abs(overall.scores))]
    kept = ~np.isin(study.fit.sample.keys([subject]), most_unlike)
    if kept.all():  # it is not in the sample
        return None
    refit = context.refit(Way("influence", column, "subject", rows=study.fit.sample.where(kept)))
    if refit is None:
        return None
    # It was picked for being extreme, so an honest answer moves a little too.
    blurred = refit.move.widening < 1 / thresholds.BLURRED
    harm: Harm = "care"
    if refit.harm == "unsafe" and refit.move.margins > thresholds.FEW_ROWS_OUTSIDE:
        harm = "unsafe"
    elif refit.harm == "none" and not blurred:
        return None
    return Finding("one_subject", "decides", harm, column, refit=refit)
