"""Predictors that say much the same thing."""

from __future__ import annotations

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.results import Correlations
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    return _not_estimated(context) or _inflation(context)


def _not_estimated(context: Context) -> Finding | None:
    study = context.study
    if study.formula.absorbed:  # what absorbed effects account for is held constant all the same
        return None
    lost = [column for column in study.formula.predictors if column not in study.model.predictors]
    lost += [each.variable for each in context.associations if not each.effects and not each.blank]
    # A column that is constant once its eventless rows have gone has a finding of its own.
    eventless = {factor.names()[0] for factor, _ in study.plan.uninformative}
    lost = [column for column in lost if column not in {*study.plan.roles.asked, *eventless}]
    if not lost:
        return None
    return Finding("overlap", "not_estimated", "care", lost[0], others=tuple(lost[1:]))


def _inflation(context: Context) -> Finding | None:
    vifs = sorted(context.model.vif, key=lambda each: -each.vif)
    if len(vifs) < 2:
        return None
    facts = {"largest_vif": vifs[0].vif}
    high = [each for each in vifs if each.vif > thresholds.OVERLAP]
    if not high:
        return Finding("overlap", "fine", "none", facts=facts)
    asked = {effect.change.variable for effect in context.answers if not effect.change.together}
    blurred = [each for each in high if each.term in asked and each.vif > thresholds.HIGH_OVERLAP]
    first = (blurred or high)[0]
    closest = _closest(context.correlations, first.term)
    others = dict.fromkeys([*closest, *(each.term for each in high)])
    kind = "high" if first.vif > thresholds.HIGH_OVERLAP else "some"
    if kind == "high" and _closest(context.correlations, first.term, thresholds.ALL_BUT_THE_SAME):
        kind = "paired"
    return Finding(
        "overlap",
        kind,
        "care" if blurred else "noted",
        first.term,
        facts | {"widening": first.vif**0.5},
        others=tuple(column for column in others if column != first.term),
    )


def _closest(found: Correlations | None, column: str, least: float = 0.5) -> list[str]:
    """What it overlaps with most, if any one column stands out."""
    if not found or column not in found.variables:
        return []
    row = dict(zip(found.variables, map(abs, found.values[found.variables.index(column)]), strict=True))
    other = max(row.keys() - {column}, key=lambda each: (row[each], each))
    return [other] if row[other] > least else []
