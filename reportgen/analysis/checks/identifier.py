"""A number that names a subject, fitted as if it measured something."""

from __future__ import annotations

import pandas as pd

from reportgen.analysis.analysis import Analysis
from reportgen.analysis.checks.grading import cured_by, graded
from reportgen.analysis.sensitivity.refits import compare
from reportgen.data.names import names_subject
from reportgen.formulas.nodes import name
from reportgen.phrasing.grammar import sentences
from reportgen.results import Check


def check(analysis: Analysis) -> Check | None:
    study, say = analysis.study, analysis.say
    column = next((column for column in study.model.predictors if _is_code(analysis, column)), None)
    if column is None:
        return None
    label, formula = say.label(column), study.formula.absorbing(column)
    within = study.sample.refit(formula) if formula.family != "logistic" else None
    refit = compare(study, analysis.answers, within, "within", f"comparing each {label} with itself", column)
    harm = refit.harm if refit and analysis.asks_one_thing else "none"
    finding = f"{label} is fitted as an amount, but looks like a label"
    return Check(
        name="identifier",
        title=f"The number of each {label} is fitted as if it measured something",
        text=sentences(
            f"That holds nothing about the {label} constant.",
            f"Comparing each {label} with itself, {analysis.moves(refit)}." if refit else None,
        ),
        advice=f"Ask the analyst to compare each {label} with itself.",
        caveat=finding if harm == "unsafe" else None,
        **(cured_by(analysis, refit) if refit else {"variable": column}),
        **graded(harm if analysis.lead != "ranking" else "care"),
    )


def _is_code(analysis: Analysis, column: str) -> bool:
    study = analysis.study
    variable, values = study.variables[column], study.fit.sample[column]
    if study.formula.factors_of(column) != [name(column)] or variable.kind != "number" or not variable.whole:
        return False
    named = column == study.plan.roles.subject or names_subject(column)
    return named and column != study.plan.focus and 8 <= len(pd.unique(values)) <= len(values) / 2
