"""The appendix's figures agree with each other, and with statsmodels'."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from reportgen.wording.report import compose
from tests.samples import prose, run


def shops(count=40, each=3):
    rng = np.random.default_rng(0)
    shop = np.arange(count * each) // each
    data = pd.DataFrame({"shop": shop, "x": rng.normal(size=len(shop)), "z": rng.normal(size=len(shop))})
    data["y"] = data.x + 0.2 * data.x**2 + rng.normal(size=count)[shop] + rng.normal(size=len(shop))
    return data.assign(paid=(data.y > 0) * 1)


def test_cooks_contour_counts_the_absorbed_levels():
    data = shops()
    assert smf.ols("y ~ x + C(shop)", data).fit().get_influence().cooks_distance[0].max() < 0.25
    assert "No Cook's distance reaches 0.5." in prose(run("y ~ x | shop", data), "diagnostics")


@pytest.mark.parametrize(
    "keys",
    [
        {"formula": "y ~ x + z"},
        {"formula": "y ~ x + z", "errors": {"cluster": "shop"}},
        {"formula": "paid ~ x + z", "family": "logistic"},
    ],
)
def test_the_degrees_of_freedom_of_an_f_give_its_p_value(keys):
    results = run(data=shops(12, 20), **keys)
    tests = [results.model.wald, *(each for each in results.diagnostics.tests if "RESET" in each.name)]
    assert len(tests) > 1
    for test in tests:
        first, second = (*test.df, 1e9)[:2]
        assert stats.f.sf(test.statistic, first, second) == pytest.approx(test.p_value, rel=0.1, abs=1e-6)


def test_a_saturated_model_has_no_test_of_its_shape():
    data = shops().assign(a=lambda t: t.x > 0, b=lambda t: t.z > 0)
    names = [test.name for test in run("y ~ a * b", data).diagnostics.tests]
    assert "Jarque-Bera" in names
    assert "RESET" not in names


@pytest.mark.parametrize(("treated", "said"), [(1, True), (20, False)])
def test_errors_that_are_as_in_r_are_marked_where_the_body_is_more_careful(treated, said):
    data = shops(40, 6).assign(pilot=lambda t: 1 * (t.shop < treated))
    document = compose(run("y ~ pilot", data, errors={"cluster": "shop"}))
    [table] = [each for each in document.tables if each.name == "coefficients"]
    assert ("These errors are as R gives them" in table.caption) == said
