"""A predictor that all but decides a yes/no outcome, as one that is recorded afterwards does."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import stats

from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.checks.pictures import averages
from reportgen.formulas.evaluation import blank, is_category
from reportgen.results import SMALLEST_GROUP
from reportgen.tables import Column
from reportgen.verdict import thresholds

MOST_CHECKED = 12  # of the variables that explain most


def check(context: Context) -> Finding | None:
    study = context.study
    rows = study.search.rows
    if study.variables.outcome.kind != "share" or study.formula.has_trials:  # such a row is no yes or no
        return None
    yes = rows.values(study.formula.level) > 0.5
    areas = {each.variable: _area(rows[each.variable], yes) for each in context.associations[:MOST_CHECKED]}
    if max(areas.values(), default=0) < thresholds.DECIDES:
        return None
    column = max(areas, key=areas.__getitem__)
    picture = () if is_category(rows[column]) else (averages(rows[column], yes * 1.0),)
    return Finding("decides", "alone", "care", column, {"share": areas[column]}, picture=picture)


def _area(values: Column, yes: np.ndarray) -> float:
    """Under the ROC curve: how often the column alone puts a yes and a no in the right order."""
    known = ~blank(values)
    values, yes = values[known], yes[known]
    if min(yes.sum(), (~yes).sum()) < thresholds.VERY_FEW_ROWS:
        return 0.0
    if is_category(values):
        codes = pd.factorize(values)[0]
        if len(codes) < SMALLEST_GROUP * (codes.max() + 1):  # small groups part the rows by chance
            return 0.0
        values = (np.bincount(codes, yes) / np.bincount(codes))[codes]
    ranks = stats.rankdata(values)
    area = (ranks[yes].mean() - (yes.sum() + 1) / 2) / (~yes).sum()
    return float(max(area, 1 - area))
