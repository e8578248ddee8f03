"""Newey and West's errors, with the spec's number of lags. Rows at one time are summed first."""

from __future__ import annotations

from collections.abc import Sequence

from statsmodels.stats.sandwich_covariance import S_hac_simple

from reportgen.data.rows import Rows
from reportgen.errors import ReportgenError
from reportgen.messages import Message
from reportgen.models.covariance.estimator import Covariance, Estimator, Variance
from reportgen.models.covariance.group_sums import GroupSums
from reportgen.models.estimates import Working


class NeweyWest(Estimator):
    def accumulate(self, rows: Rows, working: Working) -> GroupSums:
        return GroupSums.of(rows[str(self.errors.time)], self.scores(rows, working))

    def merge(self, pieces: Sequence[GroupSums]) -> GroupSums:
        return GroupSums.merged(pieces)

    def finish(self, sums: GroupSums) -> Covariance:
        periods, lags, df = len(sums.keys), self.errors.lags, self.setting.df
        if periods <= lags + 1:
            raise ReportgenError(
                f"{self.setting.plan.spec.origin.place('errors', 'hac')}: '{self.errors.time}' has {periods} "
                f"different values, too few for {lags} lags. Use fewer lags."
            )
        return Covariance(
            "hac",
            Message("notes.errors.newey_west", count=lags),
            (Variance(S_hac_simple(sums.in_order(), nlags=lags), df),),
            df,
            periods,
        )
