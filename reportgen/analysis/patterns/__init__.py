"""Fan, curve or clusters, and the column behind each.

Structure in the mean is found first and taken out, since a curve or a cluster mimics a fan.
"""

from __future__ import annotations

import numpy as np

from reportgen.analysis.additions import dummies
from reportgen.analysis.patterns.candidates import Candidates
from reportgen.analysis.patterns.fan import LEAST_RATIO, NEAR_RATIO, RANGE_RATIO, find_fans
from reportgen.analysis.patterns.findings import Finding, Findings
from reportgen.analysis.patterns.ground import ground_of
from reportgen.analysis.patterns.hidden_groups import find_hidden_groups
from reportgen.analysis.patterns.remainder import Remainder
from reportgen.analysis.patterns.structure import MIN_DF, Structure
from reportgen.analysis.spare_columns import SpareColumns
from reportgen.fitting.trial import Trial

__all__ = ["MIN_DF", "Finding", "Findings", "find_patterns"]

MIN_ROWS = 20
MIN_SPARE_ROWS = 12  # beyond the coefficients


def find_patterns(trial: Trial, spare: SpareColumns) -> Findings:
    """`trial` is a fit to the rows of `spare`."""
    model = trial.model
    if model.df_residual < MIN_DF or model.exact:
        return Findings()
    ground = ground_of(spare)
    candidates = Candidates(trial, ground)
    far = ground.far_rows([candidates.numbers[column] for column in candidates.leading])
    start = Remainder(trial.basis, trial.residual, trial.leverage, ground.clusters, far)
    if not trial.formula.has_intercept:  # or any grouping would be blamed for the missing constant
        start = start.adding(ground.roots[:, None]).after
    structure = Structure(candidates, start)
    structure.search()
    main = {finding.pattern: finding for finding in reversed(structure.found)}
    judged = len(trial) >= MIN_ROWS and model.df_residual >= MIN_SPARE_ROWS
    fans: list[Finding] = []
    # The misses of a yes/no outcome always lie on two lines and vary in size.
    yes_or_no = np.all((trial.outcome == trial.outcome.min()) | (trial.outcome == trial.outcome.max()))
    if judged and not structure.spent and not yes_or_no:
        rest = structure.rest.nearby
        if "clusters" not in main and (hidden := find_hidden_groups(trial.outcome, rest, ground.roots)):
            main["clusters"], groups = hidden
            rest = rest.adding(dummies(groups, np.ones(len(groups)))).after
        categories = {c: trial.rows[c] for c in model.predictors if c not in candidates.numbers}
        fans = find_fans(rest, candidates.axes, categories)
    if fan := _first(fans, LEAST_RATIO):
        main["fan"] = fan
    if _first(fans, NEAR_RATIO):
        structure.near.add("fan")
    near = frozenset(structure.near - main.keys())
    return Findings(judged, main, tuple(structure.found), near, fan or _first(fans, RANGE_RATIO))


def _first(fans: list[Finding], ratio: float) -> Finding | None:
    return next((fan for fan in fans if fan.strength > ratio), None)
