"""An outcome that was logged before it reached the file, whose effects could be percentages."""

from __future__ import annotations

from dataclasses import replace

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.diagnosis.cures import spec_lines
from reportgen.formulas.nodes import call, name


def check(context: Context) -> Finding | None:
    study = context.study
    if study.formula.transform or not (column := study.unused.unlogged_outcome):
        return None
    lines = spec_lines(study, replace(study.formula, outcome=call("log", name(column))))
    return Finding("logged_outcome", "logged", "none", column, spec_lines=lines, featured=True)
