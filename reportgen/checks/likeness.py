"""How much two columns say the same thing, whatever their types."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import stats

from reportgen.formulas.evaluation import blank, is_category
from reportgen.tables import Column


def likeness(first: Column, second: Column) -> float:
    """The share of one column's variation that the other accounts for, by ranks."""
    known = ~blank(first) & ~blank(second)
    if known.sum() < 3:
        return 0.0
    first, second = sorted((first[known], second[known]), key=is_category, reverse=True)
    if is_category(second):
        table = pd.crosstab(first, second).to_numpy()
        return float(stats.contingency.association(table) ** 2) if min(table.shape) > 1 else 0.0
    ranks = _centred_ranks(second)
    if is_category(first):
        sizes = np.maximum(np.bincount(first.codes), 1)
        return float(np.sum(np.bincount(first.codes, ranks) ** 2 / sizes) / (ranks @ ranks or 1))
    other = _centred_ranks(first)
    return float((ranks @ other) ** 2 / ((ranks @ ranks) * (other @ other) or 1))


def is_recoding(values: np.ndarray, source: Column) -> bool:
    """Whether these only ever rise, or fall, with the source: its log, its square or a cut of it."""
    if is_category(source):
        return False
    known = ~np.isnan(values) & ~np.isnan(source)
    order = np.argsort(source[known], kind="stable")
    steps, ties = np.diff(values[known][order]), np.diff(source[known][order]) == 0
    return not steps[ties].any() and bool((steps >= 0).all() or (steps <= 0).all())


def _centred_ranks(values: np.ndarray) -> np.ndarray:
    return stats.rankdata(values) - (len(values) + 1) / 2
