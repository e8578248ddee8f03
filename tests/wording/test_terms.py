"""Page 1's terms say what they mean, and its figures are in the terms of its answer."""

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
    assert "“100 years” is a total: for example, 100 patients with 1 year each." in page(results)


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
    assert "no clear link with “miles”, after allowing for drift over time" in text
    assert "The pattern shown here could come from drift over time alone" in text


def test_no_bar_is_higher_than_the_outcome_can_be():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"fare": np.exp(rng.normal(size=2000))})
    data["rival"] = data.fare * np.exp(rng.normal(0, 0.3, 2000))
    data["chosen"] = 1 * (data.rival > data.fare)
    results = run("chosen ~ log(fare) + log(rival)", data, family="poisson", focus="fare", revenue=True)
    assert max(group.adjusted for group in results.details.plain.groups) > 1
    assert "estimated like for like" not in page(results)
