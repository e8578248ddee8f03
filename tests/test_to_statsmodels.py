"""statsmodels' fit is the oracle for every example, and the one that an analyst would have made by hand."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from tests.samples import EXAMPLES, PANEL, SYNTHETIC, example, homes

DATA = pd.read_csv(SYNTHETIC)
SHOPS = pd.read_csv(PANEL)


def listed(results, theirs):
    """Their figures for the coefficients that the report lists: under absorbed effects, only the slopes."""
    start = 1 if results.model.absorbed else 0
    return theirs.iloc[start : start + len(results.model.coefficients)].tolist()


@pytest.mark.filterwarnings("ignore:covariance of constraints")  # its F test of more dummies than clusters
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_every_example_equals_statsmodels(path):
    results, theirs = example(path.stem), reportgen.to_statsmodels(path)
    model = results.model
    assert (model.n, model.df_residual) == (theirs.nobs, theirs.df_resid)
    assert [row.estimate for row in model.coefficients] == approx(listed(results, theirs.params), rel=1e-5)
    assert model.log_likelihood == approx(theirs.llf)
    if model.least_squares:
        assert (model.r2, model.adj_r2) == approx((theirs.rsquared, theirs.rsquared_adj))
    else:
        assert model.deviance == approx(theirs.deviance)
    classical = listed(results, theirs.model.fit().bse)
    assert [row.std_error_classical for row in model.coefficients] == approx(classical, rel=1e-4)
    again = theirs.predict(theirs.model.data.frame)
    assert again.to_numpy() == approx(theirs.predict(theirs.model.exog, transform=False))
    assert "Intercept" in str(theirs.summary())


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ x * g + I(z**2)",
        "np.log(y) ~ 0 + g + x:g",
        "y ~ C(k) + g:C(flag) + center(x)",
        "y ~ bs(x, df=4) * g + I(z > 9)",
        "y ~ g + Q('lot area') + Q('class')",
    ],
)
def test_names_and_predictions_are_patsys(formula):
    data = DATA.assign(**{"lot area": DATA.z, "class": DATA.x})
    ours = reportgen.to_statsmodels({"formula": formula, "errors": "classical"}, data)
    by_hand = smf.ols(formula, data).fit()
    # A spec's np.log is log, and its quotes are double.
    names = [name.replace("'", '"') for name in by_hand.params.index]
    assert ours.params.to_dict() == approx(dict(zip(names, by_hand.params, strict=True)))
    new = data.iloc[[7, 3, 50]]
    assert ours.predict(new).to_dict() == approx(by_hand.predict(new).to_dict())
    assert ours.get_prediction(new).conf_int() == approx(by_hand.get_prediction(new).conf_int())


def test_an_analyst_can_carry_on():
    ours = reportgen.to_statsmodels({"formula": "y ~ x + g + bs(z, df=4)", "errors": "classical"}, DATA)
    by_hand = smf.ols("y ~ x + g + bs(z, df=4)", DATA).fit()
    for table in (
        lambda fit: sm.stats.anova_lm(fit, typ=2).F,
        lambda fit: fit.wald_test_terms(scalar=True).table.pvalue.astype(float),
        lambda fit: fit.t_test_pairwise("g").result_frame.coef,
        lambda fit: fit.t_test("g[T.b] = g[T.c]").summary_frame().t,
    ):
        assert table(ours).to_dict() == approx(table(by_hand).to_dict(), nan_ok=True)


@pytest.mark.parametrize(
    "keys",
    [
        *({"errors": kind} for kind in ("classical", "HC0", "HC1", "HC2", "HC3")),
        {"errors": "HC3", "weights": "hours"},
        {"errors": "HC1", "weights": {"counts": "week"}},
        {"errors": {"cluster": "store", "kind": "CR1"}},
        {"errors": {"hac": 2, "time": "week"}},
        {"errors": "classical", "formula": "y ~ x + g + offset(hours) | store + week"},
        {"errors": "classical", "formula": "y ~ x | region^week"},
        {"errors": "classical", "family": "poisson"},
        {"errors": "HC0", "family": "logistic", "formula": "yes ~ x + g"},
        {"errors": {"cluster": "store", "kind": "CR1"}, "family": "logistic", "formula": "yes ~ x + g"},
        {"errors": "classical", "family": "negative_binomial", "formula": "visits ~ x", "exposure": "hours"},
    ],
    ids=str,
)
def test_the_errors_are_the_reports_where_statsmodels_has_them(keys):
    spec = {"formula": "y ~ x + g"} | keys
    results, theirs = reportgen.analyze(spec, SHOPS), reportgen.to_statsmodels(spec, SHOPS)
    rows = results.model.coefficients
    assert [row.std_error for row in rows] == approx(listed(results, theirs.bse), rel=1e-5)
    assert [row.ci_low for row in rows] == approx(listed(results, theirs.conf_int()[0]), rel=1e-4)


@pytest.mark.parametrize(
    ("keys", "kind"),
    [
        ({"errors": "robust"}, "HC3"),
        ({"errors": "HC3", "family": "poisson"}, "HC0"),
        ({"errors": {"cluster": "store"}}, "cluster"),
        ({"errors": {"cluster": ["store", "week"]}}, "cluster"),
        ({"weights": {"survey": "sw"}}, "HC1"),
    ],
)
def test_elsewhere_they_are_the_nearest_and_named_for_what_they_are(keys, kind):
    shuffled = SHOPS.assign(y=np.random.default_rng(0).permutation(SHOPS.y))  # or a store's rows are linked
    assert reportgen.to_statsmodels({"formula": "y ~ x + g"} | keys, shuffled).cov_type == kind


def test_the_rows_are_as_prepared_and_a_repeated_column_is_left_out():
    data = homes().assign(twice=lambda d: 2 * d.area, sold=pd.date_range("2024-01-01", periods=200))
    data.loc[:9, "rooms"] = np.nan
    spec = {
        "formula": "price ~ area + twice + rooms + big + zone + sold",
        "derive": {"big": "area > 1500"},
        "filter": "area > 700",
        "variables": {"zone": {"reference": "south"}, "rooms": {"missing": "indicator"}},
    }
    theirs = reportgen.to_statsmodels(spec, data)
    assert theirs.nobs == (data.area > 700).sum()
    assert "twice" not in theirs.params and "zone[T.east]" in theirs.params
    new = data.head(15).drop(columns="price")
    assert theirs.predict(new).tolist() == approx(reportgen.predict(spec, new, data).prediction.tolist())


def test_a_blank_has_no_prediction_and_an_unseen_level_is_named():
    theirs = reportgen.to_statsmodels({"formula": "price ~ area + zone"}, homes())
    new = pd.DataFrame({"area": [900, np.nan, 900], "zone": ["east", "east", None]})
    assert theirs.predict(new).isna().tolist() == [False, True, True]
    with pytest.raises(reportgen.ReportgenError, match="seen no 'west'"):
        theirs.predict(new.assign(zone="west"))


def test_a_columns_name_is_never_run(project):
    column = "x') + open('ran', 'w').write(\"1"
    data = homes().rename(columns={"area": column})
    theirs = reportgen.to_statsmodels({"formula": "price ~ ."}, data)
    assert theirs.predict(data).to_numpy() == approx(theirs.fittedvalues.to_numpy())
    assert not (project / "ran").exists()


def test_what_statsmodels_cannot_do_is_refused(project):
    with pytest.raises(reportgen.ReportgenError, match="all the rows in one place"):
        reportgen.to_statsmodels({"data": "homes.csv", "formula": "price ~ area", "engine": "dask"})
    many = homes(7500).assign(owner=np.arange(7500) // 3)
    with pytest.raises(reportgen.ReportgenError, match="2,499 dummies"):
        reportgen.to_statsmodels({"formula": "price ~ area | owner"}, many)
    with pytest.raises(reportgen.ReportgenError, match="rescale"):
        reportgen.to_statsmodels({"formula": "price ~ area"}, homes().assign(area=lambda d: d.area + 1e12))
