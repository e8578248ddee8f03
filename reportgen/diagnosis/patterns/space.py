"""What every search on the same rows shares: axes, groupings and the clusters of the errors."""

from __future__ import annotations

from functools import cache, cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from reportgen.analysis.columns.unused import UnusedColumns
from reportgen.diagnosis.patterns.covariates import FAR, Covariate
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import Node, name
from reportgen.formulas.terms import TRANSFORMS
from reportgen.models.refit import SampleFit

SCREEN_CELLS = 1_000_000
MOST_FAR = 25


class SearchSpace:
    def __init__(self, unused: UnusedColumns, roots: np.ndarray) -> None:
        """`roots` are the square roots of the rows' weights."""
        self.unused, self.rows, self.plan = unused, unused.rows, unused.plan
        self.roots = roots / np.sqrt(np.mean(roots**2))
        self.axis = cache(self._axis)
        self.moments = cache(self._moments)

    def _axis(self, factor: Node) -> Covariate:
        return Covariate(self.rows.values(factor), self.roots)

    def numbers(self, fitted: SampleFit) -> dict[str, Covariate]:
        """The numeric predictors, each on the scale on which it enters."""
        forms: dict[str, list[Node]] = {column: [] for column in fitted.model.predictors}
        for factor in fitted.formula.factors:
            for column in () if factor.calls("missing") else factor.names():
                forms.get(column, []).append(factor)
        found = {}
        for column, own in forms.items():
            if own and not is_category(self.rows[column]) and not any(f.calls("C") for f in own):
                rescaled = own[0].calls(*TRANSFORMS) and own[0].names() == (column,)
                found[column] = self.axis(own[0] if rescaled else name(column))
        return found

    def far_rows(self, axes: list[Covariate]) -> np.ndarray:
        """The few rows that lie so far out in a predictor that they can tilt the line alone."""
        remote = [axis.remoteness for axis in axes if axis.remoteness is not None]
        if not remote:
            return np.empty(0, int)
        distance, n = np.maximum.reduce(remote), len(self.rows)
        far = np.flatnonzero(distance > FAR)
        return far[np.argsort(-distance[far], kind="stable")[: min(n // 12, 3 + n // 100, MOST_FAR)]]

    @cached_property
    def clusters(self) -> np.ndarray | None:
        """The clusters of the errors or, where those run on in time, stretches of time."""
        errors = self.plan.errors
        if errors.clusters:
            return pd.factorize(self.rows.keys(errors.clusters[0]))[0]
        if errors.time is None:
            return None
        time = pd.factorize(self.rows[errors.time], sort=True, use_na_sentinel=False)[0]
        count = time.max() + 1
        lags = errors.lags if errors.kind == "hac" else int(count ** (1 / 3))
        return time * min(count, max(10, count // (4 * lags + 4))) // count

    @cached_property
    def groupings(self) -> dict[str, np.ndarray]:
        """The codes of every column that parts the rows into a few groups."""
        found = {column: self.unused.groups(column) for column in self.plan.in_file_order(self.rows.columns)}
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

    def _moments(self, axis: Covariate | None) -> np.ndarray:
        """In each group: the weight, the axis's mean, and its sum of squares about that."""
        x, weights = axis.x if axis else np.zeros(len(self.rows)), self.roots**2
        weight, total, squares = self.group_sums(np.vstack([weights, weights * x, weights * x * x]))
        weight = np.maximum(weight, 1e-300)
        return np.vstack([weight, total / weight, squares - total**2 / weight])
