"""A model's coefficient table and fit statistics, as R's summary, AIC and BIC give them."""

from __future__ import annotations

import math

import numpy as np
from statsmodels.tools import eval_measures

from reportgen.analysis.overlap import variance_inflation
from reportgen.analysis.study import Study
from reportgen.fitting.estimate import Estimate
from reportgen.formatting import listed
from reportgen.results import Coefficient, Model, NotEstimable, Test


def summarise(study: Study, model: Estimate, title: str) -> Model:
    formula = model.formula
    slopes = np.eye(model.rank)[int(formula.has_intercept) :]
    classical, chosen = model.joint_test(slopes, classical=True), model.joint_test(slopes)
    likelihood = log_likelihood(study, model)
    return Model(
        name=title,
        formula=str(formula),
        outcome=study.variables.words(formula.outcome),
        logged=formula.log_base is not None,
        log_base=formula.log_base or math.nan,
        intercept=formula.has_intercept,
        n=model.n,
        df_residual=model.df_residual,
        r2=model.r2,
        r2_centred=model.r2_centred,
        adj_r2=model.adj_r2,
        rmse=math.sqrt(model.solution.rss / model.n),
        sigma=model.sigma,
        f=Test("F", classical.f, (classical.df, model.df_residual), classical.p_value),
        wald=Test("Wald F", chosen.f, (chosen.df, model.df), chosen.p_value),
        log_likelihood=likelihood,
        # R counts the error variance as a parameter.
        aic=float(eval_measures.aic(likelihood, model.n, model.rank + 1)),
        bic=float(eval_measures.bic(likelihood, model.n, model.rank + 1)),
        coefficients=_coefficients(study, model),
        not_estimable=tuple(_not_estimable(study, model, column) for column in model.solution.aliases),
        vif=variance_inflation(study.fit, model),
    )


def log_likelihood(study: Study, model: Estimate) -> float:
    return model.solution.log_likelihood + study.fit.survey.log_weights / 2


def _coefficients(study: Study, model: Estimate) -> tuple[Coefficient, ...]:
    chosen, classical = model.errors_of(model.solution.rotate(np.eye(model.rank)))
    spreads = np.linalg.norm(study.fit.columns(model)[1:], axis=0) / math.sqrt(model.variation)
    critical = model.critical(study.confidence)
    columns = (model.solution.kept, model.solution.coefficients, chosen, classical, spreads)
    return tuple(
        Coefficient(
            term=model.design.term_name(index),
            label=study.variables.term_label(model.design, index),
            estimate=estimate,
            std_error=error,
            std_error_classical=plain,
            t=estimate / error if error else math.nan,
            p_value=model.p_value(estimate, error),
            ci_low=estimate - critical * error,
            ci_high=estimate + critical * error,
            standardised=estimate * spread if model.design.columns[index] else math.nan,
        )
        for index, estimate, error, plain, spread in zip(
            *(column.tolist() for column in columns), strict=True
        )
    )


def _not_estimable(study: Study, model: Estimate, column: int) -> NotEstimable:
    design = model.design
    sources = model.solution.kept[np.flatnonzero(model.solution.aliases[column])]
    repeated = [
        " × ".join(map(study.variables.label, design.variables[i])) for i in sources if design.columns[i]
    ]
    if repeated:
        reason = f"it only repeats {listed(list(dict.fromkeys(repeated)))}"
    elif len(sources):
        reason = "it is the same in every row used"
    else:
        reason = (
            "no row has this combination"
            if len(design.columns[column]) > 1
            else "it is zero in every row used"
        )
    return NotEstimable(design.term_name(column), study.variables.term_label(design, column), reason)
