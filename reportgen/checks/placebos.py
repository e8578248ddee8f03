"""The answer for one treated subject, ranked among the same answer for each subject that was not treated."""

from __future__ import annotations

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import as_effects, contrast_of
from reportgen.analysis.study import Sample
from reportgen.checks.context import Context
from reportgen.checks.panel_layout import fixed_effects
from reportgen.data.rows import Rows
from reportgen.results import Effect
from reportgen.tables import Column

MOST_PLACEBOS = 99  # a rank of 1 then means one chance in a hundred
MOST_WORK = 1_000_000  # rows, over all the refits


def placebo_effects(context: Context, subject: str, codes: np.ndarray, treated: int) -> list[Effect]:
    """Without the treated subject, each of the others is given its treatment in turn. `codes` number them."""
    study, change = context.study, context.answers[0].change
    rows = study.fit.sample
    own, others = rows.where(codes == treated), rows.where(codes != treated)
    codes = codes[codes != treated]
    # Only what sets the treated subject apart is moved: not a period that all of them share.
    moved = [column for column in study.plan.roles.asked if len(pd.unique(others[column])) == 1]
    source = _matching_rows(context, subject, own, others, moved)
    if not moved or source is None:
        return []
    found: list[Effect] = []
    for code in np.unique(codes)[: min(MOST_PLACEBOS, MOST_WORK // len(rows))]:
        placebo = (codes == code) & (source >= 0)
        changed = {column: _with(others[column], placebo, own[column][source[placebo]]) for column in moved}
        fitted = Sample(others.setting(changed), study.fit).refit(study.formula)
        contrast = contrast_of(fitted, change)
        if fitted and contrast:  # a placebo needs no range, so its errors are never worked out
            found += as_effects(
                fitted, [contrast], np.array([contrast.estimate.value]), np.zeros(1), np.ones(1)
            )
    return found


def _matching_rows(
    context: Context, subject: str, own: Rows, others: Rows, moved: list[str]
) -> np.ndarray | None:
    """For each of the other rows, the treated subject's row of the same period, or -1."""
    treatments = len(pd.unique(own.keys(moved)))
    if treatments == 1:
        return np.zeros(len(others), int)
    for period in filter(None, [context.dependence.time, *fixed_effects(context)]):
        periods, first = np.unique(own.keys([period]), return_index=True)
        if period != subject and len(pd.unique(own.keys([period, *moved]))) == len(periods):
            places = pd.Index(periods).get_indexer(others.keys([period]))
            return np.where(places < 0, -1, first[places])
    return None


def _with(values: Column, where: np.ndarray, new: Column) -> Column:
    values = values.copy()
    values[where] = new
    return values
