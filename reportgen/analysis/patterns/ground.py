"""What every search on the same rows shares: axes, groupings and the clusters of the errors."""

from __future__ import annotations

from functools import cache, cached_property
from weakref import WeakKeyDictionary, proxy

import numpy as np
import pandas as pd
from scipy import sparse

from reportgen.analysis.patterns.axes import FAR, Axis
from reportgen.analysis.spare_columns import SpareColumns
from reportgen.fitting.trial import Trial
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import Node, name
from reportgen.formulas.terms import LOG_BASES

SCREEN_CELLS = 1_000_000
MOST_FAR = 25


class Ground:
    def __init__(self, spare: SpareColumns) -> None:
        self.spare, self.rows, self.plan = spare, spare.rows, spare.plan
        column = self.plan.roles.get("weights")
        weights = self.rows[column] if column else np.ones(len(self.rows))
        self.roots = np.sqrt(weights / weights.mean())
        self.axis = cache(self._axis)
        self.moments = cache(self._moments)

    def _axis(self, factor: Node) -> Axis:
        return Axis(self.rows.values(factor), self.roots)

    def numbers(self, trial: Trial) -> dict[str, Axis]:
        """The numeric predictors, each on the scale on which it enters."""
        forms: dict[str, list[Node]] = {column: [] for column in trial.model.predictors}
        for factor in trial.formula.factors:
            for column in () if factor.calls("missing") else factor.names():
                forms.get(column, []).append(factor)
        found = {}
        for column, own in forms.items():
            if own and not is_category(self.rows[column]) and not any(f.calls("C") for f in own):
                rescaled = own[0].calls("sqrt", "log1p", *LOG_BASES) and own[0].names() == (column,)
                found[column] = self.axis(own[0] if rescaled else name(column))
        return found

    def far_rows(self, axes: list[Axis]) -> np.ndarray:
        """The few rows that lie so far out in a predictor that they can tilt the line alone."""
        remote = [axis.remoteness for axis in axes if axis.remoteness is not None]
        if not remote:
            return np.empty(0, int)
        distance, n = np.maximum.reduce(remote), len(self.rows)
        far = np.flatnonzero(distance > FAR)
        return far[np.argsort(-distance[far], kind="stable")[: min(n // 12, 3 + n // 100, MOST_FAR)]]

    @cached_property
    def clusters(self) -> np.ndarray | None:
        """The spec's clusters or, where its errors run on in time, stretches of time."""
        if column := self.plan.roles.get("cluster"):
            return pd.factorize(self.rows[column], use_na_sentinel=False)[0]
        if (lags := self.plan.errors.hac) is None:
            return None
        column = self.plan.roles.get("time")
        time = pd.factorize(self.rows[column] if column else self.rows.numbers, sort=True)[0]
        count = time.max() + 1
        return time * min(count, max(10, count // (4 * lags + 4))) // count

    @cached_property
    def groupings(self) -> dict[str, np.ndarray]:
        """The codes of every column that parts the rows into a few groups."""
        found = {column: self.spare.groups(column) for column in sorted(self.rows.columns)}
        return {column: grouped[0] for column, grouped in found.items() if grouped}

    @cached_property
    def members(self) -> tuple[sparse.csc_array, np.ndarray]:
        """A row for each group of each grouping, and where each grouping starts.

        With very many groupings, the first rows of the sample are enough to screen them.
        """
        rows = min(len(self.rows), max(2_000, SCREEN_CELLS // len(self.groupings)))
        starts = np.cumsum([0, *(codes.max() + 1 for codes in self.groupings.values())])
        places = (np.column_stack([codes[:rows] for codes in self.groupings.values()]) + starts[:-1]).ravel()
        columns = np.arange(0, len(places) + 1, len(self.groupings))
        return sparse.csc_array((np.ones(len(places)), places, columns), (starts[-1], rows)), starts[:-1]

    def group_sums(self, rows: np.ndarray) -> np.ndarray:
        members = self.members[0]
        return (members @ rows[:, : members.shape[1]].T).T

    def _moments(self, axis: Axis | None) -> np.ndarray:
        """In each group: the weight, the axis's mean, and its sum of squares about that."""
        x, weights = axis.x if axis else np.zeros(len(self.rows)), self.roots**2
        weight, total, squares = self.group_sums(np.vstack([weights, weights * x, weights * x * x]))
        weight = np.maximum(weight, 1e-300)
        return np.vstack([weight, total / weight, squares - total**2 / weight])


_GROUNDS: WeakKeyDictionary[SpareColumns, Ground] = WeakKeyDictionary()


def ground_of(spare: SpareColumns) -> Ground:
    """It lasts as long as `spare` does."""
    if spare not in _GROUNDS:
        _GROUNDS[spare] = Ground(proxy(spare))
    return _GROUNDS[spare]
