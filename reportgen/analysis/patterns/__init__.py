"""Fan, curve or clusters, and the column behind each.

Structure in the mean is found first and taken out, since a curve or a cluster mimics a fan.
"""

from __future__ import annotations

from reportgen.analysis.patterns.fan import find_fan
from reportgen.analysis.patterns.findings import Finding, Findings, Remainder
from reportgen.analysis.patterns.hidden_groups import find_hidden_groups
from reportgen.analysis.patterns.structure import find_structure
from reportgen.analysis.spare_columns import SpareColumns
from reportgen.fitting.trial import Trial

__all__ = ["Finding", "Findings", "fan_for_ranges", "find_patterns"]

RANGE_RATIO = 1.15
MIN_ROWS = 20
MIN_SPARE_ROWS = 12  # beyond the coefficients


def find_patterns(trial: Trial, spare: SpareColumns) -> Findings:
    if len(trial) < MIN_ROWS or trial.model.df_residual < MIN_SPARE_ROWS or trial.model.exact:
        return Findings()
    found, rest = find_structure(trial, spare)
    first = {finding.pattern: finding for finding in reversed(found)}
    # The misses of a yes/no outcome always lie on two lines and vary in size.
    if len(set(trial.actual[:500].tolist())) > 2:
        if "clusters" not in first and (hidden := find_hidden_groups(trial, rest)):
            first["clusters"] = hidden
        if fan := find_fan(trial, rest, found):
            first["fan"] = fan
    return Findings(True, first, tuple(found))


def fan_for_ranges(trial: Trial, findings: Findings) -> Finding | None:
    """A change in spread that a prediction's range should follow: a smaller one than is worth a warning."""
    if not findings.judged:
        return None
    rest = Remainder(trial.basis, trial.residual, trial.leverage)
    return find_fan(trial, rest, [], least=RANGE_RATIO) or findings.main.get("fan")
