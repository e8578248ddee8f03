"""How well a model fits, as R's summary, AIC and BIC give it. A figure that a family lacks is NaN."""

from __future__ import annotations

import math
from dataclasses import dataclass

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


def fit_statistics(model: FittedModel) -> FitStatistics:
    return _least_squares(model) if model.family.least_squares else _generalised(model)


def _least_squares(model: FittedModel) -> FitStatistics:
    solution, n, rss = model.solution, model.n, model.solution.rss
    variation = model.absorbed.variation if model.absorbed else solution.variation
    # With no intercept, R measures R² about zero.
    total, df_total = float(solution.outcome @ solution.outcome), n
    if model.formula.has_intercept:
        total, df_total = variation, n - 1
    within_r2 = math.nan
    if model.absorbed and solution.variation:
        within_r2 = 1 - rss / solution.variation
    likelihood = math.nan
    if not model.exact:
        likelihood = (model.residuals.totals.log_weight - n * (math.log(2 * math.pi * rss / n) + 1)) / 2
    return FitStatistics(
        **_criteria(model, likelihood, extra=1),  # R counts the error variance as a parameter
        r2=max(1 - rss / total, 0.0),
        r2_centred=1 - rss / variation,
        adj_r2=1 - model.mean_square / (total / df_total),
        within_r2=within_r2,
        rmse=math.sqrt(rss / n),
        sigma=math.sqrt(model.mean_square),
    )


def _generalised(model: FittedModel) -> FitStatistics:
    totals = model.residuals.totals
    likelihood = math.nan  # where the dispersion is estimated, there is a quasi-likelihood only
    if model.residuals.dispersion == 1:
        likelihood = totals.saturated - totals.deviance / 2
    dispersion = model.mean_square
    if model.weights.kind == "survey":
        dispersion /= model.mean_weight
    return FitStatistics(
        **_criteria(model, likelihood, extra=int(model.family.theta is not None)),
        deviance=totals.deviance,
        null_deviance=totals.null_deviance if model.formula.has_intercept else math.nan,
        dispersion=dispersion,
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
