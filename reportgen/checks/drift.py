"""Two series that drift or trend together, which makes them seem linked whatever the truth."""

from __future__ import annotations

from typing import Any

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import cured_by, graded
from reportgen.checks.sensitivity.refits import MUCH, Harm, Refit, gravest
from reportgen.phrasing.grammar import capital
from reportgen.results import Check
from reportgen.spec.yaml_text import as_yaml


def check(analysis: Analysis) -> Check | None:
    changes, trend = next(iter(analysis.tried("changes")), None), next(iter(analysis.tried("trend")), None)
    harm, refit = gravest(
        (_harm(refit, drifting=bool(changes)), refit) for refit in (changes, trend) if refit
    )
    if refit is None or harm == "none":
        return None
    say = analysis.say
    both = f"{say.label(refit.after.change.variable)} and {say.outcome}"
    finding = f"{both} both {'drift' if changes else 'follow a trend'} over time"
    return Check(
        name="drift",
        title=capital(finding),
        text=f"Any two such series can seem linked. {capital(refit.description)}, {analysis.moves(refit)}.",
        advice=f"Ask the analyst to work {refit.description}, and decide from that.",
        caveat=finding,
        **cured_by(analysis, refit) | (_in_changes(analysis) if refit is changes else {}),
        **graded(harm if analysis.asks_one_thing else "care"),
    )


def _harm(refit: Refit, drifting: bool) -> Harm:
    """No range can be trusted for drifting series, so the refit's own range is the yardstick."""
    beyond = refit.shift > refit.margin(refit.after) * (0.6 if drifting else 1.0)
    if (
        beyond
        and refit.share > MUCH
        and (drifting or (refit.real and refit.reach > 0.6 and refit.share > 0.5))
    ):
        return "unsafe" if drifting or refit.reported.direction or refit.after.direction else "care"
    if refit.harm == "none" and refit.reach > 0.6 and refit.share > 1:
        return "care"
    return "care" if drifting and refit.kind == "changes" else refit.harm


def _in_changes(analysis: Analysis) -> dict[str, Any]:
    formula, time = analysis.study.formula, analysis.dependence.time
    terms = " + ".join(
        f"diff({factor})" for factor in formula.factors if not analysis.study.plan.is_category(factor)
    )
    return {
        "spec_lines": f"formula: {as_yaml(f'diff({formula.outcome}) ~ {terms}')}\ndata: "
        f"{{time: {as_yaml(str(time), True)}}}"
    }
