"""Predictors that say much the same thing."""

from __future__ import annotations

from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import graded
from reportgen.phrasing.grammar import agree, capital
from reportgen.phrasing.numbers import number
from reportgen.results import Check

CAUTION, HIGH = 5, 10


def check(analysis: Analysis) -> Check | None:
    return _not_estimated(analysis) or _inflation(analysis)


def _not_estimated(analysis: Analysis) -> Check | None:
    study, roles = analysis.study, analysis.study.plan.roles
    lost = [column for column in study.formula.predictors if column not in study.model.predictors]
    lost += [each.variable for each in analysis.associations if not each.effects and not each.blank]
    # What absorbed effects account for is held constant all the same.
    if not (lost := [c for c in lost if c not in roles.asked]) or study.formula.absorbed:
        return None
    names = analysis.say.labels(lost, 3)
    return Check(
        name="overlap",
        title=f"{capital(names)} could not be estimated",
        text=f"{agree(len(lost) > 1, 'It', 'They')} cannot be told apart from the rest of the model, and any "
        "effect is counted there.",
        advice=f"Ask the analyst to take {names} out of the model.",
        **graded("care" if analysis.lead == "ranking" else "none"),
    )


def _inflation(analysis: Analysis) -> Check | None:
    if len(vifs := analysis.model.vif) < 2:
        return None
    high = sorted((each for each in vifs if each.vif > CAUTION), key=lambda each: -each.vif)
    figures = {"largest_vif": max(each.vif for each in vifs)}
    if not high:
        text = "Each carries enough information of its own for its effect to be told apart."
        return Check(
            name="overlap", status="fine", title="The predictors are distinct", text=text, figures=figures
        )
    asked = {
        effect.change.variable
        for effect in analysis.answers
        if analysis.lead != "accuracy" and not effect.change.together
    }
    blurred = [each for each in high if each.term in asked and each.vif > HIGH]
    first = (blurred or high)[0]
    culprits = list(
        dict.fromkeys([first.term, *_partner(analysis, first.term), *(each.term for each in high)])
    )
    names = analysis.say.labels(culprits, 3)
    return Check(
        name="overlap",
        title=capital(f"{names} overlap" if len(culprits) > 1 else f"{names} overlaps with other predictors"),
        text=f"This makes the range for {analysis.say.label(first.term)} "
        f"{number(first.vif**0.5, 2)} times as wide. "
        "The data cannot say well which of them matters, though together they predict as well as ever.",
        advice=f"Read the figures for {names} together, and not one by one." if len(culprits) > 1 else None,
        caveat=f"{analysis.say.label(first.term)} is hard to tell from "
        f"{analysis.say.labels(culprits[1:], 2) or 'the rest'}"
        if blurred
        else None,
        variable=first.term,
        figures=figures,
        **graded("care" if blurred else "none"),
    )


def _partner(analysis: Analysis, column: str) -> list[str]:
    """What it overlaps with most."""
    found = analysis.correlations
    if not found or column not in found.variables:
        return []
    row = dict(zip(found.variables, map(abs, found.values[found.variables.index(column)]), strict=True))
    other = max(row.keys() - {column}, key=lambda each: (row[each], each))
    return [other] if row[other] > 0.5 else []
