"""What a spec makes of its columns, against fixest, statsmodels and pandas. The data are synthetic."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from tests.samples import estimates, homes, refusal, run


def schools():
    rng = np.random.default_rng(0)
    school, year = np.divmod(np.arange(150), 5)
    frame = pd.DataFrame({"school": [f"S{i}" for i in school], "year": 2017 + year})
    frame["region"] = np.array(["north", "south", "west"])[school % 3]
    shock = rng.normal(size=(3, 5))[school % 3, year]
    frame["x"] = rng.normal(size=150) + shock
    return frame.assign(y=0.7 * frame.x + 2 * shock + school / 9 + rng.normal(size=150))


@pytest.mark.parametrize("pair", ["region^year", "region:year", "C(year):C(region)"])
def test_an_absorbed_pair_equals_fixest(pair):
    frame = schools()
    frame.loc[7, "region"] = None
    results = run(f"y ~ x | school + {pair}", frame, errors="classical")
    [slope] = results.model.coefficients
    # From R: fixest::feols(y ~ x | school + region^year, vcov = "iid")
    assert (slope.estimate, slope.std_error) == pytest.approx((0.5679060201, 0.1173924562))
    assert results.model.n == 149
    assert estimates(run(results.model.formula, frame)) == pytest.approx(estimates(results))


def test_a_pair_is_no_part_of_the_dot_and_predicts_from_its_columns():
    frame = schools().drop(columns="school")
    spec = {"formula": "y ~ . | region^year"}
    assert reportgen.analyze(spec, frame).model.formula == "y ~ x | region^year"
    expected = smf.ols("y ~ 0 + x + region:C(year)", frame).fit().predict(frame[20:24])
    predicted = reportgen.predict(spec, frame[20:24], data=frame).prediction
    assert predicted.tolist() == pytest.approx(expected.tolist())


def test_a_pair_may_have_more_levels_than_a_category():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"a": np.arange(4400) // 2, "b": np.arange(4400) // 2200, "x": rng.normal(size=4400)}
    )
    results = run("y ~ x | a^b", frame.assign(y=frame.x + rng.normal(size=4400)), errors="classical")
    assert results.model.absorbed[0].levels == 2200


@pytest.mark.parametrize(
    ("derive", "formula"),
    [
        ({"d": "lag(y, 1)"}, "y ~ d"),
        ({"d": "y / lag(y)"}, "d ~ x"),
        ({"c": "diff(x)", "d": "2 * c"}, "y ~ d"),
    ],
)
def test_a_first_period_is_no_blank_in_a_derived_column(derive, formula):
    spec = {"formula": formula, "derive": derive, "data": {"time": "year", "subject": "school"}}
    left_out = reportgen.analyze(spec, schools()).data.left_out
    assert [(each.reason, each.rows) for each in left_out] == [("no earlier period", 30)]


def test_an_ignored_column_cannot_stop_the_build():
    frame = homes().assign(note=[*np.linspace(0, 1, 199), "withheld"], grade="b", empty=np.nan)
    frame["note2"] = np.random.default_rng(1).normal(size=200)
    variables = {"note": {"label": "a note"}, "grade": {"order": ["a", "c"]}}
    results = run("price ~ .", frame, ignore=["note", "grade", "empty"], variables=variables)
    assert results.model.formula == "price ~ area + rooms + zone + note2"
    assert "Did you mean 'rooms'" in refusal("price ~ .", ignore=["roomss"])


def patients(labels):
    rng = np.random.default_rng(0)
    x = rng.normal(size=200)
    second = x + rng.logistic(size=200) > 0
    frame = pd.DataFrame({"x": x, "status": np.array(labels)[second * 1]})
    return frame, smf.logit("y ~ x", frame.assign(y=second * 1)).fit(disp=False).params["x"]


@pytest.mark.parametrize(
    ("labels", "keys", "sign", "named"),
    [
        (["good", "poor"], {}, 1, "poor"),
        (["good", "poor"], {"reference": "Poor"}, -1, "good"),
        (["good", "poor"], {"order": ["poor", "good"]}, -1, "good"),
        (["g", "p"], {"labels": {"p": "a poor result"}}, 1, "a poor result"),
        (["no", "yes"], {"reference": "no"}, 1, "status"),
        (["no", "yes"], {"reference": "yes"}, -1, "“status” being “no”"),
        ([1, 2], {"type": "category"}, 1, "“status” being “2”"),
    ],
)
def test_any_two_labels_make_a_yes_or_no(labels, keys, sign, named):
    frame, slope = patients(labels)
    results = run("status ~ x", frame, family="logistic", variables={"status": keys})
    assert estimates(results)["x"] == pytest.approx(sign * slope)
    assert named in results.outcome.label


def test_two_labels_may_be_derived_or_be_what_a_filter_leaves():
    frame, slope = patients(["good", "poor"])
    more = pd.concat([frame, pd.DataFrame({"x": [0.0, 1.0], "status": ["open", None]})])
    filtered = run("status ~ x", more, family="logistic", filter='status != "open" and x < 99')
    derived = run("z ~ x", frame, family="logistic", derive={"z": 'where(status == "good", "a", "b")'})
    assert [estimates(filtered)["x"], estimates(derived)["x"]] == pytest.approx([slope, slope])
    assert "holds text" in refusal("status ~ x", more, family="logistic")
    assert "also a predictor" in refusal("status ~ x + status", frame)
    assert "'good'" in refusal("status ~ x", frame, variables={"status": {"reference": "fair"}})


@pytest.mark.parametrize(
    "condition",
    ["k not in [-8, 1]", "k != -8", "k > 0", "1 < k <= 3", "-8 == k or k == 2", "k < 99", "k != 4"],
)
def test_a_filter_on_a_labelled_column_means_its_codes(tmp_path, condition):
    frame = homes().assign(k=np.resize([-8, 1, 2, 3, 3], 200))
    labels = {-8: "Refused", 1: "Strongly agree", 2: "Agree", 3: "Disagree", 4: "Strongly disagree"}
    frame.to_stata(tmp_path / "a.dta", write_index=False, value_labels={"k": labels})
    results = run("price ~ area", tmp_path / "a.dta", filter=condition)
    expected = smf.ols("price ~ area", frame.query(condition)).fit()
    assert (results.model.n, estimates(results)["area"]) == pytest.approx(
        (expected.nobs, expected.params["area"])
    )
