"""Errors for a survey: sampling units drawn with replacement within strata, as in R's survey::svyglm."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from statsmodels.stats.sandwich_covariance import S_white_simple

from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.models.covariance.estimator import Covariance, Estimator, Variance
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.models.estimates import Working

_STRATUM = np.uint64(0xFFFFFFFF00000000)  # a unit's key holds its stratum in these bits


class Survey(Estimator):
    def accumulate(self, rows: Rows, working: Working) -> GroupSums:
        """With sampling units, the scores of each. Without, each stratum's count, total and squares."""
        strata = rows.keys(list(filter(None, [self.setting.plan.weights.strata]))) & _STRATUM
        scores = self.scores(rows, working)
        if self.errors.clusters:
            return GroupSums.of(strata | (rows.keys(self.errors.clusters[0]) >> np.uint64(32)), scores)
        return _by_stratum(strata, scores)

    def merge(self, pieces: Sequence[GroupSums]) -> GroupSums:
        return GroupSums.merged(pieces)

    def finish(self, sums: GroupSums) -> Covariance:
        rank = self.setting.rank
        strata = (_by_stratum(sums.keys & _STRATUM, sums.sums) if self.errors.clusters else sums).in_order()
        meat = np.zeros((rank, rank))
        for units, total, squares in zip(strata[:, 0], *np.hsplit(strata[:, 1:], [rank]), strict=True):
            if units > 1:
                meat += units / (units - 1) * (squares.reshape(rank, rank) - np.outer(total, total) / units)
            else:  # a lone unit is set against the mean of all, as under survey.lonely.psu = "adjust"
                meat += squares.reshape(rank, rank)
        count = int(strata[:, 0].sum())
        if count <= len(strata):
            raise ReportgenError(
                f"{self.setting.plan.spec.origin.place('weights')}: no stratum has two sampling units, "
                "so the errors cannot be estimated. Merge strata, or remove 'strata'."
            )
        df = count - len(strata)
        df = df - rank + 1 if df >= rank else df  # R has no p-value at all where the first is not positive
        method = (
            f"for a survey, by linearisation over {count:,} sampling units, with {df:,} degrees of freedom"
        )
        return Covariance("survey", method, (Variance(meat, df),), df, count)


def _by_stratum(strata: np.ndarray, scores: np.ndarray) -> GroupSums:
    codes, distinct = pd.factorize(strata)
    members = np.split(scores[np.argsort(codes, kind="stable")], np.bincount(codes).cumsum()[:-1])
    sums = [np.r_[len(own), own.sum(axis=0), S_white_simple(own).ravel()] for own in members]
    return GroupSums(distinct, np.array(sums)[: len(distinct)])
