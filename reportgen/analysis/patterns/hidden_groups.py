"""Groups that no column records: residuals with more than one peak."""

from __future__ import annotations

import diptest
import numpy as np

from reportgen.analysis.patterns.findings import Finding, Remainder
from reportgen.fitting.trial import Trial

ALPHA = 0.05


def find_hidden_groups(trial: Trial, rest: Remainder) -> Finding | None:
    distinct, which, counts = np.unique(trial.outcome, return_inverse=True, return_counts=True)
    residual = rest.scaled()
    if len(distinct) < 0.7 * len(trial):  # a rounded outcome draws stripes: blur each over its own step
        step = np.gradient(distinct)[which]
        residual = residual + step * np.random.default_rng(0).uniform(-0.5, 0.5, len(trial))
    residual = residual[rest.leverage < 1 - 1e-6]
    _, p_value = diptest.diptest(residual)
    if p_value >= ALPHA:
        return None
    sizes = tuple(np.quantile(residual, [0.2, 0.8]).tolist())
    return Finding("clusters", None, "unrecorded", np.nan, float(p_value), sizes)
