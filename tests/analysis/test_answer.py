import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from tests.samples import estimates, example, homes, prose, refusal, run


def alternative(results, kind):
    return [each for each in results.refits if each.kind == kind]


def test_the_bathroom_ladder():
    results = example("bathroom")
    assert [round(rung.effect.estimate) for rung in results.ladder] == [
        78_827,
        81_942,
        26_508,
        -3_142,
        -6_613,
        -2_998,
    ]
    assert results.answer.effect.amount.direction == 0
    assert alternative(results, "column")[0].description == "allowing for “building type”"


def test_the_shifts_add_up_to_the_whole_change_and_name_the_cause():
    results = run("price ~ rooms + area + zone", focus="rooms")
    answer, details = results.answer, results.details
    assert sum(shift.estimate for shift in details.shifts) == approx(answer.estimate - details.alone.estimate)
    assert details.shifts[0].variable == "area"
    assert details.shifts[0].travels == approx(np.polyfit(homes().rooms, homes().area, 1)[0])


def test_the_stored_answer_is_per_unit_though_the_text_takes_a_larger_step():
    results = run("price ~ area", focus="area")
    assert results.answer.estimate == approx(estimates(results)["area"])
    assert "increase of 100 in “area”" in results.answer.text


def test_a_derived_square_moves_with_its_variable():
    written_out = run("price ~ area + I(area**2)", focus="area").answer
    derived = run("price ~ area + area2", focus="area", derive={"area2": "area**2"}).answer
    assert (derived.estimate, "like for like" in derived.text) == (approx(written_out.estimate), False)


def test_primary_names_the_reported_model_and_all_use_the_same_rows():
    data = homes()
    data.loc[:19, "rooms"] = np.nan
    models = [{"name": "small", "formula": "price ~ area"}, {"name": "large", "add": "rooms"}]
    results = reportgen.analyze({"models": models, "primary": "small", "focus": "area"}, data)
    assert [model.n for model in results.models] == [180, 180]
    assert results.answer.estimate == approx(np.polyfit(data.dropna().area, data.dropna().price, 1)[0])


def test_models_that_are_not_nested_are_not_tested():
    models = ["price ~ area", "price ~ rooms + zone", "log(price) ~ rooms + zone + area"]
    assert [rung.test for rung in reportgen.analyze({"models": models}, homes()).ladder] == [None] * 3


def test_the_column_that_moves_the_answer_outranks_the_one_that_explains_more():
    rng = np.random.default_rng(0)
    travels, explains, x, noise = rng.normal(size=(4, 2000))
    data = pd.DataFrame({"x": x + travels, "travels": travels, "explains": explains, "id": range(2000)})
    data["y"] = 0.5 * travels + 3 * explains + noise
    results = run("y ~ x", data.assign(y_per_x=data.y / data.x), focus="x")
    first, *others = alternative(results, "column")
    assert "travels" in first.description
    assert first.effect.estimate == approx(smf.ols("y ~ x + travels", data).fit().params["x"])
    assert not any("id" in each.formula or "y_per_x" in each.formula for each in others)
    assert "no longer clear after allowing for “travels”" in results.answer.text


def test_alternatives_equal_refits():
    data = homes()
    data.loc[:29, "area"] = np.nan
    results = run("price ~ rooms + area", data, focus="rooms")
    filled = data.assign(gap=data.area.isna()).fillna(0)
    assert alternative(results, "restored")[0].effect.estimate == approx(
        smf.ols("price ~ rooms + area + gap", filled).fit().params["rooms"]
    )
    data = data.assign(price=np.exp(data.price / 80))  # a scale that fits worse is not tried
    results = run("price ~ rooms + area", data, focus="rooms")
    assert alternative(results, "scale")[0].effect.estimate == approx(
        smf.ols("np.log(price) ~ rooms + area", data).fit().params["rooms"]
    )


def test_a_blank_has_an_effect_of_its_own():
    data = homes(2000)
    data.loc[:399, "price"] += 30
    data.loc[:399, "rooms"] = np.nan
    results = run("price ~ area + rooms", data, variables={"rooms": {"missing": "indicator"}})
    rooms = next(each for each in results.associations if each.variable == "rooms")
    assert results.model.n == 2000
    assert rooms.blank.estimate == approx(30, abs=2.5)
    assert rooms.blank_r2 == approx(
        results.model.r2 - smf.ols("price ~ area + rooms", data.fillna(0)).fit().rsquared
    )
    assert re.search(r"Rooms: blank against given +\+(29|30|31)", prose(results))


@pytest.mark.parametrize(
    ("keys", "words"), [({"focus": "zone"}, "not in the model"), ({"focus": "roms"}, "'rooms'")]
)
def test_a_focus_must_be_a_predictor(keys, words):
    assert words in refusal("price ~ area + rooms", **keys)


def test_a_reversal_reaches_the_headline():
    assert "reverses after allowing for “species”" in prose(example("penguins"), "answer")


@pytest.mark.parametrize(
    ("derive", "terms", "focus", "written_out"),
    [
        ({"a": "log(area)", "b": "log(area)**2"}, "a + b", "a", "a + I(a**2)"),
        ({"a": "area**2", "b": "a * area"}, "area + a + b", "area", "area + I(area**2) + I(area**3)"),
        ({"a": "area - 5", "b": "a**2"}, "area + b", "area", "area + I((area - 5)**2)"),
    ],
)
def test_derived_powers_move_together_however_they_are_written(derive, terms, focus, written_out):
    first, second = (
        run(f"price ~ {each}", derive=derive, focus=focus).answer for each in (terms, written_out)
    )
    assert (first.estimate, "like for like" in first.text) == (approx(second.estimate), False)


def test_the_shifts_add_up_through_an_interaction():
    results = run("price ~ rooms * area + I(rooms**2)", focus="rooms")
    answer, details = results.answer, results.details
    assert sum(shift.estimate for shift in details.shifts) == approx(answer.estimate - details.alone.estimate)


def test_past_the_sample_an_average_effect_is_still_that_of_all_the_rows():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=150_000), "z": rng.lognormal(0, 2, 150_000), "w": 1.0})
    data["y"] = data.x * data.z + rng.normal(size=len(data))
    results = run("y ~ x * z", data, focus="x")
    everyone = estimates(results)["x"] + estimates(results)["x:z"] * data.z.mean()
    assert results.answer.estimate == approx(everyone, rel=1e-9)
    weighted = run("y ~ x * z", data, focus="x", weights="w").answer
    assert weighted.ci_low < everyone < weighted.ci_high


def test_a_constant_slope_is_not_said_to_vary():
    assert run("price ~ I(2 * area) + center(rooms)", focus="area").associations[0].slopes == ()
