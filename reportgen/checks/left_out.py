"""An unused column, a bend in a control, or the comparison within subjects, that much changes the answer."""

from __future__ import annotations

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import cured_by, graded
from reportgen.checks.sensitivity.left_out import measures_the_same
from reportgen.checks.sensitivity.refits import Harm, Refit
from reportgen.phrasing.grammar import capital, sentences
from reportgen.results import Check
from reportgen.spec.yaml_text import as_yaml


def check(analysis: Analysis) -> Check | None:
    refits, say = analysis.tried("column", "within", "curve"), analysis.say
    harms = [(_harm(analysis, refit), refit) for refit in refits]
    harms.sort(key=lambda pair: (pair[0] != "unsafe", not pair[1].reverses))
    if not (harmful := [pair for pair in harms if pair[0] != "none"]):
        return None
    (harm, refit), label = harmful[0], say.label(harmful[0][1].variable)
    fades = refit.reported.direction and not refit.after.direction
    verb = "reverses" if refit.reverses else "fades" if fades else "changes"
    cure, doubt = cured_by(analysis, refit), None
    if refit.kind == "within":
        finding = f"the link {verb} when each {label} is compared with itself"
        advice = f"Ask the analyst to compare each {label} with itself, and decide from that."
    elif refit.kind == "curve":
        finding = f"the link {verb} once a bend in {label} is allowed for"
        advice = f"Ask the analyst to refit {refit.description}, and decide from that."
    else:
        finding, focus = (
            f"the link {verb} once {label} is held constant",
            say.label(refit.after.change.variable),
        )
        same = measures_the_same(analysis.study, str(refit.variable), refit.after.change.variable)
        doubt = f"But {label} may be just another measure of {same}." if same and harm == "care" else None
        advice = (
            f"Ask the analyst to hold {label} constant, and go by that figure. "
            f"The first is the one to use only if {label} is a result of {say.event}, or if you mean to "
            f"count what {focus} does by way of {label}."
        )
        cure["spec_lines"] += (
            f"\n# or, to leave it out on purpose:\nignore: [{as_yaml(str(refit.variable), True)}]"
        )
    others = [str(other.variable) for grade, other in harmful[1:] if grade == harm]
    also = f"{capital(say.labels(others))} would move it too." if others else None
    return Check(
        name="left_out",
        title=capital(finding),
        text=sentences(f"Then {analysis.moves(refit)}.", doubt, also),
        advice=advice,
        caveat=finding if harm == "unsafe" else None,
        **cure,
        **graded(harm),
    )


def _harm(analysis: Analysis, refit: Refit) -> Harm:
    if not analysis.asks_one_thing:  # a ranking claims less, and is upset only by a reversal
        return "care" if refit.reverses and refit.harm == "unsafe" else "none"
    if refit.kind != "column" or refit.harm != "unsafe" or refit.reverses:
        return refit.harm
    return (
        "care"
        if measures_the_same(analysis.study, str(refit.variable), refit.after.change.variable)
        else "unsafe"
    )
