"""Findings -> the Pattern records of a model: for the reported one, with charts and cures."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from reportgen.analysis.cures import try_cures
from reportgen.analysis.patterns import Finding
from reportgen.analysis.patterns.remedies import Remedy
from reportgen.analysis.scatters import few_groups, scatter
from reportgen.analysis.study import Study
from reportgen.fitting.trial import Trial
from reportgen.formatting import level
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.terms import Formula
from reportgen.results import PATTERNS, Pattern, PatternName, Scatter


def patterns_of(study: Study, formula: Formula) -> dict[PatternName, Pattern]:
    findings = study.findings(formula)
    patterns = {name: Pattern(judged=findings.judged) for name in PATTERNS}
    for name, f in findings.main.items():
        patterns[name] = Pattern(
            True, f.variable, True, f.shape, f.partner, f.strength, f.p_value, f.sizes, f.places
        )
    return patterns


def diagnose(study: Study) -> tuple[dict[PatternName, Pattern], dict[PatternName, Remedy]]:
    patterns, remedies = patterns_of(study, study.formula), {}
    for name, finding in study.findings(study.formula).main.items():
        cures, remedy = try_cures(study, study.formula, name)
        if remedy:
            remedies[name] = remedy
        before, after = study.search.trial(study.formula), remedy and study.search.trial(remedy.formula)
        charts = [
            _chart(study, trial, before, finding) if trial and before else None for trial in (before, after)
        ]
        patterns[name] = replace(patterns[name], chart=charts[0], cures=tuple(cures), cured_chart=charts[1])
    return patterns, remedies


def _chart(study: Study, trial: Trial, before: Trial, finding: Finding) -> Scatter:
    """Along the guilty predictor, and coloured by the guilty group, alike before and after a cure."""
    along, group = finding.variable, finding.partner
    if finding.pattern == "clusters":
        along, group = finding.partner, finding.variable
    if group is None:
        return scatter(trial, along)
    if along and is_category(trial.rows[along]):  # a chart has labels for only one category
        along = None
    if (colour := study.spare.groups(group)) is None or (
        len(colour[1]) > 5 and study.variables[group].kind != "category"
    ):
        variable = study.variables[group]
        low, high = np.nanquantile(trial.rows[group], [1 / 3, 2 / 3], method="lower")
        codes = (trial.rows[group] > low).astype(int) + (trial.rows[group] > high)
        colour = codes, [f"up to {level(low, variable)}", "in between", f"over {level(high, variable)}"]
    return scatter(trial, along, few_groups(*colour, before.residual))
