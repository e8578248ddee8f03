"""A control that varies in only one of two groups, such as a dose among the treated.

Holding it equal compares the groups at just the one value that the other group has.
"""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.analysis.effects.levels import members
from reportgen.checks.context import Context
from reportgen.checks.finding import Finding
from reportgen.tables import label_of
from reportgen.verdict import thresholds


def check(context: Context) -> Finding | None:
    study, change = context.study, context.answers[0].change
    if change.kind != "level" or change.partner or len(context.answers) > 1:
        return None
    sides = [members(level, study.reported, change.variable) for level in (change.level, change.reference)]
    for control in context.associations:
        if control.variable == change.variable or not control.clear:
            continue
        values = study.reported.rows[control.variable]
        for fixed, varied in (sides, sides[::-1]):
            only = pd.unique(values[fixed])
            if len(only) > 1 or fixed.sum() < thresholds.VERY_FEW_ROWS or pd.isna(only[0]):
                continue
            share = float(np.mean(values[varied] != only[0]))
            if thresholds.MUCH < share < 1:
                levels = (label_of(only[0]),)
                return Finding(
                    "nested_control", "one_value", "care", control.variable, {"share": share}, levels=levels
                )
    return None
