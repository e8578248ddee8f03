"""Plain `weights` on a table of frequencies, where each row stands for so many identical cases."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.data.clocks import are_dealt_evenly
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
    # A table lists each outcome once for a set of predictors, or once for each level of a further column.
    tabulated = cells.mean() < 1.2 or are_dealt_evenly(cells.to_numpy())
    if not tabulated or np.mean(listed >= max(2, outcomes / 2)) < 0.6:
        return None
    facts = {"listed": len(rows), "total": counts.sum()}
    lines = f"weights: {{counts: {as_yaml(weights.column, True)}}}"
    return Finding("count_weights", "counts", "care", weights.column, facts, spec_lines=lines)
