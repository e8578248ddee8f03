"""An answer that the arithmetic allows, but that common sense would doubt, is not passed as solid."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.samples import check, prose, run


@pytest.mark.parametrize(("case", "grade"), [({"a": 0.5, "b": 0.5}, "solid"), ({"a": 0.9, "b": 0.9}, "care")])
def test_a_prediction_below_every_actual_figure_is_only_a_rough_guide(case, grade):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"a": rng.uniform(size=4000), "b": rng.uniform(size=4000)})
    data["minutes"] = np.maximum(60 - 20 * data.a - 20 * data.b, 28) + rng.uniform(size=4000)
    results = run("minutes ~ a + b", data, scenarios=[{"name": "Lunch", "values": case}])
    beyond = results.scenarios[0].prediction < data.minutes.min()
    assert beyond == (grade == "care")
    assert ("(only a rough guide)" in prose(results, "answer")) == beyond
    assert ("“Lunch” is more extreme than any actual figure" in prose(results)) == beyond


@pytest.mark.parametrize(
    ("elasticity", "keys", "grade"),
    [(-0.3, {}, "solid"), (0.03, {}, "care"), (0.5, {}, "unsafe"), (0.5, {"randomised": True}, "solid")],
)
def test_sales_that_rise_with_the_price_promise_no_gain(elasticity, keys, grade):
    noise = np.random.default_rng(0).normal(0, 0.2, 100)
    data = pd.DataFrame({"fare": np.tile(np.linspace(2, 6, 100), 2), "noise": np.r_[noise, -noise]})
    data["sold"] = 900 * data.fare**elasticity * np.exp(data.pop("noise"))
    results = run("log(sold) ~ log(fare)", data, focus="fare", revenue=True, errors="classical", **keys)
    assert results.verdict.grade == grade
    assert ("does not fall as" in prose(results, "answer")) == (grade != "solid")


def test_page_1_says_which_columns_make_revenue():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"fare": rng.uniform(2, 6, 200)})
    data["sold"] = 900 / data.fare**2 * rng.lognormal(0, 0.1, 200)
    results = run("log(sold) ~ log(fare)", data, focus="fare", revenue=True)
    assert "Revenue means “sold” multiplied by “fare”." in prose(results, "answer")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("older", [0, 10])
def test_arms_that_chance_could_not_have_made_prove_no_cause(older, seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"arm": np.resize(["drug", "placebo"], 400)})
    data["age"] = rng.normal(50, 10, 400) + older * (data.arm == "drug")
    data["score"] = 3 * (data.arm == "drug") + 0.1 * data.age + rng.normal(size=400)
    results = run("score ~ arm + age", data, focus="arm", randomised=True)
    assert bool(check(results, "comparable")) == bool(older)
    assert ("shows cause and effect" in prose(results, "answer")) == (not older)


def test_no_group_is_given_a_chance_below_zero():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"arm": np.resize(["a", "b"], 400)})
    data["age"] = rng.normal(50, 9, 400) + 3 * (data.arm == "a")
    data["rash"] = ((data.arm == "b") & (data.age > 58)) * 1
    results = run("rash ~ arm + age", data, focus="arm")
    assert results.answer.effect.base < 0
    assert "under 0%" not in prose(results, "answer")


def test_a_stated_reference_is_what_a_ranking_compares_with():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"school": np.resize(["college", "primary", "unknown"], 600), "z": rng.random(600)})
    data["pay"] = data.school.map({"college": 30, "primary": 20, "unknown": 18}) + rng.normal(size=600)
    results = run("pay ~ school + z", data, variables={"school": {"reference": "primary"}})
    assert "higher for “college” than for “primary”" in prose(results, "answer")


def test_one_wild_prediction_does_not_condemn_a_model_that_serves_for_the_rest():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"cache": np.r_[rng.uniform(0, 3, 199), 4.8]})
    data["score"] = np.exp(np.minimum(data.cache, 3) + rng.normal(0, 0.1, 200))
    results = run("log(score) ~ cache", data, validation={"folds": 5})
    tested = results.validation
    assert tested.held_out.r2 < 0 and tested.held_out.mean_miss < tested.guessing.mean_miss / 2
    assert check(results, "accuracy").harm == "care"


def test_a_difference_that_rests_on_a_handful_of_rows_needs_care():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"active": np.arange(120) % 20 == 0, "heat": rng.normal(37, 0.2, 120)})
    data["heat"] += data.active
    assert "Use with care. One of the two groups has only 6 rows." in prose(
        run("heat ~ active", data), "answer"
    )


def test_a_range_below_zero_is_not_blamed_on_a_lack_of_such_cases():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"cloud": rng.uniform(0, 10, 500)})
    data["rain"] = data.cloud + rng.exponential(8, 500)
    text = prose(run("rain ~ cloud", data, scenarios=[{"name": "Dry", "values": {"cloud": 1}}]))
    assert "takes in figures that cannot occur" in text and "few or no cases" not in text


def test_two_disasters_do_not_hide_each_other():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"cause": ["crime"] * 25 + ["error"] * 300, "deaths": rng.geometric(1 / 50, 325)})
    data.loc[:1, "deaths"] = [1700, 1000]
    results = run("deaths ~ cause", data, family="negative_binomial")
    assert results.verdict.grade != "solid" and check(results, "unusual_rows").figures["count"] == 2


def test_real_zeros_do_not_condemn_an_average():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"children": rng.integers(3, size=2000)})
    data["hours"] = np.maximum(1000 - 400 * data.children + rng.normal(0, 900, 2000), 0).round()
    assert check(run("hours ~ children", data), "pile_up").harm == "care"


def test_a_difference_in_chances_says_which_rows_it_leaves_out():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"drug": np.resize([0, 1], 300), "state": np.repeat(["good", "fair", "poor"], 100)})
    data["better"] = ((rng.random(300) < 0.2 + 0.5 * data.drug) | (data.state == "good")) * 1
    text = prose(run("better ~ drug + state", data, focus="drug", family="logistic"), "answer")
    assert "Use with care. The figures leave out the rows where “state” is “good”" in text


def test_rows_that_lack_the_focus_are_not_filled_in_to_test_it():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"land": np.repeat(np.arange(60), 20), "income": rng.normal(size=1200)})
    data["income"] += 10 + data.land / 10
    data["life"] = 60 + data.income + rng.normal(0, 0.5, 1200)
    data.loc[rng.random(1200) < 0.1, "income"] = None
    results = run("life ~ income | land", data)
    assert results.verdict.grade == "solid" and "indicator" not in str(results)


def test_a_code_that_is_a_real_value_elsewhere_is_not_offered_as_missing():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"age": rng.normal(45, 8, 600).round(), "weight": rng.normal(85, 9, 600).round()})
    data["cost"] = 5 * data.age + data.weight + rng.normal(0, 10, 600)
    data.loc[:29, "age"] = 99
    found = check(run("cost ~ age + weight", data, focus="age"), "unusual_rows")
    assert found.kind == "code" and (data.weight == 99).any() and not found.spec_lines


def test_the_settings_of_a_precise_experiment_are_no_bands_of_its_outcome():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"volts": np.repeat([0.8, 1.2, 1.6, 2.0, 2.4], 40)})
    data["amps"] = 9 * data.volts + rng.normal(0, 0.2, 200)
    assert run("amps ~ volts", data).verdict.grade == "solid"


def test_drifting_series_whose_changes_agree_are_not_called_unproven():
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"week": range(200), "tea": rng.normal(size=200).cumsum()})
    data["coffee"] = 2 * data.tea + 0.3 * rng.normal(size=200).cumsum()
    text = prose(reportgen.analyze({"formula": "coffee ~ tea", "data": {"time": "week"}}, data), "answer")
    assert "seem larger or smaller than it is" in text and "unproven" not in text


def test_no_method_has_a_figure_fall_by_more_than_all_of_it():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"small": np.resize([0, 1], 200), "late": np.repeat([0, 1], 100)})
    level = np.where(data.small, 20, 4000) * 1.2**data.late * 1.3 ** (data.small * data.late)
    data["crashes"] = level * rng.lognormal(0, np.where(data.small, 0.3, 0.05))
    results = run("log(crashes) ~ 1", data, change={"group": "small == 1", "after": "late == 1"})
    assert all(refit.effect.percent.estimate > -1 for refit in results.refits)
    assert results.verdict.grade == "solid"
