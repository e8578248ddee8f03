"""Errors for a survey: sampling units drawn with replacement within strata, as in R's survey::svyglm."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reportgen.data.rows import Rows
from reportgen.data.survey import STRATUM_BITS, unit_keys
from reportgen.errors import ReportgenError
from reportgen.messages import Message
from reportgen.models.covariance.estimator import Covariance, Estimator, Variance
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.models.estimates import Working


class Survey(Estimator):
    def accumulate(self, rows: Rows, working: Working) -> GroupSums:
        """With sampling units, the scores of each. Without, each stratum's count, total and squares."""
        keys, scores = unit_keys(rows, self.setting.plan), self.scores(rows, working)
        if self.errors.clusters:
            return GroupSums.of(keys, scores)
        return _by_stratum(keys, scores)

    def merge(self, pieces: Sequence[GroupSums]) -> GroupSums:
        return GroupSums.merged(pieces)

    def finish(self, sums: GroupSums) -> Covariance:
        rank, drawn = self.setting.rank, dict(self.errors.units_drawn)
        if self.errors.clusters:
            sums = _by_stratum(sums.keys & STRATUM_BITS, sums.sums)
        meat, count, has_pair = np.zeros((rank, rank)), 0, False
        for stratum, own in zip(np.sort(sums.keys).tolist(), sums.in_order(), strict=True):
            seen, total, squares = int(own[0]), own[1 : rank + 1], own[rank + 1 :].reshape(rank, rank)
            units = max(drawn.get(stratum, 0), seen)  # one with no row in the domain has a score of zero
            count += seen
            if units > 1:
                meat += units / (units - 1) * (squares - np.outer(total, total) / units)
                has_pair = True
            else:  # a lone unit is set against the mean of all, as under survey.lonely.psu = "adjust"
                meat += squares
        if not has_pair:
            raise ReportgenError(
                f"{self.setting.plan.spec.origin.place('weights')}: no stratum has two sampling units, "
                "so the errors cannot be estimated. Merge strata, or remove 'strata'."
            )
        df = max(count - len(sums.keys), 1)  # as in R, only units and strata with a row in the domain count
        df = df - rank + 1 if df >= rank else df  # R has no p-value at all where the first is not positive
        method = Message("notes.errors.survey", units=count, df=df)
        return Covariance("survey", method, (Variance(meat, df),), df, count)


def _by_stratum(strata: np.ndarray, scores: np.ndarray) -> GroupSums:
    codes, distinct = pd.factorize(strata)
    members = np.split(scores[np.argsort(codes, kind="stable")], np.bincount(codes).cumsum()[:-1])
    sums = [np.r_[len(own), own.sum(axis=0), (own.T @ own).ravel()] for own in members]
    return GroupSums(distinct, np.array(sums)[: len(distinct)])
