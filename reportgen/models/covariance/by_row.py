"""Errors for independent rows: classical, and White's HC0 to HC3."""

from __future__ import annotations

import numpy as np

from reportgen.data.rows import Rows
from reportgen.messages import Message
from reportgen.models.covariance.estimator import Covariance, Estimator, Variance
from reportgen.models.estimates import LEVERAGE_ONE, Working

_LEVERAGE_POWER = {"HC2": 1, "HC3": 2, "robust": 2}


class Classical(Estimator):
    def accumulate(self, rows: Rows, working: Working) -> float:
        return 0.0

    def finish(self, sums: float) -> Covariance:
        return Covariance(
            "classical",
            Message("notes.errors.classical"),
            (Variance(self.setting.variance, self.setting.df),),
            self.setting.df,
        )


class ByRow(Estimator):
    def accumulate(self, rows: Rows, working: Working) -> np.ndarray:
        alone = working.leverage > LEVERAGE_ONE
        slack = np.where(alone, 1.0, 1 - working.leverage) ** _LEVERAGE_POWER.get(self.errors.kind, 0)
        # A row with leverage 1 has no residual of its own, and takes the pooled variance.
        squares = np.where(alone, self.setting.variance, working.residual**2 / slack)
        scores = self.counted(rows, working.basis * np.sqrt(squares)[:, None])
        return scores.T @ scores

    def finish(self, sums: np.ndarray) -> Covariance:
        setting, kind = self.setting, self.errors.kind
        if kind == "robust" and setting.plan.weights.kind == "trials":
            return self._with_extra_spread(sums)
        variances = [Variance(sums * setting.n / setting.df_residual if kind == "HC1" else sums, setting.df)]
        if kind == "robust":  # HC3 alone is too small for a category with few rows
            variances.append(Variance(setting.variance, setting.df))
        method = Message("notes.errors.robust") if kind == "robust" else kind
        return Covariance(kind, method, tuple(variances), setting.df)

    def _with_extra_spread(self, sums: np.ndarray) -> Covariance:
        """Shares of many trials mostly spread more than a binomial's.

        How much more is learnt from the rows, which may be few, so t takes the place of z.
        """
        df = self.setting.df_residual
        hc3 = Variance(sums, df)
        quasi_binomial = Variance(self.setting.mean_square, df)
        binomial = Variance(self.setting.variance, self.setting.df)
        return Covariance("robust", Message("notes.errors.extra_spread"), (hc3, quasi_binomial, binomial), df)
