"""Links that one figure, or one gap, would miss: a peak or a trough, and a trend over doses."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from tests.samples import run
from tests.wording.small_studies import grades, page


def arch(sign, scale=1):
    """`y` turns where `x` is 40, whatever `z` is."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.uniform(0, 100, 800)})
    data["z"] = data.x / 20 + rng.normal(size=800)
    data["y"] = 500 - sign * (data.x - 40) ** 2 / 50 + 30 * data.z + rng.normal(0, 5, 800)
    return data.assign(x=data.x * scale)


@pytest.mark.parametrize(("sign", "word"), [(1, "highest"), (-1, "lowest")])
@pytest.mark.parametrize("scale", [1, 1000])
def test_a_turn_is_the_answer_and_no_slope_is_given(sign, word, scale):
    results = run("y ~ x + z", arch(sign, scale), focus="x")
    bend = next(check for check in results.checks if check.name == "bend")
    assert bend.figures["turn"] == approx(40 * scale, abs=5 * scale)
    assert f"{word} where “x” is around {bend.figures['turn']:,.0f}" in page(results)
    assert "for each" not in page(results)
    assert results.grade == "unsafe"  # the model's own figure still is


def test_the_dots_hold_the_other_variables_equal():
    data = arch(1)
    dots, _ = next(
        check for check in run("y ~ x + z", data, focus="x").checks if check.name == "bend"
    ).picture
    truth = 500 - (np.array(dots.x) - 40) ** 2 / 50 + 30 * data.z.mean()
    assert dots.y == approx(truth, abs=3)


def test_two_turns_give_no_one_peak():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.uniform(0, 12, 800)})
    results = run("y ~ x", data.assign(y=10 + np.sin(data.x * 0.8) + rng.normal(0, 0.3, 800)), focus="x")
    assert "no reliable answer yet" in page(results)


DOSES = [50, 50.4, 50.8, 51.2, 51.6, 52, 52.4, 52.8]


def test_a_trend_over_doses_is_found_where_the_doses_do_not_differ_as_a_set():
    data = grades(DOSES, [20] * 8)
    assert smf.ols("pay ~ C(grade)", data).fit().f_pvalue > 0.1
    assert smf.ols("pay ~ grade", data).fit().f_pvalue < 0.01
    bare = run("pay ~ C(grade)", data, focus="grade")
    assert bare.grade == "solid"  # the numbers may be codes, so only the analyst is told
    assert "taken in order" in repr(bare)
    results = run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"unit": "mg"}})
    assert results.grade == "care"
    assert "an upward trend, going from 1 to 8" in page(results)


def test_names_have_no_order_to_find_a_trend_in():
    data = grades(DOSES, [20] * 8)
    data["grade"] = "site " + data.grade.map(dict(enumerate("abcdefgh", 1)))
    assert "trend" not in page(run("pay ~ grade", data, focus="grade"))


def test_the_same_means_out_of_order_are_no_trend():
    data = grades([DOSES[i] for i in (3, 7, 0, 4, 5, 1, 6, 2)], [20] * 8)
    assert "no clear difference" in page(
        run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"unit": "mg"}})
    )


def test_a_curve_in_the_formula_is_given_its_turning_point():
    text = page(run("y ~ x + I(x**2) + z", arch(1), focus="x"))
    assert int(re.search(r"highest where “x” is around (\d+)", text)[1]) == approx(40, abs=2)


@pytest.mark.parametrize("turns", [False, True])
def test_a_turn_is_found_where_it_is_a_small_part_of_the_misses(turns):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"age": rng.uniform(20, 90, 6000)})
    shape = -((data.age - 60) ** 2) / 1200 if turns else np.log(data.age)
    data["y"] = 10 + shape + rng.normal(0, 3, 6000)
    results = run("y ~ age", data, focus="age")
    assert not results.model.patterns["curve"].detected
    assert ("highest where “age” is around" in page(results)) == turns
    assert results.grade == ("care" if turns else "solid")


def test_each_band_has_its_own_like_for_like_figure_and_not_the_straight_line():
    """Any smoking at all takes 200 g, which a slope per cigarette spreads over the doses."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"cigs": rng.integers(1, 40, 3000) * (rng.random(3000) < 0.1), "age": rng.normal(size=3000)}
    )
    data["weight"] = 3400 - 200 * (data.cigs > 0) + 50 * data.age + rng.normal(0, 100, 3000)
    none, some = run("weight ~ cigs + age", data, focus="cigs").details.plain.groups
    theirs = smf.ols("weight ~ I(1 * (cigs > 0)) + age", data).fit().params.iloc[1]
    assert some.adjusted - none.adjusted == approx(theirs, abs=1)


def test_a_plain_fall_over_time_is_not_called_no_link():
    walk = np.random.default_rng(11).normal(size=40).cumsum()
    data = pd.DataFrame({"year": np.arange(1980, 2020), "cases": 100 + walk - 0.2 * np.arange(40)})
    assert abs(np.corrcoef(data.year, data.cases)[0, 1]) > 0.7
    results = run("cases ~ year", data)
    assert results.answer.conclusion == "inconclusive"
    assert "lower every 10 years on average, but that may not be a lasting trend" in page(results)
    assert "Treat the change over this period as real" in page(results)
