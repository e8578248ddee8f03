import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy import stats

import reportgen
from tests.samples import homes, prose, refusal, run

FORMULA = "price ~ area + rooms + zone"


def scenario(formula=FORMULA, derive=None, **values):
    return run(formula, derive=derive, scenarios=[{"name": "case", "values": values}])


def test_unstated_values_are_typical_and_the_report_says_which():
    results, data = scenario(area=1000), homes()
    found, typical = results.scenarios[0], {"rooms": data.rooms.median(), "zone": data.zone.mode()[0]}
    assert found.values == {"area": 1000, **typical}
    assert found.prediction == approx(
        smf.ols(FORMULA, data).fit().predict(pd.DataFrame([found.values])).iloc[0]
    )
    assert found.start == approx(data.price.mean())
    assert found.start + sum((t.value - t.average) * t.coefficient for t in found.terms) == approx(
        found.prediction
    )
    assert f"“rooms” = 3 and “zone” = {typical['zone']}" in prose(results, "predictions")


def test_a_value_outside_the_data_is_flagged():
    assert scenario(area=9000, rooms=2).scenarios[0].outside == ("area",)


def test_a_derived_variable_can_be_given_or_worked_out():
    given, worked = (
        scenario("price ~ each", {"each": "area / rooms"}, **values)
        for values in ({"each": 500}, {"area": 1500, "rooms": 3})
    )
    assert given.scenarios[0].prediction == approx(worked.scenarios[0].prediction)


@pytest.mark.parametrize(
    ("values", "words"),
    [({"zone": "west"}, "no 'west' in 'zone'"), ({"aera": 1}, "'area'"), ({"area": "big"}, "plain number")],
)
def test_a_bad_scenario(values, words):
    assert words in refusal(FORMULA, scenarios=[{"name": "case", "values": values}])


def test_predict_keeps_rows_order_and_index_and_remembers_transforms():
    formula, data = "price ~ bs(area, df=4) + center(rooms) * zone", homes()
    new = data.iloc[[150, 3, 77]].assign(prediction="mine")
    found = reportgen.predict({"formula": formula}, new, data)
    pd.testing.assert_frame_equal(found[new.columns], new)
    assert list(found.reportgen_prediction) == approx(list(smf.ols(formula, data).fit().predict(new)))


def test_predict_notes_gaps_and_an_unseen_level_costs_only_its_row():
    new = pd.DataFrame({"AREA": [1000, None, 9000], "rooms": 2, "zone": ["SOUTH", "east", "east"]})
    notes = reportgen.predict({"formula": FORMULA}, new, homes()).note
    assert (notes[0], notes[1][:13], notes[2]) == ("", "area taken as", "area is outside the data")
    found = reportgen.predict({"formula": FORMULA}, new.assign(zone=["east", "west", "east"]), homes())
    assert list(found.prediction.isna()) == [False, True, False]
    assert "no 'west' in zone" in found.note[1]


def test_folds_by_time_never_see_the_future():
    data = homes().assign(t=lambda d: d.index // 50, price=lambda d: d.price + 100 * (d.index // 50))
    misses = [
        data[data.t == t].price - smf.ols("price ~ area", data[data.t < t]).fit().predict(data[data.t == t])
        for t in (2, 3)  # the first third of the rows ends in the second period
    ]
    found = run("price ~ area", data, validation={"time": "t", "folds": 3}).validation
    assert found.held_out.rmse == approx(np.sqrt(np.mean(pd.concat(misses) ** 2)))


def test_a_transform_is_learnt_inside_each_fold():
    formula, data = "price ~ 0 + rooms + center(area)", homes().assign(half=lambda d: d.area > 1500)
    misses = [
        test.price - smf.ols(formula, data.drop(test.index)).fit().predict(test)
        for _, test in data.groupby("half")
    ]
    found = run(formula, data, validation={"group": "half"}).validation
    assert found.held_out.rmse == approx(np.sqrt(np.mean(pd.concat(misses) ** 2)))


def test_benchmarks_say_whether_a_line_leaves_accuracy_unused():
    keys = {"validation": {"benchmarks": ["ridge", "lasso", "knn"]}}
    straight = run(FORMULA, **keys)
    assert "None of the other methods tried does clearly better" in prose(straight)
    assert straight.validation.benchmarks[1].coefficients["area"] == approx(0.1, rel=0.1)
    wavy = homes(400).assign(price=lambda d: d.price + 80 * np.sin(d.area / 120))
    assert "the most similar rows does better" in prose(run("price ~ area", wavy, **keys))


def test_a_scenario_is_on_the_reports_scale_and_new_data_on_the_files():
    keys = {"formula": "price ~ area", "derive": {"area": "area / 100"}}
    expected = scenario("price ~ area", area=1500).scenarios[0].prediction
    assert scenario(keys["formula"], keys["derive"], area=15).scenarios[0].prediction == approx(expected)
    assert reportgen.predict(keys, pd.DataFrame({"area": [1500]}), homes()).prediction[0] == approx(expected)


def test_predict_does_not_ignore_half_of_a_derived_variable():
    with pytest.raises(reportgen.ReportgenError, match="alone does not settle 'each'"):
        reportgen.predict(
            {"formula": "price ~ each", "derive": {"each": "area / rooms"}}, homes()[["area"]], homes()
        )


def test_predict_takes_each_rows_weight():
    data = homes().assign(w=lambda d: 1 + d.index % 2 / 10)
    new = pd.DataFrame({"area": [1000, 1000], "w": [1.0, 20.0]})
    found = reportgen.predict({"formula": "price ~ area", "weights": "w"}, new, data)
    fit = smf.wls("price ~ area", data, weights=data.w).fit()
    row = np.array([1, 1000])
    margins = stats.t.ppf(0.975, fit.df_resid) * np.sqrt(row @ fit.cov_params() @ row + fit.scale / new.w)
    assert list(found.high) == approx(list(row @ fit.params + margins))


def test_predict_keeps_blank_rows_and_a_level_called_na(tmp_path):
    data = homes().replace({"east": "NA", "north": "EU", "south": "AS"})
    (tmp_path / "new.csv").write_text("area,zone\n1000,NA\n,\n1000,NA\n")
    found = reportgen.predict({"formula": "price ~ area + zone"}, tmp_path / "new.csv", data)
    row = pd.DataFrame({"area": [1000], "zone": ["NA"]})
    expected = smf.ols("price ~ area + zone", data).fit().predict(row).iloc[0]
    assert (len(found), found.prediction[2]) == (3, approx(expected))
