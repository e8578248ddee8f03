"""What page 1 says where the rows have an order in time."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from tests.samples import run
from tests.wording.small_studies import CHANGE, page


def sites_over_time(each_side, periods=20):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        [(shop, week) for shop in range(2 * each_side) for week in range(periods)], columns=["shop", "week"]
    )
    data["week"] -= periods // 2 - 1
    data["site"] = np.where(data.shop < each_side, "pilot", "other")
    return data.assign(y=50 + 5 * (data.site == "pilot") * (data.week > 0) + rng.normal(size=len(data)))


def changed_over_time(data):
    return reportgen.analyze({"formula": "y ~ 1", "change": CHANGE, "data": {"time": "week"}}, data)


@pytest.mark.parametrize("each_side", [1, 15])
def test_a_change_in_a_single_series_needs_care(each_side):
    results = changed_over_time(sites_over_time(each_side))
    assert results.grade == ("care" if each_side == 1 else "solid")
    assert ("a single before-and-after comparison" in page(results)) == (each_side == 1)


@pytest.mark.parametrize("periods", [2, 20])
def test_two_periods_are_said_not_to_test_the_trends(periods):
    results = changed_over_time(sites_over_time(30, periods))
    assert ("This report cannot confirm that" in page(results)) == (periods == 2)


def test_a_change_that_grows_is_said_to_vary():
    data = sites_over_time(15)
    data["y"] += (data.site == "pilot") * data.week.clip(lower=0)
    assert "varies from one period to the next" in page(changed_over_time(data))
    assert "varies from one period to the next" not in page(changed_over_time(sites_over_time(15)))


def test_a_date_of_birth_is_no_trend_that_explains_a_gap_in_age():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"team": rng.choice(["red", "blue"], 400), "season": rng.integers(5, size=400)})
    born = rng.normal(1980, 8, 400) + 4 * (data.team == "red")
    data["born"] = pd.to_datetime("1970-01-01") + pd.to_timedelta((365.25 * (born - 1970)).round(), "D")
    data["age"] = (2020 + data.season - born).round(1)
    assert "drift" not in {each.name for each in run("age ~ team + season", data, focus="team").checks}


@pytest.mark.parametrize("fades", [False, True])
def test_a_link_that_fades_over_time_is_given_for_the_later_half(fades):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=300), "week": np.arange(300)})
    data["y"] = data.x * (1.5 - fades * data.week / 200) + rng.normal(0, 0.7, 300)
    results = reportgen.analyze({"formula": "y ~ x", "focus": "x", "data": {"time": "week"}}, data)
    later = smf.ols("y ~ x", data[150:]).fit().params["x"]
    assert results.grade == ("care" if fades else "solid")
    assert (f"{later:.2f} higher in the later half" in page(results)) == fades


def test_two_earlier_periods_are_enough_to_see_the_groups_part():
    data = sites_over_time(100, periods=4)
    data["y"] += 2 * (data.site == "pilot") * data.week
    assert changed_over_time(data).verdict.reasons[0].code == "earlier_trends"


def test_a_focus_that_varies_within_each_period_is_no_series_that_drifts():
    rng = np.random.default_rng(0)
    week = np.arange(4000) // 100
    level, mix = rng.normal(size=(2, 40)).cumsum(axis=1)
    data = pd.DataFrame({"week": week, "x": 0.1 * mix[week] + rng.normal(size=4000)})
    data["y"] = 2 * data.x + 0.1 * level[week] + rng.normal(size=4000)
    results = reportgen.analyze({"formula": "y ~ x", "focus": "x", "data": {"time": "week"}}, data)
    assert "drift" not in {each.name for each in results.checks}


@pytest.mark.parametrize("keys", [{}, {"errors": "HC3"}])
def test_a_link_that_streaks_blur_is_given_within_periods(keys):
    rng = np.random.default_rng(0)
    year = np.arange(3000) // 100
    late = year >= 10
    data = pd.DataFrame({"year": 1990 + year, "home": 1 * (rng.random(3000) < 0.2 + 0.3 * late)})
    data["y"] = 50 + 0.5 * data.home + 4 * np.sin(year / 2.2) + rng.normal(size=3000)
    results = reportgen.analyze(
        {"formula": "y ~ home", "focus": "home", "data": {"time": "year"}, **keys}, data
    )
    found = next(each for each in results.checks if each.name == "linked_rows")
    assert found.kind == "by_period"
    assert found.cured.effect.estimate == approx(smf.ols("y ~ home + C(year)", data).fit().params["home"])


@pytest.mark.parametrize("seasonal", [0, 6])
def test_a_link_that_the_seasons_inflate_is_given_within_months(seasonal):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=1100)})
    summer = np.sin(data.day.dt.month / 2)
    data["ads"] = summer + rng.normal(size=1100)
    data["sales"] = 50 + data.ads + seasonal * summer + rng.normal(size=1100)
    found = [each for each in run("sales ~ ads", data, focus="ads").checks if each.name == "season"]
    within = smf.ols("sales ~ ads + C(day.dt.month)", data).fit().params["ads"]
    assert [each.cured.effect.estimate for each in found] == approx([within] if seasonal else [])


def test_a_trend_that_rises_and_falls_is_not_graded_solid():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"year": np.repeat(np.arange(1996, 2017), 50)})
    data["y"] = 50 - (data.year - 2009) ** 2 / 20 + rng.normal(size=21).cumsum()[data.year - 1996] / 3
    data["y"] += rng.normal(size=len(data))
    assert run("y ~ year", data, focus="year").verdict.reasons[0].code == "bend"


def test_an_outcome_that_is_all_trend_is_still_doubted():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"year": np.arange(1950, 2020)})
    data["phones"] = data.year - 1950 + rng.normal(0, 8, 70)
    data["people"] = 100 + data.year - 1950 + rng.normal(0, 0.05, 70)
    assert run("people ~ phones", data, focus="phones").verdict.reasons[0].code == "drift"


def test_subjects_that_differ_hugely_are_still_compared_with_themselves():
    rng = np.random.default_rng(0)
    town, size = np.arange(400) // 10, rng.normal(size=40)
    data = pd.DataFrame({"town": town, "ads": size[town] + rng.normal(size=400)})
    data["sales"] = 5000 + 1000 * size[town] + rng.normal(size=400)
    results = reportgen.analyze({"formula": "sales ~ ads", "focus": "ads", "data": {"subject": "town"}}, data)
    assert (results.grade, results.verdict.reasons[0].code) == ("unsafe", "subjects")


def test_the_stated_time_simply_passes():
    data = pd.DataFrame({"year": np.arange(1950, 2020)})
    data["y"] = data.year + np.random.default_rng(0).normal(0, 0.1, 70)
    results = reportgen.analyze({"formula": "y ~ year", "data": {"time": "year"}}, data)
    assert "higher every 10 years" in page(results)
