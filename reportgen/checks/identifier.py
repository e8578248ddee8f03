"""A number that stands for a subject, fitted as if it measured something."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import special

from reportgen.analysis.dependence.candidates import has_unit, is_measurement
from reportgen.analysis.study import Study
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.refits import Way
from reportgen.formulas.nodes import name
from reportgen.verdict import thresholds
from reportgen.verdict.rule import at_least

FEWEST_VALUES = 8
MOST_CHECKED = 30


def check(context: Context) -> Finding | None:
    study = context.study
    column = next((each for each in study.model.predictors[:MOST_CHECKED] if _is_code(study, each)), None)
    if column is None or study.model.exact:
        return None
    refit = None
    if study.formula.traits.absorbs:
        refit = context.refitter.refit(Way("within", column, formula=study.formula.absorbing(column)))
    harm = refit.harm if refit else "none"
    # Values alone only hint at a code, so that is worth saying only if the answer turns on it.
    if harm == "none" and column != study.plan.roles.subject:
        return None
    context.keep(refit)
    lines = context.lines_for(refit) if refit else None
    return Finding("identifier", "as_amount", at_least("noted", harm), column, refit=refit, spec_lines=lines)


def _is_code(study: Study, column: str) -> bool:
    """A code's values differ from each other, and in no order."""
    variable, values = study.variables[column], study.fit.sample[column]
    if study.formula.factors_of(column) != [name(column)] or variable.kind != "number" or not variable.whole:
        return False
    if column == study.plan.focus or not FEWEST_VALUES <= len(pd.unique(values)) <= len(values) / 2:
        return False
    if study.plan.roles.subject:  # any trait of a subject, such as age, differs as the subjects do
        return column == study.plan.roles.subject
    if has_unit(study, column):
        return False
    return _values_differ(values, study.reported.misses) and not is_measurement(study, values)


def _values_differ(values: np.ndarray, misses: np.ndarray) -> bool:
    """The one-way analysis of variance of the misses: more than chance, and a strong pattern."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    sizes = np.bincount(codes)
    means = np.bincount(codes, misses) / sizes
    between = sizes @ (means - misses.mean()) ** 2 / (len(sizes) - 1)
    within = np.sum((misses - means[codes]) ** 2) / (len(misses) - len(sizes))
    critical = special.fdtri(len(sizes) - 1, len(misses) - len(sizes), 1 - thresholds.SIGNIFICANT)
    return bool(between > within * critical and within < (1 - thresholds.STRONG_PATTERN) * misses.var())
