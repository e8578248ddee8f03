"""Errors for rows that are linked in two ways, as by store and by week: A + B − AB."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from statsmodels.stats.sandwich_covariance import S_white_simple

from reportgen.data.rows import Rows
from reportgen.models.covariance.clustered import cr1_factor, require_clusters
from reportgen.models.covariance.estimator import Covariance, Estimator, Variance
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.models.estimates import Working


class TwoWay(Estimator):
    def accumulate(self, rows: Rows, working: Working) -> list[GroupSums]:
        (first, second), scores = self.errors.clusters, self.scores(rows, working)
        return [GroupSums.of(rows.keys(columns), scores) for columns in (first, second, first + second)]

    def merge(self, pieces: Sequence[list[GroupSums]]) -> list[GroupSums]:
        return [GroupSums.merged(way) for way in zip(*pieces, strict=True)]

    def finish(self, sums: list[GroupSums]) -> Covariance:
        count = min(len(way.keys) for way in sums)
        require_clusters(count, self.setting)
        first, second, both = (S_white_simple(way.sums) * cr1_factor(count, self.setting) for way in sums)
        meat = first + second - both
        if self.setting.absorbed:  # the intercept is then no coefficient, and must not sway the others
            meat[0, :] = meat[:, 0] = 0
        # The difference can leave a negative variance. Such a direction takes the pooled one.
        sizes, axes = np.linalg.eigh(meat)
        meat = axes * np.where(sizes > 0, sizes, self.setting.variance) @ axes.T
        method = (
            f"clustered by both {' and '.join(self.errors.columns)}, with {count - 1:,} degrees of freedom"
        )
        return Covariance("two-way", method, (Variance(meat, count - 1),), count - 1, count)
