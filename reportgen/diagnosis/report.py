"""Findings -> the Pattern records of a model: for the reported one, with charts and cures."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.analysis.study import Study
from reportgen.diagnosis.cures import try_cures
from reportgen.diagnosis.patterns import Finding, has_free_spread
from reportgen.diagnosis.respecifications import Respecification
from reportgen.diagnosis.scatters import MAX_BOXES, Grouping, few_groups, outlined, scatter
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.terms import Formula
from reportgen.models.refit import SampleFit
from reportgen.phrasing.numbers import level
from reportgen.results import PATTERNS, Pattern, PatternName, Scatter


def patterns_of(study: Study, formula: Formula) -> dict[PatternName, Pattern]:
    findings, fitted = study.findings(formula), study.search.refit(formula)
    absent = Pattern(status="fine" if findings.judged else "unknown", judged=findings.judged)
    patterns = dict.fromkeys(PATTERNS, absent)
    if fitted and not has_free_spread(fitted):
        kind = "a count or rate" if formula.family == "poisson" else "a yes-or-no outcome"
        patterns["fan"] = Pattern(not_applicable=f"the spread of {kind} follows from its average")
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
    grouping = grouping_of(study, fitted, group)
    if along and is_category(fitted.rows[along]):  # two categories: each pair of their levels is a group
        other = grouping_of(study, fitted, along)
        labels = [f"{first}, {second}" for first in grouping.labels for second in other.labels]
        pairs = Grouping(grouping.codes * len(other.labels) + other.codes, labels)
        return outlined(fitted, None, few_groups(pairs, before.misses, MAX_BOXES))
    outline = outlined(fitted, along, few_groups(grouping, before.misses, *([] if along else [MAX_BOXES])))
    if group in study.formula.predictors and has_free_spread(fitted):
        return replace(scatter(fitted, along, colour=few_groups(grouping, before.misses)), in_outline=outline)
    return outline


def grouping_of(study: Study, fitted: SampleFit, column: str) -> Grouping:
    found, values = study.unused.groups(column), fitted.rows[column]
    if found and (len(found[1]) <= 5 or is_category(values) or column not in study.formula.predictors):
        return Grouping(found[0], [study.variables[column].labels.get(label, label) for label in found[1]])
    variable = study.variables[column]
    low, high = np.nanquantile(values, [1 / 3, 2 / 3], method="lower")
    labels = [f"up to {level(low, variable)}", "in between", f"over {level(high, variable)}"]
    return Grouping((values > low).astype(int) + (values > high), labels)
