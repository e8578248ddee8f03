"""A doubt takes from the answer what it must, and no more."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from tests.samples import run
from tests.wording.small_studies import CHANGE, confounded, grades, page


def test_a_difference_that_depends_on_a_control_is_given_at_each_of_its_levels():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"plan": np.resize(["a", "b"], 900), "zone": np.repeat(["east", "north", "west"], 300)}
    )
    data["y"] = (
        50 + (data.plan == "b") * data.zone.map({"east": 2, "north": 5, "west": 9}) + rng.normal(size=900)
    )
    found = next(each for each in run("y ~ plan + zone", data, focus="plan").checks if each.name == "bend")
    means = data.groupby(["zone", "plan"]).y.mean().unstack()
    assert {each.at: each.estimate for each in found.effects} == approx((means.b - means.a).to_dict())


def test_one_lucky_link_among_several_is_not_called_clear():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 8)), columns=[*"abcdefg", "y"])
    formula = "y ~ a + b + c + d + e + f + g"
    fitted = smf.ols(formula, data).fit()
    data["y"] = fitted.resid + 2.3 * fitted.bse["a"] * data.a
    fitted = smf.ols(formula, data).fit()
    assert fitted.pvalues["a"] < 0.05 < fitted.f_pvalue
    text = page(run(formula, data, errors="classical"))
    assert "no clear link with any of the factors" in text
    assert "was nearly clear" in text


def test_a_range_that_is_much_widened_unasked_is_explained():
    rng = np.random.default_rng(0)
    school = np.arange(1200) // 40
    data = pd.DataFrame({"school": [f"s{each}" for each in school], "x": rng.normal(size=30)[school]})
    data["y"] = data.x + rng.normal(size=30)[school] + rng.normal(size=1200)
    assert "Rows with the same “school” tend to be alike" in page(run("y ~ x", data, focus="x"))


@pytest.mark.parametrize("randomised", [False, True])
def test_a_gain_from_a_higher_price_is_to_be_tried_unless_prices_were_set_by_lot(randomised):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"price": rng.uniform(5, 15, 400)})
    data["sold"] = 900 * data.price**-0.4 * np.exp(rng.normal(0, 0.1, 400))
    results = run("log(sold) ~ log(price)", data, focus="price", revenue=True, randomised=randomised)
    assert ("Try a higher price on a small scale first" in page(results)) != randomised


@pytest.mark.parametrize("gap", [0, 6])
def test_groups_that_overlap_little_keep_a_direction_that_holds_where_they_meet(gap):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"plan": np.resize([0, 1], 600)})
    data["age"] = 2.4 * data.plan + rng.normal(size=600)
    data["y"] = 50 + gap * data.plan + data.age + rng.normal(size=600)
    assert ("Rely on the direction" in page(run("y ~ plan + age", data, focus="plan"))) == bool(gap)


def test_a_row_that_moves_overlapping_slopes_but_no_prediction_needs_no_care():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"a": rng.normal(size=200)})
    data["b"] = data.a + rng.normal(0, 0.02, 200)
    data["y"] = 10 + data.a + data.b + rng.normal(size=200)
    data.loc[0, ["b", "y"]] += [0.25, 4.5]
    results = run("y ~ a + b", data, validation={})
    assert results.diagnostics.influential[0].unusual
    assert "unusual_rows" not in {reason.code for reason in results.verdict.reasons}


@pytest.mark.parametrize("slope", [-3, 1])
def test_an_open_question_keeps_the_plain_figures_and_says_if_only_the_size_is_open(slope):
    data = confounded(slope)[["y", "x", "z"]]
    results = run("y ~ x", data, focus="x")
    assert results.grade == "open"
    assert f"the average is {data.groupby('x').y.mean().max():.1f} where “x” is" in page(results)
    assert ("The direction is the same either way" in page(results)) == (slope > 0)


@pytest.mark.parametrize("keys", [{}, {"consider": ["ward"]}])
def test_a_trial_is_not_told_to_add_a_column_that_may_be_a_result(keys):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"arm": np.resize(["a", "b"], 400), "ward": rng.choice(["east", "west"], 400)})
    data["y"] = 50 + (data.arm == "b") + 3 * (data.ward == "east") + rng.normal(size=400)
    assert ("y ~ arm + ward" in repr(run("y ~ arm", data, focus="arm", randomised=True, **keys))) == bool(
        keys
    )


@pytest.mark.parametrize("slope", [-1, 1])
def test_an_unsafe_size_keeps_a_direction_only_if_the_refit_agrees(slope):
    data = confounded(3)[["x", "z"]]
    data["y"] = 50 + slope * data.x + 2 * data.z + np.random.default_rng(1).normal(0, 1.5, 600)
    results = run("y ~ x", data, focus="x", consider=["z"])
    assert results.grade == "unsafe"
    assert ("higher where “x” is 1 than where it is 0, but by an uncertain amount" in page(results)) == (
        slope > 0
    )
    assert ("no reliable answer yet" in page(results)) == (slope < 0)


def test_cases_that_a_survey_weights_down_still_count_as_evidence():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"ill": np.resize([0, 1], 600)})
    data["scar"] = 1 * (rng.random(600) < 0.5 - 0.2 * data.ill)
    data["stands_for"] = np.where(data.ill == 1, 1, 300)
    results = run("ill ~ scar", data, focus="scar", family="logistic", weights={"survey": "stands_for"})
    assert "few_rows" not in {check.name for check in results.checks}


@pytest.mark.parametrize("gap", [5, 20])
def test_few_rows_leave_the_direction_of_a_result_far_beyond_chance(gap):
    text = page(run("pay ~ grade", grades([50, 50 + gap], [8, 8]), focus="grade"))
    assert ("rely on there being a difference" in text) == (gap == 20)


def test_a_link_made_by_mixing_groups_is_not_called_clear():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"site": np.resize(["east", "west"], 400)})
    data["age"] = rng.normal(50, 10, 400) + 12 * (data.site == "east")
    data["y"] = 20 + 0.8 * (data.site == "east") + rng.normal(size=400)
    assert smf.ols("y ~ age", data).fit().pvalues["age"] < 0.01
    assert "clear link" not in page(run("y ~ age", data, focus="age", by="site"))


def test_two_controls_that_bend_are_allowed_for_together():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(4000, 2)), columns=["a", "b"])
    bends = data.a**2 + data.b**2
    data["x"] = 0.1 * bends + rng.normal(size=4000)
    data["y"] = 50 + data.x + 0.55 * bends + rng.normal(size=4000)
    found = next(each for each in run("y ~ x + a + b", data, focus="x").checks if each.name == "bent_control")
    assert {found.variable, *found.others} == {"a", "b"}
    assert found.cured.effect.estimate == approx(1, abs=0.05)


def test_an_open_question_says_when_to_use_the_first_answer():
    text = page(run("y ~ x", confounded(-3)[["y", "x", "z"]], focus="x"))
    assert (
        "fairer if “z” has its own influence on “y”, and is not itself a result of “x”. Otherwise, the first"
        in text
    )


@pytest.mark.parametrize("scale", [0.01, 1, 100])
def test_an_open_question_has_the_answer_with_its_column_in_any_units(scale):
    data = confounded(-3)[["y", "dose", "z"]].assign(dose=lambda t: scale * t.dose)
    results = run("y ~ dose", data, focus="dose", errors="classical")
    [asked], fitted = results.verdict.questions, smf.ols("y ~ dose + z", data).fit()
    expected = [fitted.params["dose"], *fitted.conf_int().loc["dose"]]
    assert [asked.estimate, asked.ci_low, asked.ci_high] == approx(expected)
    assert "Both answers agree" not in page(results)


@pytest.mark.parametrize("nested", [False, True])
def test_a_control_that_varies_in_one_group_only_limits_whom_the_answer_is_about(nested):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"member": rng.integers(2, size=400), "gold": rng.integers(2, size=400)})
    data["gold"] *= data.member if nested else 1
    data["y"] = 5 * data.member - 5 * data.gold + rng.normal(size=400)
    text = page(run("y ~ member + gold", data, focus="member"))
    assert ("Apply the figure only where “gold” is 0" in text) == nested


@pytest.mark.parametrize("within", [False, True])
def test_a_link_in_chances_is_also_tried_within_each_subject(within):
    rng = np.random.default_rng(0)
    frail = np.repeat(rng.normal(size=300), 6)
    data = pd.DataFrame({"patient": np.repeat(np.arange(300), 6), "pain": frail + rng.normal(size=1800)})
    data["falls"] = 1 * (rng.logistic(size=1800) < (data.pain if within else 2 * frail))
    spec = {"formula": "falls ~ pain", "family": "logistic", "data": {"subject": "patient"}}
    results = reportgen.analyze(spec, data)
    assert results.grade == ("solid" if within else "unsafe")
    assert ("Do not assume that changing “pain”" in page(results)) != within


def test_an_unusual_row_of_a_pair_is_dropped_with_its_partner():
    """One subject is far above the rest both times, and so changes nothing in their differences."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"id": np.repeat(np.arange(24), 2), "week": np.tile([0, 1], 24)})
    data["site"] = np.where(data.id < 12, "pilot", "other")
    data["y"] = np.repeat(rng.normal(60, 5, 24), 2) + rng.normal(0, 2, 48) + 5 * data.week * (data.id < 12)
    data.loc[data.id == 0, "y"] += [12, 24]
    results = reportgen.analyze({"formula": "y ~ 1", "change": CHANGE, "data": {"subject": "id"}}, data)
    moves = (
        data[data.id > 0]
        .groupby(["site", "id"])
        .y.agg(lambda y: y.iloc[1] - y.iloc[0])
        .groupby("site")
        .mean()
    )
    [without] = [refit.effect for refit in results.refits if refit.kind == "influence"]
    assert without.estimate == pytest.approx(moves.pilot - moves.other)


@pytest.mark.parametrize("jump", [0, 10])
def test_a_jump_at_a_cut_off_stands_only_if_the_nearest_rows_show_it(jump):
    """With no jump, a straight line takes the steep middle of the curve for one."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"score": rng.uniform(-1, 1, 2000)})
    data["won"] = 1 * (data.score > 0)
    data["y"] = jump * data.won + np.tanh(4 * data.score) + rng.normal(0, 0.5, 2000)
    results = run("y ~ won + score", data, focus="won")
    assert results.grade == ("care" if jump else "unsafe")
    assert ("Rely on the result for rows close to the cut-off" in page(results)) == bool(jump)


def test_the_tenths_of_the_focus_are_no_subjects_to_cluster_on():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"marker": rng.lognormal(size=3000)})
    data["tenth"] = pd.qcut(data.marker, 10, labels=list("abcdefghij")).astype(str)
    data["y"] = np.sqrt(data.marker) + rng.normal(size=3000)
    assert run("y ~ marker", data).errors != "cluster"
