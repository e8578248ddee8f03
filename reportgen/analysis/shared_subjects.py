"""How alike the estimates of the groups of `by` are, through the subjects or periods that they share."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reportgen.analysis.effects.contrasts import contrast_of
from reportgen.analysis.study import Study
from reportgen.results import Change

FEWEST_UNITS = 10  # and twice the groups; with fewer, the correlations are mostly noise


def shared_unit(whole: Study) -> str | None:
    """What links the rows of all the groups together."""
    plan = whole.plan
    if plan.roles.after or plan.errors.copies:  # a roll-out's estimate is no contrast of its model
        return None
    return next(iter(plan.errors.cluster_columns), None) or plan.roles.subject or plan.errors.time


def influence_by_unit(group: Study, change: Change, unit: str) -> pd.Series | None:
    """None for a group that is refitted on a sample, since two samples share few of their rows."""
    contrast = contrast_of(group.reported, change)
    if not (contrast and group.fit.complete):
        return None
    influence = pd.Series(group.reported.influence(contrast.estimate.gradient))
    return influence.groupby(np.asarray(group.reported.rows[unit], object)).sum()


def correlations(influences: Sequence[pd.Series | None]) -> tuple[np.ndarray, int] | None:
    """Of the groups' estimates, with the number of units. None where they share none, or it is not known."""
    if len(influences) < 2 or any(each is None or not each.any() for each in influences):
        return None
    table = pd.concat(influences, axis=1)
    shared = int((table.count(axis=1) > 1).sum())
    if shared < max(FEWEST_UNITS, 2 * len(influences)):
        return None
    sums = table.fillna(0).to_numpy()
    sums = sums / np.linalg.norm(sums, axis=0)
    return sums.T @ sums, len(table)
