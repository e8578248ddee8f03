"""What a finding does to the answer -> the fields of its Check."""

from __future__ import annotations

from typing import Any

from reportgen.analysis.analysis import Analysis
from reportgen.analysis.diagnosis.cures import spec_lines
from reportgen.analysis.sensitivity.refits import Harm, Refit


def graded(harm: Harm) -> dict[str, Any]:
    return {"status": "problem" if harm == "unsafe" else "caution", "limits_answer": harm != "none"}


def cured_by(analysis: Analysis, refit: Refit) -> dict[str, Any]:
    lines = spec_lines(analysis.study, refit.formula) if refit.formula != analysis.study.formula else None
    return {"cured": refit.alternative(matters=True), "variable": refit.variable, "spec_lines": lines}
