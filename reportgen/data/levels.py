"""The rows in each level of a category, countable part by part."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reportgen.data.rows import merge_labels
from reportgen.formulas.evaluation import Evaluator, blank, is_category
from reportgen.formulas.nodes import Node
from reportgen.results import BLANK
from reportgen.tables.types.order import natural_order

MOST_ORDERED = 200  # no chart names more levels
Levels = dict[str, int]  # in order, with BLANK first


def labels_of(factor: Node, evaluator: Evaluator) -> pd.Categorical:
    """The levels of a category, or the two of a condition."""
    values = evaluator.column(factor)
    if is_category(values):
        return values
    return pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(np.int8), ["False", "True"])


def has_level(labels: pd.Categorical, level: str) -> np.ndarray:
    return np.asarray(labels == level) | (blank(labels) & (level == BLANK))


def level_counts(labels: pd.Categorical, counts: np.ndarray | None) -> Levels:
    tally = np.bincount(labels.codes.astype(np.intp) + 1, counts, len(labels.categories) + 1).astype(int)
    found = {BLANK: 0} | dict(zip(labels.categories.tolist(), tally[1:].tolist(), strict=True))
    return found | {BLANK: found[BLANK] + int(tally[0])}  # a pivot table's own "(blank)" is a blank too


def merge_levels(first: Levels, second: Levels) -> Levels:
    labels = merge_labels(list(first)[1:], list(second)[1:])
    return {label: first.get(label, 0) + second.get(label, 0) for label in [BLANK, *labels]}


def shown_order(labels: list[str], stated: Sequence[str] = ()) -> list[str]:
    """The order for a table or a chart. `stated` is the spec's, which the labels already follow."""
    given = [label for label in labels if label != BLANK]
    if not stated:
        given = natural_order(given)
    return given + [BLANK] * (BLANK in labels)


def in_shown_order(labels: pd.Categorical, stated: Sequence[str] = ()) -> pd.Categorical:
    if len(labels.categories) > MOST_ORDERED:
        return labels
    return labels.reorder_categories(shown_order(labels.categories.tolist(), stated))


def present(levels: Levels) -> list[str]:
    return sorted((label for label, rows in levels.items() if rows), key=lambda label: label == BLANK)
