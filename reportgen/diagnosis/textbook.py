"""The named tests that an analyst will look for. They inform no verdict; see patterns/ for those."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson, jarque_bera

from reportgen.analysis.study import Study
from reportgen.diagnosis.patterns.hidden_groups import dip_test
from reportgen.errors import ReportgenError
from reportgen.formulas.nodes import name
from reportgen.models.qr import independent, triangle
from reportgen.models.refit import SampleFit, refit
from reportgen.results import Test
from reportgen.tables import Header

WIDEST = 300  # coefficients; past this the tests cost more than the fit, and have little power


def textbook_tests(study: Study, time: str | None) -> tuple[Test, ...]:
    fitted = study.sample.refit(study.formula) if study.model.rank <= WIDEST else None
    if not fitted or fitted.model.exact or fitted.model.df_residual < 4:
        return ()
    if not fitted.model.family.least_squares:
        return tuple(_reset(fitted))
    misses = fitted.misses / np.abs(fitted.misses).max()
    statistic, p_value, *_ = jarque_bera(misses)
    tests = [
        *_breusch_pagan(fitted, misses),
        *_reset(fitted),
        Test("Jarque-Bera", float(statistic), (2,), float(p_value)),
    ]
    dip, p_value = dip_test(misses)
    if not math.isnan(dip):
        tests.append(Test("Hartigan's dip", dip, (), p_value))
    if time and study.fit.complete and len(np.unique(fitted.rows[time])) == len(fitted):
        tests.append(
            Test("Durbin-Watson", float(durbin_watson(misses[np.argsort(fitted.rows[time])])), (), math.nan)
        )
    return tuple(tests)


def _breusch_pagan(fitted: SampleFit, misses: np.ndarray) -> list[Test]:
    """On the orthonormal design, so that neither units nor redundant columns change the result."""
    if fitted.formula.absorbed:  # the design is then demeaned, and the test no one's textbook one
        return []
    design, has_intercept = fitted.working.basis / fitted.working.roots[:, None], fitted.formula.has_intercept
    regressors = np.column_stack([np.ones(len(fitted)), design[:, int(has_intercept) :]])
    regressors /= np.maximum(np.linalg.norm(regressors, axis=0), 1e-300)
    if not has_intercept:
        regressors = regressors[:, independent(triangle(regressors))[0]]
    if regressors.shape[1] == 1 or np.ptp(np.abs(misses)) <= 1e-9:
        return []
    statistic, p_value, *_ = het_breuschpagan(misses, regressors)
    return [Test("Breusch-Pagan", float(statistic), (regressors.shape[1] - 1,), float(p_value))]


def _reset(fitted: SampleFit) -> list[Test]:
    """Ramsey's test, on standardised fitted values: statsmodels' result changes with the units."""
    centre = fitted.fitted.mean() if fitted.formula.has_intercept else 0.0
    scaled = (fitted.fitted - centre) / (np.abs(fitted.fitted - centre).max() or 1)
    if len(np.unique(scaled.round(9))) <= fitted.model.rank:  # each value has a coefficient of its own
        return []
    powers = {"\0square": scaled**2, "\0cube": scaled**2 * scaled}
    formula = fitted.formula.adding(*[(name(column),) for column in powers])
    headers = {**fitted.plan.headers, **dict.fromkeys(powers, Header("number"))}
    try:
        model = refit(formula, fitted.rows.setting(powers), replace(fitted.plan, headers=headers)).model
        columns = [column for power in powers for column in model.design.columns_of(power)]
        classical, chosen = model.test_columns(columns, classical=True), model.test_columns(columns)
    except ReportgenError:
        return []
    tests = [Test("RESET", classical.f, classical.both_df, classical.p_value)]
    if fitted.plan.errors.kind != "classical":
        tests.append(Test("RESET, chosen errors", chosen.f, chosen.both_df, chosen.p_value))
    return tests if classical.df and np.ptp(scaled) > 0.5 else []
