"""Findings -> the Pattern records of a model: for the reported one, with charts and cures."""

from __future__ import annotations

import itertools
from dataclasses import replace

import numpy as np

from reportgen.analysis.columns.variables import quotable
from reportgen.analysis.study import Study
from reportgen.diagnosis.cures import try_cures
from reportgen.diagnosis.patterns import Finding, has_free_spread
from reportgen.diagnosis.respecifications import Respecification
from reportgen.diagnosis.scatters import MAX_BOXES, Grouping, few_groups, grouped_by_level, outlined, scatter
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.terms import Formula
from reportgen.models.refit import SampleFit
from reportgen.results import PATTERNS, Pattern, PatternName, RowGroup, Scatter


def patterns_of(study: Study, formula: Formula) -> dict[PatternName, Pattern]:
    findings, fitted = study.findings(formula), study.search.refit(formula)
    absent = Pattern(status="fine" if findings.judged else "unknown", judged=findings.judged)
    patterns = dict.fromkeys(PATTERNS, absent)
    if fitted and not has_free_spread(fitted):
        patterns["fan"] = Pattern(applies=False)
    if findings.slight:
        patterns["fan"] = replace(_record(findings.slight), status="fine", detected=False, slight=True)
    return patterns | {name: _record(finding) for name, finding in findings.main.items()}


def _record(finding: Finding) -> Pattern:
    return Pattern(
        status="caution",
        detected=True,
        variable=finding.variable,
        shape=finding.shape,
        partner=finding.partner,
        strength=finding.strength,
        p_value=finding.p_value,
        sizes=finding.sizes,
        places=finding.places,
    )


def diagnose(study: Study) -> tuple[dict[PatternName, Pattern], dict[PatternName, Respecification]]:
    """The reported model's patterns, and the first cure that works for each."""
    patterns, working = patterns_of(study, study.formula), dict[PatternName, Respecification]()
    findings, before = study.findings(study.formula), study.search.refit(study.formula)
    if before is None:
        return patterns, {}
    if findings.slight:
        patterns["fan"] = replace(patterns["fan"], chart=_chart(study, before, before, findings.slight))
    for name, finding in findings.main.items():
        cures, cure = try_cures(study, study.formula, name)
        working |= {name: cure} if cure else {}
        after = study.search.refit(cure.formula) if cure else None
        patterns[name] = replace(
            patterns[name],
            chart=_chart(study, before, before, finding),
            cures=tuple(cures),
            cured_chart=_chart(study, after, before, finding) if after else None,
        )
    return patterns, working


def _chart(study: Study, fitted: SampleFit, before: SampleFit, finding: Finding) -> Scatter:
    """Along the guilty predictor, and by the guilty group, alike before and after a cure."""
    along, group = finding.variable, finding.partner
    if finding.pattern == "clusters":
        along, group = finding.partner, finding.variable
    if group is None:
        return scatter(fitted, along)
    if along and is_category(fitted.rows[along]):
        return outlined(fitted, None, few_groups(_pairs(study, group, along), before.misses, MAX_BOXES))
    grouping = grouping_of(study, fitted, group)
    outline = outlined(fitted, along, few_groups(grouping, before.misses, *([] if along else [MAX_BOXES])))
    if group in study.formula.predictors and has_free_spread(fitted):
        return replace(scatter(fitted, along, colour=few_groups(grouping, before.misses)), in_outline=outline)
    return outline


def _pairs(study: Study, first: str, second: str) -> Grouping:
    """Of two categories, each pair of levels is a group."""
    outer, inner = study.unused.groups(first), study.unused.groups(second)
    assert outer and inner  # the search pairs only columns that have groups
    groups = [RowGroup(pair) for pair in itertools.product(outer[1], inner[1])]
    return Grouping(outer[0] * len(inner[1]) + inner[0], groups, (first, second))


def grouping_of(study: Study, fitted: SampleFit, column: str) -> Grouping:
    """By the column's own levels, or else by its thirds."""
    found, values = study.unused.groups(column), fitted.rows[column]
    if found and (len(found[1]) <= 5 or is_category(values) or column not in study.formula.predictors):
        return grouped_by_level(column, *found)
    cuts = np.nanquantile(values, [1 / 3, 2 / 3], method="lower")
    low, high = (quotable(cut, values, float(np.nanstd(values))) for cut in cuts)
    groups = [RowGroup(high=low), RowGroup(low=low, high=high), RowGroup(low=high)]
    return Grouping((values > cuts[0]).astype(int) + (values > cuts[1]), groups, (column,))
