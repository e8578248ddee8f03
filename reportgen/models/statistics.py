"""How well a model fits, as R's summary, AIC and BIC give it. A figure that a family lacks is NaN."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from statsmodels.regression.linear_model import OLS, RegressionResults
from statsmodels.tools import eval_measures

from reportgen.models.model import FittedModel


@dataclass(frozen=True)
class FitStatistics:
    log_likelihood: float = math.nan
    aic: float = math.nan
    bic: float = math.nan
    r2: float = math.nan
    r2_centred: float = math.nan
    adj_r2: float = math.nan
    within_r2: float = math.nan
    rmse: float = math.nan
    sigma: float = math.nan
    deviance: float = math.nan
    null_deviance: float = math.nan
    dispersion: float = math.nan

    @property
    def deviance_explained(self) -> float:
        return 1 - self.deviance / self.null_deviance


class _ReducedResults(RegressionResults):
    """statsmodels' results for a system of two rows that has the same sums of squares as the data."""

    def __init__(self, model: FittedModel) -> None:
        solution = model.solution
        self.variation = model.absorbed.variation if model.absorbed else solution.variation
        explained = float(np.linalg.norm(solution.rotated))
        reduced = OLS([explained, math.sqrt(solution.rss)], [1.0, 0.0], hasconst=False)
        reduced.k_constant, reduced.nobs = int(model.formula.has_intercept), float(model.n)
        reduced.df_resid = model.df_residual
        reduced.df_model = model.n - model.df_residual - reduced.k_constant
        super().__init__(reduced, np.array([explained]))

    @property
    def nobs(self) -> float:
        return self.model.nobs

    @property
    def centered_tss(self) -> float:
        return self.variation


def fit_statistics(model: FittedModel) -> FitStatistics:
    return _least_squares(model) if model.family.least_squares else _generalised(model)


def _least_squares(model: FittedModel) -> FitStatistics:
    results, solution = _ReducedResults(model), model.solution
    likelihood = math.nan if model.exact else float(results.llf) + model.residuals.totals.log_weight / 2
    return FitStatistics(
        **_criteria(model, likelihood, extra=1),  # R counts the error variance as a parameter
        r2=max(float(results.rsquared), 0.0),
        r2_centred=1 - solution.rss / results.centered_tss,
        adj_r2=float(results.rsquared_adj),
        within_r2=1 - solution.rss / solution.variation
        if model.absorbed and solution.variation
        else math.nan,
        rmse=math.sqrt(results.ssr / results.nobs),
        sigma=math.sqrt(results.mse_resid),
    )


def _generalised(model: FittedModel) -> FitStatistics:
    totals = model.residuals.totals
    # With no whole counts there is a quasi-likelihood only.
    likelihood = totals.saturated - totals.deviance / 2
    return FitStatistics(
        **_criteria(model, likelihood if model.residuals.dispersion == 1 else math.nan, extra=0),
        deviance=totals.deviance,
        null_deviance=totals.null_deviance if model.formula.has_intercept else math.nan,
        dispersion=model.mean_square / model.mean_weight
        if model.weights.kind == "survey"
        else model.mean_square,
    )


def _criteria(model: FittedModel, likelihood: float, extra: int) -> dict[str, float]:
    if model.weights.kind == "survey":
        return {}
    parameters = model.n - model.df_residual + extra
    return {
        "log_likelihood": likelihood,
        "aic": float(eval_measures.aic(likelihood, model.n, parameters)),
        "bic": float(eval_measures.bic(likelihood, model.n, parameters)),
    }
