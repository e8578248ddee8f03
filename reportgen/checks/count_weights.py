"""Plain `weights` on a table of frequencies, where each row stands for so many identical cases."""

from __future__ import annotations

import math

import numpy as np
import pandas as pd

from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.spec.yaml_text import as_yaml

MOST_OUTCOMES = 30  # different values; a table of frequencies lists each of them


def check(context: Context) -> Finding | None:
    """Means that are weighted by their groups' sizes have whole weights too, but one outcome each."""
    study, weights = context.study, context.study.plan.weights
    if not weights.column or weights.kind != "precision":
        return None
    rows = study.fit.sample
    counts, outcome = rows[weights.column], rows.values(study.formula.level)
    if np.any(counts % 1) or not np.ptp(counts) or np.any(outcome % 1):
        return None
    outcomes = len(pd.unique(outcome))
    if outcomes > min(MOST_OUTCOMES, len(rows) / 2):
        return None
    cells = pd.DataFrame({"predictors": rows.keys(study.formula.inputs), "outcome": outcome}).value_counts()
    listed = cells.groupby(level="predictors").transform("size")
    if np.mean(listed >= max(2, outcomes / 2)) < 0.6:
        return None
    if cells.mean() > 1.2 and not _is_cross_table(study):
        return None
    facts = {"listed": len(rows), "total": counts.sum()}
    lines = f"weights: {{counts: {as_yaml(weights.column, True)}}}"
    return Finding("count_weights", "counts", "care", weights.column, facts, spec_lines=lines)


def _is_cross_table(study: Study) -> bool:
    """Over more columns than the model uses: most combinations of their levels are there, and none twice."""
    rows, unused = study.fit.sample, study.unused
    further = [column for column in unused.beside(study.formula) if unused.groups(column)]
    columns = [*study.formula.outcome.names(), *study.formula.inputs, *further]
    combinations = math.prod(len(pd.unique(rows[column])) for column in columns)
    return len(pd.unique(rows.keys(columns))) == len(rows) >= combinations / 2
