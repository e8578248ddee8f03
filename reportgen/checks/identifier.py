"""A number that names a subject, fitted as if it measured something."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import special

from reportgen.analysis.dependence.candidates import has_unit, is_measurement
from reportgen.checks.analysis import Analysis
from reportgen.checks.grading import cured_by, graded
from reportgen.checks.sensitivity.refits import compare
from reportgen.data.names import names_subject
from reportgen.formulas.nodes import name
from reportgen.phrasing.grammar import sentences
from reportgen.results import Check

ALPHA = 0.01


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
    if column == study.plan.focus or not 8 <= len(pd.unique(values)) <= len(values) / 2:
        return False
    if column == study.plan.roles.subject:
        return True
    # A name such as years_at_company is only a hint. A code's values differ from each other in no order.
    if not names_subject(column) or has_unit(study, column):
        return False
    return _values_differ(values, study.reported.misses) and not is_measurement(study, values)


def _values_differ(values: np.ndarray, misses: np.ndarray) -> bool:
    """The one-way analysis of variance of the misses."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    sizes = np.bincount(codes)
    means = np.bincount(codes, misses) / sizes
    between = sizes @ (means - misses.mean()) ** 2 / (len(sizes) - 1)
    within = np.sum((misses - means[codes]) ** 2) / (len(misses) - len(sizes))
    return bool(between > within * special.fdtri(len(sizes) - 1, len(misses) - len(sizes), 1 - ALPHA))
