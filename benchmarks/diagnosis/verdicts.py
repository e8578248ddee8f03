"""reportgen's verdict on a case, and the textbook tests'."""

from __future__ import annotations

import zlib
from typing import Any

import diptest
import numpy as np
import pandas as pd
from scipy import linalg
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.diagnostic import het_breuschpagan

from benchmarks.diagnosis.draft import Draft, Family, unit
from reportgen.analysis.study import Study
from reportgen.data.engines import open_source
from reportgen.data.planning import make_plan
from reportgen.models.fit import fit_models
from reportgen.progress import silent
from reportgen.spec import load_spec


def draw(family: Family, n: int, seed: int) -> Draft:
    draft = Draft(np.random.default_rng([seed, n, zlib.crc32(family.__name__.encode())]), n)
    family(draft)
    return draft


def study_of(spec: dict[str, Any], frame: pd.DataFrame | None = None) -> Study:
    """The fit that `analyze` starts from, without the rest of the report."""
    checked = load_spec(spec)
    with open_source(checked, frame, silent) as source:
        plan = make_plan(checked, source.headers)
        return Study(*fit_models(plan, source.parts))


def textbook(study: Study) -> set[str]:
    """Breusch-Pagan, RESET with a square and a cube, and the dip test, each at 5%."""
    own = study.reported
    design, roots, fitted = own.gradient, np.sqrt(own.weights), unit(own.fitted)
    fit = OLS(own.outcome * roots, own.working.basis).fit()
    powers = np.column_stack([own.working.basis, fitted**2 * roots, fitted**3 * roots])
    wider = OLS(own.outcome * roots, linalg.orth(powers, 1e-9)).fit()
    p_values = {
        "fan": het_breuschpagan(fit.resid, design)[1],
        "curve": wider.compare_f_test(fit)[1] if wider.df_resid < fit.df_resid else 1,
        "clusters": diptest.diptest(fit.resid)[1],
    }
    return {pattern for pattern, p_value in p_values.items() if p_value < 0.05}
