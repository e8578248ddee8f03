"""Which columns are clustered on unasked, and what is said where no range is honest, on synthetic data."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats

import reportgen
from tests.samples import check, run


def grouped(sizes, between=0.0, seed=0):
    """Groups differ in level and in slope. `between` is the share of x's variance that lies between them."""
    rng = np.random.default_rng(seed)
    group = np.repeat(np.arange(len(sizes)), sizes)
    centres = rng.permutation(np.linspace(-1.7, 1.7, len(sizes)))
    x = between**0.5 * centres[group] + (1 - between) ** 0.5 * rng.normal(size=len(group))
    level, slope = rng.normal(size=(2, len(sizes)))
    y = level[group] + (1 + slope[group]) * x + rng.normal(size=len(group))
    return pd.DataFrame({"y": y, "x": x, "site": [f"s{each}" for each in group]})


FEW_LARGE = [900, 500, 200, *[5] * 40]


@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x | site"])
@pytest.mark.parametrize(
    ("sizes", "between", "errors"),
    [
        ([150] * 4, 0.0, "robust"),
        ([150] * 4, 0.6, "robust"),
        ([100] * 7, 0.0, "robust"),
        (FEW_LARGE, 0.0, "robust"),
        ([60] * 12, 0.0, "cluster"),
        ([8, 40] * 30, 0.0, "cluster"),
        ([200, 150, 100, 100, *[30] * 8], 0.6, "cluster"),
    ],
    ids=["four", "four that differ in x", "seven", "a few large", "twelve even", "many", "x between them"],
)
def test_only_a_plausible_unit_is_clustered_on_unasked(formula, sizes, between, errors):
    assert run(formula, grouped(sizes, between), focus="x").errors == errors


def test_a_stated_subject_is_always_a_unit():
    spec = {"formula": "y ~ x", "focus": "x", "data": {"subject": "site"}}
    assert reportgen.analyze(spec, grouped(FEW_LARGE)).errors == "cluster"


@pytest.mark.parametrize("twin", [False, True])
def test_a_predictor_is_not_taken_for_the_unit_under_its_own_name_or_another(twin):
    data = grouped([60] * 12)
    if twin:
        data["region"] = data.site.str.upper()
    assert run("y ~ x + site", data).errors == "robust"


def test_the_square_of_a_predictor_is_no_unit():
    rng = np.random.default_rng(0)
    x = np.repeat(np.arange(1, 41), 20)
    data = pd.DataFrame({"x": x, "square": x**2, "y": x + 3 * np.sin(x) + rng.normal(size=800)})
    assert run("y ~ x", data, focus="x").errors == "robust"


def test_a_count_with_a_long_tail_is_no_unit():
    rng = np.random.default_rng(0)
    calls = rng.geometric(0.04, 4000)
    x = rng.normal(size=4000)
    y = x * (1 + rng.normal(size=calls.max() + 1)[calls]) + rng.normal(size=4000)
    assert run("y ~ x", pd.DataFrame({"y": y, "x": x, "calls": calls}), focus="x").errors == "robust"


def one_treated(effect=6.0):
    rng = np.random.default_rng(4)
    shop, week = np.divmod(np.arange(20 * 8), 8)
    treated = ((shop == 3) & (week >= 4)).astype(int)
    sales = 50 + rng.normal(0, 5, 20)[shop] + week + effect * treated + rng.normal(size=160)
    return pd.DataFrame({"sales": sales.round(2), "treated": treated, "shop": shop + 1, "week": week + 1})


def test_stated_clusters_give_the_answer_that_r_gives_even_for_one_treated_subject():
    results = run("sales ~ treated | shop + week", one_treated(), focus="treated", errors={"cluster": "shop"})
    # estimatr::lm_robust(sales ~ treated + factor(shop) + factor(week), clusters = shop)
    assert (results.answer.ci_low, results.answer.ci_high) == approx((6.443310321, 7.097215994))
    assert results.verdict.grade == "unsafe"


@pytest.mark.parametrize("errors", [{}, {"errors": "HC1"}, {"errors": {"cluster": "shop", "kind": "CR1"}}])
@pytest.mark.parametrize("effect", [0.0, 6.0])
def test_one_treated_subject_is_ranked_among_placebos(effect, errors):
    data = one_treated(effect)
    formula = "sales ~ treated + C(shop) + C(week)"
    answer = smf.ols(formula, data).fit().params["treated"]
    others = data[data.shop != 4]
    placebos = []
    for shop in others.shop.unique():
        pretended = others.assign(treated=1 * ((others.shop == shop) & (others.week > 4)))
        placebos.append(smf.ols(formula, pretended).fit().params["treated"])
    rank = 1 + np.sum(np.abs(placebos) >= abs(answer))
    results = run("sales ~ treated | shop + week", data, **errors)
    assert (results.verdict.grade, results.verdict.reasons[0].code) == ("unsafe", "few_clusters")
    assert f"and {rank - 1} of them" in check(results, "few_clusters").text
    assert f"{rank} of 20" in check(results, "few_clusters").note
    assert (rank == 1) == (effect > 0)


def test_a_change_in_one_subject_is_ranked_as_its_product_is():
    data = one_treated(0.0)
    change = {"group": "shop == 4", "after": "week > 4"}
    stated = run("sales ~ 1", data.drop(columns="treated"), change=change, errors={"cluster": "shop"})
    absorbed = run("sales ~ treated | shop + week", data)
    assert check(stated, "few_clusters").figures == check(absorbed, "few_clusters").figures


def test_several_treated_subjects_need_no_placebos():
    data = one_treated(0.0).assign(treated=lambda d: 1 * ((d.shop > 10) & (d.week > 4)))
    for errors in ({}, {"errors": {"cluster": "shop"}}, {"errors": "robust"}):
        assert run("sales ~ treated | shop + week", data, **errors).verdict.grade == "solid"


def test_stated_clusters_that_leave_out_a_subjects_own_noise_are_too_narrow():
    results = run("sales ~ treated | shop + week", one_treated(), errors={"cluster": "shop"})
    found = check(results, "stated_errors")
    classical = smf.ols("sales ~ treated + C(shop) + C(week)", one_treated()).fit().bse["treated"]
    assert found.cured.effect.std_error == approx(classical, rel=0.1)
    assert found.figures["widening"] > 3


def test_a_time_that_piles_up_at_its_cap_is_no_unit():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"smoker": rng.integers(2, size=3000)})
    days, followed = np.ceil(rng.exponential(30000, (2, 3000))).clip(max=8766)
    data = data.assign(died=1 * (days < followed), days=np.minimum(days, followed))
    results = run("died ~ smoker", data, family="logistic")
    expected = smf.logit("died ~ smoker", data).fit(disp=False).bse["smoker"]
    assert results.model.coefficients[1].std_error == approx(expected, rel=0.02)


def test_subjects_compared_with_themselves_get_the_range_of_a_paired_test():
    rng = np.random.default_rng(0)
    own = rng.normal(0, 10, 40)
    before, after = own + rng.normal(size=40), own + 1 + rng.normal(size=40)
    data = pd.DataFrame({"id": np.tile(range(40), 2), "when": np.repeat(["a", "b"], 40)})
    spec = {"formula": "y ~ when", "data": {"subject": "id"}}
    answer = reportgen.analyze(spec, data.assign(y=np.r_[before, after])).answer
    paired = stats.ttest_rel(after, before).confidence_interval()
    assert (answer.ci_low, answer.ci_high) == pytest.approx(tuple(paired))
