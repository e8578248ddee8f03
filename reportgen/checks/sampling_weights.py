"""Plain `weights` that look like a survey's."""

from __future__ import annotations

import numpy as np

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.data.names import names_sampling_weight
from reportgen.results import Check
from reportgen.spec.yaml_text import as_yaml

MIN_ROWS = 50
SURE = 4  # standard errors


def check(analysis: Analysis) -> Check | None:
    """A precise row misses by less. Under sampling weights, the misses are alike whatever the weight."""
    study, column = analysis.study, analysis.study.plan.weights.column
    fitted = study.reported
    if (
        study.plan.weights.kind != "precision"
        or not column
        or not np.ptp(fitted.weights)
        or study.model.exact
    ):
        return None
    logs = np.log(fitted.weights) - np.log(fitted.weights).mean()
    sizes = np.log(np.abs(fitted.misses) + 0.1 * fitted.misses.std())
    slope = logs @ sizes / (logs @ logs)  # 0 for precision weights, and about a half for sampling weights
    shown = len(fitted) >= MIN_ROWS and slope > max(0.25, SURE * sizes.std() / np.sqrt(logs @ logs))
    if not ((shown and study.model.family.least_squares) or names_sampling_weight(column)):
        return None
    return Check(
        name="sampling_weights",
        title=f"The weights in {analysis.say.label(column)} look like a survey's",
        text="They were taken to say how precise each row is. If they say how many it stands for, "
        "the range for a single case is wrong, and the others may be.",
        advice="Ask the analyst whether these are survey weights.",
        variable=column,
        spec_lines=f"weights: {{survey: {as_yaml(column, True)}}}",
        **graded("care"),
    )
