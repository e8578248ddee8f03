"""A family is one file: two that the product lacks are defined here, and must equal statsmodels' GLM."""

import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import special, stats

from reportgen.families.family import Family
from reportgen.families.scales import Logit, LogLink
from reportgen.pipeline import run
from reportgen.spec import load_spec
from tests.samples import PANEL

DATA = pd.read_csv(PANEL)


class NormalScale(Logit):
    def inverse(self, linear):
        return special.ndtr(linear)

    def slope(self, linear, smearing):
        return stats.norm.pdf(linear)


class Probit(Family):
    distribution = sm.families.Binomial(sm.families.links.Probit())
    scale = NormalScale()
    yes_or_no = True
    known_dispersion = True
    bounds = (0.0, 1.0)
    limit = 7.0

    def fault_in(self, outcome):
        return ~np.isin(outcome, (0, 1)), "It takes 0 or 1."


class Gamma(Family):
    distribution = sm.families.Gamma(sm.families.links.Log())
    scale = LogLink()

    def fault_in(self, outcome):
        return outcome <= 0, "It takes only what is positive."


@pytest.mark.parametrize("weights", [None, "hours"])
@pytest.mark.parametrize(("family", "formula"), [(Probit(), "yes ~ g + x"), (Gamma(), "y ~ g + x")])
def test_a_link_that_is_not_canonical_equals_statsmodels(family, formula, weights, monkeypatch):
    name = type(family).__name__.lower()
    monkeypatch.setitem(sys.modules, f"reportgen.families.{name}", SimpleNamespace(FAMILY=family))
    spec = load_spec({"formula": formula, "errors": "classical"} | ({"weights": weights} if weights else {}))
    ours = run(spec.model_copy(update={"family": name}), DATA).model
    theirs = sm.GLM.from_formula(
        formula, DATA, family=family.distribution, var_weights=DATA[weights] if weights else None
    ).fit(tol=1e-12)
    assert [row.estimate for row in ours.coefficients] == approx(theirs.params.tolist(), rel=1e-5)
    assert [row.std_error for row in ours.coefficients] == approx(theirs.bse.tolist(), rel=1e-5)
    assert (ours.deviance, ours.null_deviance) == approx((theirs.deviance, theirs.null_deviance))
    assert ours.dispersion == approx(theirs.pearson_chi2 / theirs.df_resid, rel=1e-5)
