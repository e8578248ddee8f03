"""Rows that share a subject, run in streaks or copy each other, and whether the range allows for that."""

from __future__ import annotations

import math

from reportgen.analysis.dependence.search import WIDER, Link
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.checks.sensitivity.refits import Harm
from reportgen.phrasing.grammar import capital
from reportgen.phrasing.numbers import number, percent
from reportgen.results import Alternative, Check, Effect

FEW_CLUSTERS = 20
TOO_NARROW, FAR_TOO_NARROW = 1.2, 1.5


def check(analysis: Analysis) -> Check | None:
    link, say = analysis.dependence.link, analysis.say
    if link is None:
        return _independent(analysis)
    finding, figures = _finding(analysis, link), {"widening": link.widening}
    if link.kind == "streaks":
        figures["autocorrelation"] = link.figure
    stated = analysis.study.plan.spec.errors.stated
    if link.applied or not stated or not link.widening > TOO_NARROW or link.effect is None:
        text = "The range is wide enough to allow for that."
        if link.applied:
            text = f"The range allows for that{_by_how_much(link)}."
        return Check(
            name="linked_rows",
            status="fine",
            title=capital(finding),
            text=text,
            variable=link.column,
            figures=figures,
            featured=not analysis.study.formula.absorbed or not math.isnan(link.widening),
        )
    return Check(
        name="linked_rows",
        title=f"{capital(finding)}, so the range is too narrow",
        text=f"The spec asks for errors that ignore this. Allowing for it gives {say.span(link.effect)}.",
        advice="Ask the analyst for the wider range, and plan on that.",
        caveat="the range is too narrow",
        cured=Alternative(
            "errors", "allowing for linked rows", str(analysis.study.formula), link.effect, matters=True
        ),
        spec_lines="# remove the key 'errors'",
        variable=link.column,
        figures=figures,
        **graded(too_narrow(analysis, link.effect, link.widening)),
    )


def too_narrow(analysis: Analysis, wider: Effect, widening: float) -> Harm:
    clear = any(each.direction for each in analysis.answers if each.change == wider.change)
    misleads = widening > FAR_TOO_NARROW or (clear and not wider.direction)
    return "unsafe" if misleads and analysis.asks_one_thing else "care"


def _finding(analysis: Analysis, link: Link) -> str:
    say = analysis.say
    if link.kind == "copies":
        return f"many {say.rows} are copies of each other, about {number(link.figure, 2)} of each"
    if link.kind == "streaks":
        return "the misses run in streaks over time"
    return f"{say.rows} with the same {say.label(link.column)} are alike"


def _by_how_much(link: Link) -> str:
    if math.isnan(link.widening) or link.widening < WIDER:
        return ""
    if link.widening < 1.5:
        return f", and so is {percent(link.widening - 1)} wider"
    return f", and so is {number(link.widening, 2)} times as wide"


def _independent(analysis: Analysis) -> Check | None:
    study, searched, say = analysis.study, analysis.dependence.searched, analysis.say
    if study.model.exact or not (searched or study.plan.errors.clusters):
        return None
    title, text = (f"The {say.rows} look independent", "We found no link between them in the other columns.")
    if clusters := [key[0] for key in study.plan.errors.clusters]:
        title, text = (
            f"The range allows for {say.labels(clusters)}",
            "We found no further link between the rows.",
        )
    if few := bool(clusters) and (count := study.model.residuals.covariance.units) < FEW_CLUSTERS:
        text = f"There are only {count} such groups, which makes it wider."
    return Check(name="linked_rows", status="fine", title=title, text=text, featured=few)
