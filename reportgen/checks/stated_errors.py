"""Errors that the spec asks for, where uneven misses make their range too narrow."""

from __future__ import annotations

from reportgen.analysis.effects.contrasts import effect_of
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.checks.linked_rows import TOO_NARROW, too_narrow
from reportgen.data.roles import Errors
from reportgen.models.refit import refit
from reportgen.results import Alternative, Check


def check(analysis: Analysis) -> Check | None:
    study = analysis.study
    if study.plan.errors.kind not in ("classical", "HC0", "HC1", "HC2") or study.model.exact:
        return None
    if not (stated := study.sample.refit(study.formula)):
        return None
    robust = refit(study.formula, study.fit.sample, study.plan.with_errors(Errors("robust")))
    pairs = [(effect_of(stated, each.change), effect_of(robust, each.change)) for each in analysis.answers]
    widening, wider = max(
        ((b.margin / a.margin, b) for a, b in pairs if a and b), key=lambda p: p[0], default=(0, None)
    )
    if wider is None or widening < TOO_NARROW:
        return None
    say = analysis.say
    return Check(
        name="stated_errors",
        title="The range is too narrow",
        text=f"The spec asks for errors that understate the spread of the misses. Allowing for it, "
        f"{analysis.figure(wider)} has a range of {say.span(wider)}{say.on_sample}.",
        advice="Ask the analyst for the wider range, and plan on that.",
        caveat="the range is too narrow",
        cured=Alternative("errors", "allowing for uneven misses", str(study.formula), wider, matters=True),
        spec_lines="errors: robust",
        figures={"widening": widening},
        **graded(too_narrow(analysis, wider, widening)),
    )
