"""Page 1's terms say what they mean, and its figures are in the terms of its answer."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from tests.samples import check, homes, prose, run


def page(results):
    return " ".join(prose(results, "answer").split())


def test_a_condition_takes_labels_for_true_and_false():
    keys = {"large": {"labels": {False: "small homes", True: "large homes"}}}
    results = run("price ~ large", derive={"large": "area > 1500"}, variables=keys)
    assert "higher for “large homes” than for “small homes”" in page(results)


def test_an_outcome_that_is_a_code_is_not_shown_as_a_formula():
    data = homes().eval("dear = 2 * (price > 230) - 1").drop(columns="price")
    text = page(run("I(dear == 1) ~ rooms", data, family="logistic"))
    assert "Chance of “dear” being “1”" in text
    assert "==" not in text


def test_a_label_that_says_average_does_not_say_it_twice():
    text = page(run("price ~ zone", variables={"price": {"label": "average price"}}))
    assert "Average price, by “zone”." in text


def test_a_band_does_not_repeat_the_unit_in_its_heading():
    text = page(run("price ~ rooms", variables={"rooms": {"label": "number of rooms", "unit": "rooms"}}))
    assert "Up to 2 " in text
    assert "Up to 2 rooms" not in text


@pytest.mark.parametrize(("scale", "example"), [(1, None), (1e-4, "going from 0.2 to 0.22")])
def test_a_percentage_of_a_share_has_an_example(scale, example):
    data = homes()[["price", "area"]].assign(area=lambda homes: (homes.area + 500) * scale)
    text = page(run("log(price) ~ log(area)", data))
    assert example in text if example else "for example" not in text


@pytest.mark.parametrize(("unit", "explained"), [("SD", True), ("points", False)])
def test_a_standard_deviation_is_explained(unit, explained):
    text = page(run("price ~ rooms", variables={"price": {"unit": unit}}))
    assert ("standard deviation" in text) == explained


def test_a_rate_per_hundred_years_is_a_total():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"drug": np.arange(400) % 2, "time": rng.uniform(1, 5, 400)})
    data["falls"] = rng.poisson(0.1 * data.time)
    keys = {"family": "poisson", "exposure": "time", "report": {"rows": "patients"}}
    results = run("falls ~ drug", data, variables={"time": {"label": "follow-up", "unit": "years"}}, **keys)
    assert "The “100 years” is the combined time of many patients" in page(results)


def test_absorbed_columns_are_differences_from_one_to_another():
    text = page(run("price ~ rooms + area | zone", focus="rooms"))
    assert "it allows for “area”, and for differences from one “zone” to another." in text


def test_a_link_that_levels_off_is_a_bend_though_its_far_end_is_poorly_known():
    rng = np.random.default_rng(0)
    board = np.repeat(np.arange(1, 27), 16)
    drift = 0.3 * np.minimum(board, 13) + rng.normal(
        0, 0.1 + 0.6 * (board > 22) * rng.normal(size=27)[board] ** 2
    )
    data = pd.DataFrame({"board": board, "drift": drift + rng.normal(0, 0.25, 27)[board]})
    assert check(run("drift ~ board", data, errors={"cluster": "board"}), "bend").harm == "care"


def test_two_series_that_only_drift_are_not_said_to_show_nothing():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"week": range(60), "miles": rng.exponential(size=60).cumsum()})
    data["cost"] = (rng.exponential(size=60) ** 2 * np.linspace(0.1, 4, 60) ** 2).cumsum()
    assert smf.ols("cost ~ miles", data).fit().rsquared > 0.6
    text = page(reportgen.analyze({"formula": "cost ~ miles", "data": {"time": "week"}}, data))
    assert "any link with “miles” could come from long-term trends alone" in text
    assert "The pattern shown here could come from long-term trends alone" in text


def test_no_bar_is_higher_than_the_outcome_can_be():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"fare": np.exp(rng.normal(size=2000))})
    data["rival"] = data.fare * np.exp(rng.normal(0, 0.3, 2000))
    data["chosen"] = 1 * (data.rival > data.fare)
    results = run("chosen ~ log(fare) + log(rival)", data, family="poisson", focus="fare", revenue=True)
    assert max(group.adjusted for group in results.details.plain.groups) > 1
    assert "estimated like for like" not in page(results)


@pytest.mark.parametrize("codes", [(1, 2), (10, 25)])
def test_two_codes_are_compared_as_they_would_be_if_they_were_zero_and_one(codes):
    rng = np.random.default_rng(0)
    arm = np.arange(800) % 2
    data = pd.DataFrame({"arm": np.array(codes)[arm], "cured": 1 * (rng.random(800) < 0.4 + 0.3 * arm)})
    results = run("cured ~ arm", data, family="logistic", focus="arm", randomised=True)
    lower, higher = data.groupby("arm").cured.mean()
    assert results.answer.effect.amount.estimate == pytest.approx(higher - lower)
    assert [each.used for each in results.details.assigned] == [400, 400]
    assert f"where “arm” is {codes[1]} and" in page(results)


def test_two_groups_of_people_are_not_tested_for_earlier_trends():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"woman": rng.integers(2, size=2000), "parent": rng.integers(2, size=2000)})
    data["year"] = rng.integers(1950, 1990, 2000)
    data["hours"] = 30 + 0.3 * data.woman * (data.year - 1970) + rng.normal(size=2000)
    spec = {"formula": "hours ~ woman * parent", "focus": "woman:parent", "data": {"time": "year"}}
    assert check(reportgen.analyze(spec, data), "earlier_trends") is None


def test_groups_on_either_side_of_a_cut_off_are_said_to_be_so():
    text = page(run("price ~ large + area", derive={"large": "area > 1500"}, focus="large"))
    assert "on opposite sides of a cut-off in “area”" in text


def test_a_filter_says_how_many_of_its_rows_were_blank():
    data = homes().assign(age=np.where(np.arange(200) < 30, np.nan, np.arange(200)))
    text = page(run("price ~ area", data, filter="age < 190"))
    assert "which excludes 40 rows. That figure includes 30 with missing values." in text


def test_the_steps_of_a_chart_in_cents_add_up():
    data = homes().eval("price = price / 16")
    text = page(run("price ~ rooms + area", data, focus="rooms", variables={"price": {"unit": "$"}}))
    start, step, end = map(float, re.findall(r"(?:value \+|narrows by |for like \+)\$([\d.]+)", text))
    assert start - step == pytest.approx(end)


def test_a_corrected_range_is_in_revenue_where_the_headline_is():
    rng = np.random.default_rng(0)
    shop = np.repeat(np.arange(60), 20)
    data = pd.DataFrame({"shop": [f"s{i}" for i in shop], "fare": rng.uniform(2, 6, 60)[shop]})
    data["sold"] = 900 * data.fare**-2 * np.exp(rng.normal(0, 0.02, 60)[shop] + rng.normal(0, 0.1, 1200))
    spec = {"formula": "log(sold) ~ log(fare)", "focus": "fare", "revenue": True, "errors": "classical"}
    results = reportgen.analyze(spec, data)
    corrected = check(results, "linked_rows").cured.effect
    expected = [100 * (1.1 * (1 + end) - 1) for end in (corrected.percent.low, corrected.percent.high)]
    ends = re.search(r"corrected range for revenue, −([\d.]+)% to −([\d.]+)%", page(results)).groups()
    assert [-float(end) for end in ends] == pytest.approx(expected, abs=0.06)


def test_no_slope_is_read_from_a_curve_that_swings_between_price_points():
    rng = np.random.default_rng(0)
    # From 7 to 8 the true rise is nothing, but a curve that climbs out of the dip at 6.8 overshoots.
    means = {3: 80, 5: 88, 6: 73, 6.8: 6, 7: 35, 8: 35, 8.2: 6, 8.3: 53, 8.8: 31, 9: 32}
    counts = [70, 150, 75, 55, 490, 30, 25, 55, 110, 240]
    data = pd.DataFrame({"price": np.repeat(list(means), counts)})
    data["sold"] = data.price.map(means) + rng.normal(0, 10, len(data))
    results = run("sold ~ price", data, variables={"price": {"step": 1}})
    assert not check(results, "bend").effects
    assert "changes in uneven jumps" in page(results)


@pytest.mark.parametrize("noise", [0.01, 1, 5])
def test_a_smooth_turn_through_whole_numbers_keeps_its_slopes(noise):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.integers(0, 11, 3000)})
    data["y"] = (data.x - 5) ** 2 + rng.normal(0, noise, 3000)
    bend = check(run("y ~ x", data, variables={"x": {"step": 1}}), "bend")
    assert (bend.kind, bend.figures["turn"]) == ("trough", 5)
    assert bend.effects[0].estimate < 0 < bend.effects[-1].estimate


def test_listed_outcomes_cannot_be_read_as_part_of_the_sentence():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"arm": ["old", "new"] * 200})
    for name in "abcde":
        data[name] = np.repeat(rng.normal(size=200), 2)
    data["a"] += (data.arm == "old") + rng.normal(size=400)
    labels = {"a": {"label": "a doubling of costs"}, "b": {"label": "fire or theft"}}
    text = page(run("a ~ arm", data, outcomes=list("bcde"), variables=labels, consider=[]))
    assert "a clear difference in “a doubling of costs”" in text
    assert "that outcome is higher for “old” than for “new”." in text
    assert "no clear difference in “fire or theft”, “c”, “d” or “e”" in text


def test_one_of_a_unit_of_several_words_agrees_with_its_plural():
    results = run("price ~ area", variables={"area": {"unit": "index points", "step": 1}})
    assert "1.0 index points" in page(results)


def test_page_1_says_when_a_shortlist_is_drawn_from_some_of_the_rows():
    asked = {"pick": "above", "where": "area > 1500"}
    assert "meet the analyst's condition on “area”" in page(run("price ~ area", shortlist=asked))
    assert "condition" not in page(run("price ~ area", shortlist={"pick": "above"}))
