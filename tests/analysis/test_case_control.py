"""Rows that were picked by their outcome give odds ratios, and no chances."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy.special import expit

import reportgen
from tests.samples import run
from tests.wording.small_studies import page


def sample(controls_each):
    """Every case in a synthetic population, and some of the rest. Smoking doubles the odds."""
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"smokes": rng.integers(2, size=100_000), "age": rng.uniform(30, 70, 100_000)})
    people["ill"] = 1 * (rng.random(100_000) < expit(-6 + np.log(2) * people.smokes + 0.03 * people.age))
    cases = people[people.ill == 1]
    return pd.concat([cases, people[people.ill == 0][: controls_each * len(cases)]], ignore_index=True)


@pytest.mark.parametrize("controls_each", [1, 8])
def test_the_answer_is_the_odds_ratio_however_many_controls_were_picked(controls_each):
    data = sample(controls_each)
    results = run("ill ~ smokes + age", data, focus="smokes", family="case_control")
    theirs = smf.logit("ill ~ smokes + age", data).fit(disp=0).params["smokes"]
    percent = results.answer.effect.percent
    assert results.answer.estimate == approx(theirs)
    assert percent.estimate == approx(np.expm1(theirs))
    assert percent.low < 1 < percent.high


@pytest.mark.parametrize("focus", ["smokes", "age", None])
def test_page_one_gives_no_chance(focus):
    results = run("ill ~ smokes + age", sample(1), focus=focus, family="case_control")
    assert "Odds of “ill”" in page(results)
    assert "the chance" not in page(results).lower()
    assert "cannot show how common" in page(results)
    assert results.what_if is None


def test_predictions_are_refused():
    data, spec = sample(1), {"formula": "ill ~ smokes", "family": "case_control"}
    with pytest.raises(reportgen.ReportgenError, match="makes no predictions"):
        reportgen.analyze(spec | {"scenarios": [{"name": "A smoker", "values": {"smokes": 1}}]}, data)
    with pytest.raises(reportgen.ReportgenError, match="makes no predictions"):
        reportgen.predict(spec, data.head(), data)
