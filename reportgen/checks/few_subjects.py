"""For a roll-out: a range that rests on a few treated subjects, or on a few to compare them with."""

from __future__ import annotations

import numpy as np

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    study = context.study
    if not study.plan.roles.after:
        return None
    imputation = study.imputation
    column = next(iter(study.plan.errors.cluster_columns), study.plan.roles.subject)
    treated = len(np.unique(imputation.clusters[imputation.treated]))
    if treated < thresholds.FEWEST_CLUSTERS:
        # As under an ordinary change, one or two cannot be told from whatever else befell them.
        return Finding(
            "few_subjects", "treated", "care" if treated > 2 else "unsafe", column, {"count": treated}
        )
    # Unequal weights on the clusters leave as few degrees of freedom as so many equal ones would.
    uneven = imputation.overall and imputation.overall.df < thresholds.FEWEST_CLUSTERS
    if uneven or len(np.unique(imputation.clusters)) < thresholds.FEW_CLUSTERS:
        return Finding("few_subjects", "rough", "care", column)
    return None
