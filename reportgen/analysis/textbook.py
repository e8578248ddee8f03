"""The named tests that an analyst will look for. They inform no verdict; see patterns/ for those."""

from __future__ import annotations

import math
import warnings
from dataclasses import replace

import diptest
import numpy as np
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson, jarque_bera

from reportgen.analysis.study import Study
from reportgen.errors import ReportgenError
from reportgen.fitting.least_squares import independent, triangle
from reportgen.fitting.trial import Trial, refit
from reportgen.formulas.nodes import name
from reportgen.results import Test
from reportgen.tables import Header


def time_column(study: Study) -> str | None:
    """The spec's time, or else the first date in the data."""
    roles, headers = study.plan.roles, study.plan.headers
    dates = (
        c
        for c in study.fit.sample.columns
        if headers[c].kind == "date" and c not in study.formula.outcome.names()
    )
    return roles.get("time") or roles.get("fold_time") or next(dates, None)


def textbook_tests(study: Study) -> tuple[Test, ...]:
    trial = study.sample.trial(study.formula)
    if not trial or trial.model.exact or trial.model.df_residual < 4:
        return ()
    residual, tests = trial.residual / np.abs(trial.residual).max(), []
    # On the orthonormal design, so that neither units nor redundant columns change the result.
    regressors = np.column_stack([np.ones(len(trial)), trial.rotated[:, int(trial.formula.has_intercept) :]])
    regressors /= np.maximum(np.linalg.norm(regressors, axis=0), 1e-300)
    if not trial.formula.has_intercept:
        regressors = regressors[:, independent(triangle(regressors))[0]]
    if regressors.shape[1] > 1 and np.ptp(np.abs(residual)) > 1e-9:
        statistic, p_value, *_ = het_breuschpagan(residual, regressors)
        tests.append(Test("Breusch-Pagan", float(statistic), (regressors.shape[1] - 1,), float(p_value)))
    tests += _reset(trial)
    statistic, p_value, *_ = jarque_bera(residual)
    tests.append(Test("Jarque-Bera", float(statistic), (2,), float(p_value)))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # on sizes past its table
        dip, p_value = diptest.diptest(residual)
    tests.append(Test("Hartigan's dip", float(dip), (), float(p_value)))
    if (time := time_column(study)) and study.fit.complete and len(np.unique(trial.rows[time])) == len(trial):
        tests.append(
            Test("Durbin-Watson", float(durbin_watson(residual[np.argsort(trial.rows[time])])), (), math.nan)
        )
    return tuple(tests)


def _reset(trial: Trial) -> list[Test]:
    """Ramsey's test, on standardised fitted values: statsmodels' result changes with the units."""
    centre = trial.fitted.mean() * trial.formula.has_intercept
    fitted = (trial.fitted - centre) / (np.abs(trial.fitted - centre).max() or 1)
    powers = {"\0square": fitted**2, "\0cube": fitted**2 * fitted}
    formula = trial.formula.adding(*[(name(column),) for column in powers])
    headers = {**trial.plan.headers, **dict.fromkeys(powers, Header("number"))}
    try:
        model = refit(formula, trial.rows.setting(powers), replace(trial.plan, headers=headers)).model
    except ReportgenError:
        return []
    columns = [column for power in powers for column in model.design.columns_of(power)]
    classical, chosen = model.test_columns(columns, classical=True), model.test_columns(columns)
    tests = [Test("RESET", classical.f, (classical.df, model.df_residual), classical.p_value)]
    if model.meat is not None:
        tests.append(Test("RESET, chosen errors", chosen.f, (chosen.df, model.df), chosen.p_value))
    return tests if classical.df and np.ptp(fitted) > 0.5 else []
