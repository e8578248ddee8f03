"""An outcome that was logged before it reached the file, whose effects could be percentages."""

from __future__ import annotations

from dataclasses import replace

from reportgen.checks.analysis import Analysis
from reportgen.diagnosis.cures import spec_lines
from reportgen.formulas.nodes import call, name
from reportgen.results import Check


def check(analysis: Analysis) -> Check | None:
    study, say = analysis.study, analysis.say
    if study.formula.transform or not (column := study.unused.unlogged_outcome):
        return None
    return Check(
        name="logged_outcome",
        status="fine",
        title=f"The outcome is the log of {say.label(column)}",
        text=f"The figures are therefore differences in a log, and not amounts of {say.label(column)}.",
        advice="Ask the analyst for the figures as percentages.",
        variable=column,
        spec_lines=spec_lines(study, replace(study.formula, outcome=call("log", name(column)))),
        featured=True,
    )
