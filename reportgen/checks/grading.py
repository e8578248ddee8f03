"""What a finding does to the answer -> the fields of its Check."""

from __future__ import annotations

from typing import Any

from reportgen.checks.analysis import Analysis
from reportgen.checks.sensitivity.refits import Harm, Refit
from reportgen.diagnosis.cures import spec_lines


def graded(harm: Harm) -> dict[str, Any]:
    return {"status": "problem" if harm == "unsafe" else "caution", "limits_answer": harm != "none"}


def cured_by(analysis: Analysis, refit: Refit) -> dict[str, Any]:
    lines = spec_lines(analysis.study, refit.formula) if refit.formula != analysis.study.formula else None
    return {"cured": refit.alternative(matters=True), "variable": refit.variable, "spec_lines": lines}
