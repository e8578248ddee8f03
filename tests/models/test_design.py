"""The routines that stand in for patsy's and statsmodels' own, held equal to them."""

import re

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx

from reportgen.data.moments import Moments, quantiles
from reportgen.data.parts import InMemory, Part
from reportgen.data.rows import Rows
from tests.samples import estimates, homes, refusal, run


def parts(term, first_basis=0):
    """A coefficient's name as the columns and levels in it. patsy marks treatment levels, and
    counts from 0.
    """
    term = (
        re.sub(r"(?<=\)\[)\d(?=])", lambda n: str(int(n[0]) + first_basis), term)
        if term.startswith("bs(")
        else term
    )
    return frozenset(
        re.findall(r"area|rooms|zone|big|Intercept|(?<=[\[.])\w+(?=])", term.replace("[T.", "["))
    )


@pytest.mark.parametrize(
    "terms",
    [
        "area * zone",
        "area:zone",
        "0 + zone + C(big)",
        "zone:C(big)",
        "zone / area + rooms",
        "(area + zone + C(big))**3",
        "0 + area + area:zone",
        "center(area) * standardize(rooms)",
        "bs(area, df=6) + zone",
        "bs(area, df=4, degree=2):zone",
        "C(zone, Treatment('south')) + I(area > 1500):rooms",
    ],
)
def test_coefficients_equal_patsys(terms):
    data = homes(400).assign(big=lambda d: (d.rooms > 3) * 1)
    theirs = sm.OLS(data.price, patsy.dmatrix(terms, data, return_type="dataframe")).fit().params
    ours = estimates(run(f"price ~ {terms}", data))
    assert len(ours) == len(theirs)
    assert {parts(term): value for term, value in ours.items()} == approx(
        {parts(term, 1): value for term, value in theirs.items()}
    )


@pytest.mark.parametrize("kind", ["HC0", "HC1", "HC2", "HC3"])
def test_errors_over_many_blocks_equal_statsmodels(kind):
    data = homes(60_000)
    theirs = smf.ols("price ~ area + rooms", data).fit(cov_type=kind)
    assert [
        row.std_error for row in run("price ~ area + rooms", data, errors=kind).model.coefficients
    ] == approx(list(theirs.bse))


def test_quantiles_are_exact_with_ties_skew_and_counts():
    rng = np.random.default_rng(0)
    values, counts = rng.lognormal(0, 3, 5000).round(1), rng.integers(1, 5, 5000).astype(float)
    shares, parts = np.linspace(0, 1, 8), InMemory(Part(Rows({}, np.arange(5000))))
    found = quantiles(parts, lambda part: (values, counts), shares, Moments.of(values, counts))
    assert found == approx(np.quantile(np.repeat(values, counts.astype(int)), shares))


def test_a_design_past_the_limit_is_refused():
    rng = np.random.default_rng(0)
    data = homes(5000).assign(a=rng.integers(60, size=5000), b=rng.integers(60, size=5000))
    assert "limit of 2,000" in refusal("price ~ C(a) * C(b)", data)


def test_a_design_past_memory_is_refused(monkeypatch):
    monkeypatch.setattr("reportgen.models.fit.memory_limit", lambda: 50_000)
    assert "GB of memory" in refusal("price ~ area")


@pytest.mark.parametrize("n", [50, 5000])
def test_an_identifier_is_not_a_category(n):
    data = homes(n).assign(customer=[f"c{i}" for i in range(n)], number=range(n))
    assert "identifier" in refusal("price ~ customer", data)
    assert "identifier" in refusal("price ~ C(number)", data)


def test_dates_serve_as_a_trend_and_through_their_parts():
    days = pd.date_range("2019-01-01", periods=200, freq="7D")
    data = homes().assign(sold=days, day=(days - pd.Timestamp("1970-01-01")).days, m=days.month)
    results = run("price ~ sold + C(month(sold))", data, focus="sold")
    assert list(estimates(results).values()) == approx(
        list(estimates(run("price ~ day + C(m)", data)).values())
    )
    assert results.answer.effect.estimate == approx(365.25 * estimates(results)["sold"])
