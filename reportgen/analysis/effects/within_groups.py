"""The outcome along the focus, within each group of a column that changes the answer."""

from __future__ import annotations

import numpy as np

from reportgen.analysis.diagnosis.report import grouping_of
from reportgen.analysis.diagnosis.scatters import MAX_COLOURS, binned_means
from reportgen.analysis.effects.levels import members
from reportgen.analysis.study import Study
from reportgen.formulas.evaluation import is_category
from reportgen.results import Change, Series, Verdict

BINS = 3


def within_groups(study: Study, change: Change, verdict: Verdict) -> tuple[Series, ...]:
    """All the rows first. Every point is the mean of ten rows or more. Two levels are at 0 and 1."""
    column = next((each.variable for each in verdict.reasons[:1] if each.code == "left_out"), None)
    if verdict.grade != "unsafe" or not column or column in study.formula.inputs:
        return ()
    fitted = study.search.refit(study.formula)
    if not fitted or (is_category(fitted.rows[column]) and not study.unused.groups(column)):
        return ()
    if change.kind == "level":
        ours, theirs = (members(level, fitted, change.variable) for level in (change.level, change.reference))
        x = np.where(ours, 1.0, np.where(theirs, 0.0, np.nan))
    else:
        x = fitted.rows[change.variable]
    codes, labels = grouping_of(study, fitted, column)
    largest = np.sort(np.argsort(-np.bincount(codes), kind="stable")[:MAX_COLOURS])
    chosen = [("all", np.ones(len(x), bool)), *((labels[code], codes == code) for code in largest)]
    found = []
    for label, rows in chosen:
        if (rows := rows & ~np.isnan(x)).any():
            means = binned_means(x[rows], fitted.actual[rows], BINS)
            found += [Series(label, means.x, means.y)] if len(means.x) > 1 else []
    return tuple(found) if len(found) > 2 else ()
