"""So few rows that passing the other checks says little."""

from __future__ import annotations

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.results import Check

VERY_FEW, ENOUGH = 20, 30


def check(analysis: Analysis) -> Check | None:
    model, say = analysis.study.model, analysis.say
    cases, what = model.n, say.count(model.n)
    if say.measured.kind == "share":  # the rarer outcome carries the information
        cases = round(model.n * min(say.measured.mean, 1 - say.measured.mean))
        what = f"{say.count(cases)} with the rarer outcome"
    if cases >= ENOUGH or model.exact:
        return None
    return Check(
        name="few_rows",
        title=f"There are only {what}",
        text="The range allows for this, but the other checks can catch only glaring faults.",
        advice=f"Gather more {say.rows}.",
        **graded("care" if cases < VERY_FEW else "none"),
    )
