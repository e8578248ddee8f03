"""For a difference in differences: whether the two groups were already moving apart."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.effects.levels import members
from reportgen.analysis.study import Sample
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import cured_by, graded
from reportgen.checks.sensitivity.refits import MUCH, compare
from reportgen.errors import ReportgenError
from reportgen.formulas.nodes import name
from reportgen.phrasing.grammar import capital
from reportgen.results import Check

ALPHA = 0.01
FEWEST_PERIODS = 3


def check(analysis: Analysis) -> Check | None:
    study, time, say = analysis.study, analysis.dependence.time, analysis.say
    if not (len(study.plan.roles.asked) == 2 and time) or study.model.exact:
        return None
    change = analysis.answers[0].change
    assert change.partner is not None
    earlier = study.fit.sample.where(
        members(change.partner.reference, study.reported, change.partner.variable)
    )
    group = study.formula.factors_of(change.variable)[0]
    apart = study.formula.adding((name(time),), (group, name(time)))
    before = (
        Sample(earlier, study.fit).refit(apart) if len(np.unique(earlier[time])) >= FEWEST_PERIODS else None
    )
    if before is None:
        return None
    columns = [
        i for i in before.model.design.columns_of(time) if change.variable in before.model.design.variables[i]
    ]
    try:
        p_value = before.model.test_columns(columns).p_value
    except ReportgenError:
        return None
    refit = compare(
        study, analysis.answers, study.sample.refit(apart), "trend", "with a trend for each group", time
    )
    if not p_value < ALPHA or refit is None:
        text = "Before the change, the gap between them shows no clear trend."
        return Check(
            name="earlier_trends",
            status="fine",
            title="The groups moved alike beforehand",
            text=text,
            featured=True,
        )
    finding = "the groups were already moving apart before the change"
    return Check(
        name="earlier_trends",
        title=capital(finding),
        text=f"If that had simply gone on, {analysis.moves(refit)}.",
        advice=f"Look for a comparison group whose {say.outcome} moved alike before the change.",
        caveat=finding,
        **cured_by(analysis, refit),
        **graded("unsafe" if refit.share > MUCH else "care"),
    )
