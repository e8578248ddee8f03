"""Whether the link holds when each subject is compared with itself."""

from __future__ import annotations

import pandas as pd

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.lagged_outcome import earlier_outcome
from reportgen.checks.refits import Way, gravest


def check(context: Context) -> Finding | None:
    study, formula = context.study, context.study.formula
    if study.plan.spec.randomised or not formula.traits.absorbs or not formula.has_intercept:
        return None
    if set(formula.outcome.names()) & study.plan.sources(formula.predictors):
        return None  # absorbing subjects would bias a lag of the outcome (Nickell)
    subjects = [column for column in known_subjects(context) if not earlier_outcome(study, column)]
    ways = [Way("within", column, formula=formula.absorbing(column)) for column in subjects]
    refit = gravest([context.refit(way) for way in ways])
    if not refit or refit.harm == "none":
        return None
    kind = "reverses" if refit.move.reverses else "changes"
    return Finding(
        "subjects", kind, refit.harm, refit.variable, refit=refit, spec_lines=context.lines_for(refit)
    )


def known_subjects(context: Context) -> list[str]:
    """A few groups with alike rows may be a result of the focus, and are left to be asked about.

    What the spec declares, an id, and what is followed over time cannot be.
    """
    study, time = context.study, context.dependence.time
    found = []
    for column in context.dependence.subjects:
        rows = study.search.rows
        declared = column in (study.plan.roles.subject, study.plan.roles.id)
        followed = bool(time) and len(pd.unique(rows.keys([column, str(time)]))) == len(rows)
        if declared or followed or not study.unused.groups(column):
            found.append(column)
    return found
