"""A link that bends or differs between groups, so that one figure does not sum it up."""

from __future__ import annotations

import math

import numpy as np

from reportgen.analysis.effects.contrasts import contrast_of, effects_of
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.diagnosis.cures import spec_lines
from reportgen.diagnosis.patterns import Finding
from reportgen.formulas.nodes import spline
from reportgen.phrasing.grammar import capital
from reportgen.phrasing.numbers import percent
from reportgen.results import Check, Effect

STRONG = 0.15  # of the squared error
BETTER = 0.9  # a cure that cuts the held-out error to this matters to the predictions
PARTS = 5


def check(analysis: Analysis) -> Check | None:
    study = analysis.study
    if not analysis.asks_one_thing:
        return _for_predictions(analysis)
    change = analysis.answers[0].change
    own = [f for f in study.findings(study.formula).structure if change.variable in (f.variable, f.partner)]
    for finding in own:
        if (
            found := _between_groups(analysis, finding)
            if finding.partner
            else _along_itself(analysis, finding)
        ):
            return found
    return None


def _along_itself(analysis: Analysis, finding: Finding) -> Check | None:
    study, say, answer = analysis.study, analysis.say, analysis.answers[0]
    column = answer.change.variable
    formula, values = study.formula, study.search.rows[column]
    curve = spline(column, 7 if finding.shape == "wave" else 4)
    for factor in formula.factors_of(column):
        formula = formula.swapping(factor, curve)
    flexible = study.search.refit(formula)
    if not flexible or answer.change.kind == "level":
        return None
    parts = [
        study.search.rows.take(rows) for rows in np.array_split(np.argsort(values, kind="stable"), PARTS)
    ]
    contrasts = [contrast_of(flexible, answer.change, rows) for rows in parts]
    places = [float(np.nanmedian(rows[column])) for rows, c in zip(parts, contrasts, strict=True) if c]
    slopes = sorted(
        zip(effects_of(flexible, list(filter(None, contrasts))), places, strict=True),
        key=lambda p: p[0].estimate,
    )
    if len(slopes) < 2 or not _differ(slopes[0][0], slopes[-1][0], answer):
        return None
    turns = _is_material(slopes[0][0], -1, slopes[-1][0]) and _is_material(slopes[-1][0], 1, slopes[0][0])
    (first, here), (last, there) = sorted((slopes[0], slopes[-1]), key=lambda pair: pair[1])
    finding_text = f"the link with {say.label(column)} {'changes direction' if turns else 'bends'}"
    return Check(
        name="bend",
        title=f"{capital(finding_text)}, so one figure does not fit all",
        text=f"The figure is {say.size(first)} near {say.value(column, here)} and {say.size(last)} near "
        f"{say.value(column, there)}.",
        advice=f"Use the figure for the part of {say.label(column)} that your decision is about.",
        caveat=finding_text,
        variable=column,
        spec_lines=spec_lines(study, formula),
        **graded("unsafe" if turns and finding.strength > STRONG else "care"),
    )


def _differ(lowest: Effect, highest: Effect, answer: Effect) -> bool:
    gap = highest.estimate - lowest.estimate
    return gap > abs(answer.estimate) * 2 / 3 and gap > math.hypot(lowest.margin, highest.margin)


def _is_material(effect: Effect, direction: int, other: Effect) -> bool:
    return effect.direction == direction and abs(effect.estimate) > 0.2 * abs(other.estimate)


def _between_groups(analysis: Analysis, finding: Finding) -> Check | None:
    if finding.strength < STRONG:
        return None
    say, focus = analysis.say, analysis.answers[0].change.variable
    other = finding.partner if finding.variable == focus else finding.variable
    return Check(
        name="bend",
        title=f"The link with {say.label(focus)} depends on {say.label(other)}",
        text="The figure is an average, and may be far from the truth for any one kind of case.",
        advice=f"Ask the analyst for a figure at each level of {say.label(other)} before "
        "acting on one of them.",
        caveat=f"it depends on {say.label(other)}",
        variable=other,
        **graded("care"),
    )


def _for_predictions(analysis: Analysis) -> Check | None:
    say = analysis.say
    for pattern in (analysis.model.patterns["clusters"], analysis.model.patterns["curve"]):
        cure = pattern.cure
        if cure and cure.before and cure.after and cure.after.rmse < BETTER * cure.before.rmse:
            fall = percent(1 - cure.after.rmse / cure.before.rmse)
            return Check(
                name="bend",
                title="A better model is within reach",
                text=f"This one is off in a regular way. With {cure.formula}, the misses shrink by {fall}.",
                advice=f"Ask the analyst to refit with {cure.formula}.",
                variable=pattern.variable,
                spec_lines=cure.spec_lines,
                **graded("care"),
            )
        if pattern.detected and pattern.variable and pattern.strength > 2 * STRONG:
            return Check(
                name="bend",
                title=f"The model is off in a regular way along {say.label(pattern.variable)}",
                text="Its predictions run too high in some places and too low in others.",
                advice=f"Do not lean on predictions at the extremes of {say.label(pattern.variable)}.",
                variable=pattern.variable,
                **graded("care"),
            )
    return None
