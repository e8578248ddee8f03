"""Plain `weights` that behave like a survey's."""

from __future__ import annotations

import numpy as np

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.spec.yaml_text import as_yaml

FEWEST_ROWS = 50
SURE = 4  # standard errors; the misses' sizes are far from normal


def check(context: Context) -> Finding | None:
    """A precise row misses by less. Under sampling weights, the misses are alike whatever the weight."""
    study, column = context.study, context.study.plan.weights.column
    fitted = study.reported
    if not column or study.plan.weights.kind != "precision" or not study.model.family.least_squares:
        return None
    if len(fitted) < FEWEST_ROWS or not np.ptp(fitted.weights) or study.model.exact:
        return None
    logs = np.log(fitted.weights) - np.log(fitted.weights).mean()
    sizes = np.log(np.abs(fitted.misses) + 0.1 * fitted.misses.std())
    slope = logs @ sizes / (logs @ logs)  # 0 for precision weights, and about a half for sampling weights
    error = sizes.std() / np.sqrt(logs @ logs)
    if slope < max(0.25, SURE * error):
        return None
    lines = f"weights: {{survey: {as_yaml(column, True)}}}"
    return Finding("sampling_weights", "survey", "care", column, spec_lines=lines)
