"""Surveys, clusters, groups and lags, where a second feature could change their meaning."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import special

import reportgen
from reportgen.data.periods import period_numbers
from reportgen.models.covariance import crossed
from reportgen.models.covariance.estimator import NORMAL
from reportgen.models.heterogeneity import cochran_q, same_effect
from tests.samples import ROOT, check, estimates, refusal, run

SHOPS = pd.read_csv(ROOT / "tests" / "reference" / "synthetic-crossed.csv")
SURVEY = {"weights": {"survey": "w", "strata": "region"}, "focus": "x"}


def test_units_numbered_within_strata_are_judged_like_units_with_names_of_their_own():
    data = SHOPS.assign(
        stratum=SHOPS.region + (SHOPS.unit > 2).astype(str), number=SHOPS.unit % 2 + 1, y=SHOPS.y - SHOPS.x
    )
    keys = SURVEY | {"weights": {"survey": "w", "strata": "stratum"}}
    numbered, named = (run("y ~ x", data, errors={"cluster": c}, **keys) for c in ("number", "district"))
    assert numbered.answer.ci_low == approx(named.answer.ci_low)
    assert check(numbered, "few_clusters") is None
    assert numbered.verdict.grade == named.verdict.grade


def test_a_domain_with_one_unit_in_each_stratum_has_errors():
    results = run("y ~ x", SHOPS, errors={"cluster": "unit"}, filter="unit == 2", **SURVEY)
    assert results.answer.std_error > 0
    assert check(results, "few_clusters").figures["clusters"] == 3


def graded_twice(seed=0):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"student": np.arange(300) // 2, "grader": rng.integers(40, size=300)})
    data["x"] = rng.normal(size=300)
    return data.assign(y=data.x + rng.normal(size=150)[data.student] + rng.normal(size=300))


def test_cr2_is_the_same_with_a_crossing_column_absorbed_or_listed():
    data, keys = graded_twice(), {"errors": {"cluster": "grader"}, "focus": "x"}
    absorbed, listed = (run(f, data, **keys).answer for f in ("y ~ x | student", "y ~ x + C(student)"))
    assert (absorbed.std_error, absorbed.ci_low) == approx((listed.std_error, listed.ci_low))


def test_past_the_limit_of_cr2_the_crossing_levels_are_still_paid_for(monkeypatch):
    monkeypatch.setattr(crossed, "MOST_WORK", 0)
    found = [
        run("y ~ x | student", graded_twice(), errors={"cluster": "grader", "kind": kind}).model
        for kind in ("CR2", "CR1")
    ]
    assert found[0].coefficients[0].std_error == approx(found[1].coefficients[0].std_error)


@pytest.mark.parametrize(("groups", "df"), [(2, 3), (5, 3), (12, 3), (5, 30)])
def test_groups_of_few_clusters_differ_by_chance_one_time_in_twenty(groups, df):
    rng, runs, found = np.random.default_rng(0), 500, 0
    for _ in range(runs):
        true_errors = rng.lognormal(0, 0.5, groups)
        errors = true_errors * np.sqrt(rng.chisquare(df, groups) / df)
        found += cochran_q(rng.normal(0, true_errors), errors, np.full(groups, df)) < 0.05
    assert 0.015 <= found / runs <= 0.07


def test_with_many_rows_the_test_of_groups_is_cochrans():
    values, weights = np.array([1.0, 1.5, 0.2]), np.array([4.0, 9.0, 16.0])
    q = weights @ (values - np.average(values, weights=weights)) ** 2
    assert cochran_q(values, weights**-0.5, np.full(3, NORMAL)) == approx(special.chdtrc(2, q))


def test_each_group_brings_its_own_degrees_of_freedom():
    results = run("y ~ x", SHOPS, by="region", focus="x", errors={"cluster": "district", "kind": "CR1"})
    effects = [group.results.answer.effect for group in results.groups]
    values, errors = np.array([(each.estimate, each.std_error) for each in effects]).T
    assert (
        results.groups_p_value
        == same_effect(effects, 0.95)
        == approx(cochran_q(values, errors, np.full(3, 3)))
    )


def test_groups_of_few_clusters_that_do_differ_are_told_apart():
    data = SHOPS.assign(y=SHOPS.y + 2 * SHOPS.x * (SHOPS.region == "west"))
    assert run("y ~ x", data, by="region", focus="x", errors={"cluster": "district"}).groups_differ


@pytest.mark.parametrize("rare", ["a rare one", "rare"])  # the reference, and not
def test_a_rare_level_of_the_focus_costs_no_group_its_report(rare):
    data = SHOPS.assign(g=SHOPS.g.map({"a": "old", "b": "pilot"}))
    few = data.index[data.region == "west"][:6]
    data.loc[few, "g"], data.loc[few, "y"] = rare, data.y[few] + 20
    for group in run("y ~ g", data, by="region", focus="g").groups:
        means = data[data.region == group.label].groupby("g").y.mean()
        change = group.results.answer.effect.change
        assert {change.reference, change.level} == {"old", "pilot"}
        assert group.results.answer.estimate == approx(means[change.level] - means[change.reference])


def test_by_leaves_a_lag_alone():
    data, spec = SHOPS.query("shop == 's1'"), {"formula": "y ~ lag(x, 1)", "data": {"time": "week"}}
    whole, split = reportgen.analyze(spec, data), reportgen.analyze(spec | {"by": "weather"}, data)
    assert estimates(split) == approx(estimates(whole))
    assert sum(group.results.model.n for group in split.groups) == whole.model.n


def test_by_tells_series_apart_where_nothing_else_does():
    data, spec = SHOPS.query("shop in ['s1', 's2']"), {"formula": "y ~ lag(x, 1)", "by": "shop"}
    named = reportgen.analyze(spec | {"data": {"time": "week", "subject": "shop"}}, data)
    assert estimates(reportgen.analyze(spec | {"data": {"time": "week"}}, data)) == approx(estimates(named))


@pytest.mark.parametrize(
    ("codes", "periods"),
    [
        ([20193, 20194, 20201, 20202, 20204], [0, 1, 2, 3, 5]),
        ([2019.3, 2019.4, 2020.1, 2020.2], [0, 1, 2, 3]),
        ([20191, 20192, 20201, 20202], [0, 1, 2, 3]),
        ([201911, 201912, 202001], [0, 1, 2]),
        ([20191, 20192, 20195, 20201], [0, 1, 4, 10]),  # a count of days
        ([2019.25, 2019.5, 2019.75, 2020], [0, 1, 2, 3]),
    ],
)
def test_periods_coded_with_their_year(codes, periods):
    assert period_numbers(np.array(codes, float), "number", "time").tolist() == periods


@pytest.mark.parametrize(("family", "outcome"), [("logistic", "yes"), ("poisson", "visits")])
@pytest.mark.parametrize("codes", [(0, 1), (1, 0), (1, 2)])
def test_a_two_valued_control_with_no_events_is_set_aside_like_a_category(family, outcome, codes):
    rare = (SHOPS.index % 20 == 0) & (SHOPS[outcome] == 0)
    data = SHOPS.assign(rare=np.where(rare, codes[1], codes[0]))
    results = run(f"{outcome} ~ x + rare", data, family=family, focus="x")
    without = run(f"{outcome} ~ x", data[~rare], family=family, focus="x")
    assert (results.model.n, results.answer.estimate) == approx((without.model.n, without.answer.estimate))
    assert check(results, "no_information").variable == "rare"


def test_a_measurement_that_separates_the_outcome_is_still_refused():
    data = SHOPS.assign(score=SHOPS.yes + SHOPS.week / 100)
    assert "separation" in refusal("yes ~ x + score", data, family="logistic")


def test_absorbed_levels_that_between_them_fit_some_zeros():
    """Shop 'new' has events only with an inspector of its own, so its other rows say nothing."""
    added = pd.DataFrame({"shop": "new", "inspector": ["own", "i1", "i2"], "visits": [3, 0, 0], "x": 0.5})
    data = SHOPS[added.columns]
    whole, plain = (
        run("visits ~ x | shop + inspector", rows, family="poisson", errors="HC0").model.coefficients[0]
        for rows in (pd.concat([data, added], ignore_index=True), data)
    )
    assert (whole.estimate, whole.std_error) == approx((plain.estimate, plain.std_error), rel=1e-5)


@pytest.mark.parametrize("far", [-9999, 9999])
def test_a_far_out_row_in_an_absorbed_poisson_model_raises_no_warning(far):
    data = SHOPS[["visits", "x", "shop", "week"]].copy()
    data.loc[3, ["x", "visits"]] = far, 0
    with warnings.catch_warnings(record=True, action="always") as caught:
        run("visits ~ x | shop + week", data, family="poisson", focus="x")
    assert [f"{each.filename}:{each.lineno}: {each.message}" for each in caught] == []


def test_groups_that_share_subjects_are_compared_as_the_stacked_model_would():
    """Each person's own slope is in both groups, and cancels between them."""
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"id": range(300), "x": rng.normal(size=300), "own": rng.normal(0, 3, 300)})
    data = pd.concat([people.assign(eye="left"), people.assign(eye="right")], ignore_index=True)
    data["y"] = data.x * (1 + 0.2 * (data.eye == "right")) + data.own + rng.normal(size=600)
    stacked = smf.ols("y ~ x * eye", data).fit(cov_type="cluster", cov_kwds={"groups": data.id})
    results = reportgen.analyze({"formula": "y ~ x", "by": "eye", "data": {"subject": "id"}}, data)
    theirs = abs(stacked.tvalues["x:eye[T.right]"])
    assert -special.stdtrit(299, results.groups_p_value / 2) == approx(theirs, rel=0.1)
    assert results.groups_differ
    assert same_effect([group.results.answer.effect for group in results.groups], 0.95) > 0.2
