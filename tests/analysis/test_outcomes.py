"""Several outcomes in one report, and a trial's table of arms. The data is synthetic."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy.special import expit

import reportgen
from tests.samples import differences, prose

SPEC = {
    "formula": "weight ~ arm + age",
    "focus": "arm",
    "errors": "classical",
    "outcomes": ["sleep", {"name": "quit", "family": "logistic"}],
}


def trial(n=600, t_of_sleep=0.0):
    """The effect on sleep is set to exactly so many standard errors."""
    random = np.random.default_rng(0)
    data = pd.DataFrame({"arm": random.choice(["control", "course"], n), "age": random.normal(50, 9, n)})
    treated = data.arm == "course"
    data["weight"] = 80 - 2 * treated + 0.1 * data.age + random.normal(0, 3, n)
    data["sleep"] = random.normal(7, 1, n)
    data["quit"] = (random.random(n) < expit(-0.5)) * 1
    data.loc[:19, "sleep"] = np.nan
    data.loc[30:34, "weight"] = np.nan
    fitted = smf.ols("sleep ~ arm + age", data).fit()
    data["sleep"] += treated * (t_of_sleep * fitted.bse.iloc[1] - fitted.params.iloc[1])
    return data


def test_each_outcome_has_its_own_fit_and_rows_and_holms_correction(tmp_path):
    data = trial(t_of_sleep=3)
    results = reportgen.analyze(SPEC, data)
    sleep, quit_ = results.outcomes
    expected = [smf.ols(f"{name} ~ arm + age", data).fit() for name in ("weight", "sleep")]
    odds = smf.logit("quit ~ arm + age", data).fit(disp=0)
    assert [results.answer.estimate, sleep.results.answer.estimate] == approx(
        [each.params.iloc[1] for each in expected]
    )
    assert quit_.results.model.coefficients[1].estimate == approx(odds.params.iloc[1])
    assert list(results.tables["outcomes"]["Rows"]) == [595, 580, 600]
    assert [results.answer.p_holm, sleep.p_holm, quit_.p_holm] == approx(
        [
            3 * expected[0].pvalues.iloc[1],
            2 * expected[1].pvalues.iloc[1],
            quit_.results.answer.effect.p_value,
        ],
        rel=1e-6,
        abs=0,
    )
    assert list(results.tables["coefficients quit"]["Estimate"]) == approx(list(odds.params))
    results.save(tmp_path, ["xlsx"])
    stored = tmp_path / "results.json"
    assert reportgen.load(stored).to_dict() == json.loads(stored.read_bytes())


@pytest.mark.parametrize(("t", "clear"), [(2.1, False), (2.4, True)])
def test_nothing_is_clear_that_fails_the_correction(t, clear):
    """Second of three, it must reach p = 0.025, at t = 2.25."""
    spec = SPEC | {"formula": "sleep ~ arm + age", "outcomes": ["weight", "quit"]}
    results = reportgen.analyze(spec, trial(t_of_sleep=t))
    assert results.answer.ci_low > 0
    assert (results.answer.clear, results.answer.conclusion == "higher") == (clear, clear)
    assert results.tables["outcomes"]["Clear?"][0] == ("Yes" if clear else "Borderline")
    assert ("sleep" in prose(results, "answer").splitlines()[0]) == clear
    assert ("no clear difference" in results.answer.text) != clear


def _with_aide(arm):
    """Two arms, aide and control, of which neither does anything."""
    return arm.where((arm == "course") | (arm.index % 2 > 0), "aide")


def test_several_arms_make_one_joint_test():
    data = trial().assign(arm=lambda d: d.arm.where(d.index % 3 > 0, "leaflet"))
    results = reportgen.analyze(SPEC | {"outcomes": "sleep"}, data)
    joint = smf.ols("weight ~ arm + age", data).fit().f_test(np.eye(4)[1:3])
    assert results.answer.p_holm == approx(2 * joint.pvalue, rel=1e-6, abs=0)
    assert len(results.tables["outcomes"]) == 4
    idle = reportgen.analyze(SPEC | {"outcomes": "sleep"}, trial().assign(arm=lambda d: _with_aide(d.arm)))
    assert list(idle.tables["outcomes"]["Clear?"]) == ["No", "Yes", "No", "No"]


def test_outcomes_are_no_controls_for_each_other():
    data = trial().drop(columns="quit").assign(sleep=lambda d: d.sleep + d.weight)
    spec = {"formula": "weight ~ .", "focus": "arm", "derive": {"rested": "sleep > 90"}}
    results = reportgen.analyze(spec | {"outcomes": ["sleep"]}, data)
    for each in (results, results.outcomes[0].results):
        assert (each.model.formula.partition("~ ")[2], each.verdict.grade) == ("arm + age", "solid")
    assert reportgen.analyze(spec | {"formula": "weight ~ arm + age"}, data).verdict.grade == "open"


def test_the_pages_verdict_and_the_warnings_cover_every_outcome():
    data = trial().assign(sleep=lambda d: np.minimum(d.sleep + (d.arm == "course"), 7.3))
    results = reportgen.analyze(SPEC | {"report": {"headline": "It works"}}, data)
    assert (results.verdict.grade, results.grade) == ("solid", "unsafe")
    assert "outcome sleep" in results.warnings
    assert re.search(r"But do not rely.*Do not rely on it. This applies to “sleep”", prose(results), re.S)


def test_before_and_after():
    data = trial().assign(late=lambda d: d.index % 2)
    change = {"group": 'arm == "course"', "after": "late == 1"}
    results = reportgen.analyze({"formula": "weight ~ 1", "change": change, "outcomes": ["log(sleep)"]}, data)
    expected = smf.ols("np.log(sleep) ~ arm * late", data).fit().params.iloc[-1]
    assert results.outcomes[0].results.answer.estimate == approx(expected)
    assert "from before to after" in prose(results, "answer")


def test_a_roll_out_gives_each_outcome_as_it_would_alone():
    data = trial().dropna().drop(columns="quit").head(480).reset_index(drop=True)
    data = data.assign(shop=data.index % 60, month=data.index // 60)
    data["policy"] = (data.month >= 3 + data.shop % 8) * 1
    spec = {"change": {"after": "policy == 1"}, "data": {"subject": "shop", "time": "month"}}
    results = reportgen.analyze(spec | {"formula": "weight ~ 1", "outcomes": ["sleep"]}, data)
    alone = reportgen.analyze(spec | {"formula": "sleep ~ 1"}, data)
    assert results.outcomes[0].results.answer.effect == alone.answer.effect
    assert list(results.tables["outcomes"]["Rows"]) == [480, 480]
    assert "with the change than without it" in prose(results, "answer")


def test_trials_hold_only_for_the_logistic_outcomes():
    random = np.random.default_rng(1)
    data = trial().assign(sent=random.integers(20, 200, 600))
    data = data.assign(opens=random.binomial(data.sent, 0.4), clicks=random.binomial(data.sent, 0.1))
    spec = {"formula": "opens ~ arm + age", "focus": "arm", "family": "logistic", "trials": "sent"}
    results = reportgen.analyze(spec | {"outcomes": ["clicks", {"name": "sleep", "family": "linear"}]}, data)
    clicks, sleep = (each.results.answer.estimate for each in results.outcomes)
    assert clicks == approx(reportgen.analyze(spec | {"formula": "clicks ~ arm + age"}, data).answer.estimate)
    assert sleep == approx(smf.ols("sleep ~ arm + age", data).fit().params.iloc[1])


def test_a_private_report_filters_every_outcome():
    data = trial()
    data.loc[50, "sleep"] = 90
    results = reportgen.analyze(SPEC | {"report": {"private": True}}, data)
    sleep = results.outcomes[0].results
    assert reportgen.analyze(SPEC, data).outcomes[0].results.diagnostics.influential
    assert (sleep.diagnostics.influential, sleep.outcome.high < 20) == ((), True)
    assert sleep.variables["age"] == results.variables["age"]


def test_dask_gives_the_same(tmp_path):
    pytest.importorskip("distributed")
    data = trial().assign(smoker=lambda d: np.where(d.index % 4, "no", "yes"))
    data.to_parquet(tmp_path / "trial.parquet")
    spec = SPEC | {"data": str(tmp_path / "trial.parquet"), "randomised": True, "consider": ["smoker"]}
    one, other = (reportgen.analyze(spec | {"engine": engine}).tables for engine in ("memory", "dask"))
    for name in ("outcomes", "outcome coefficients", "arms"):
        assert differences(one[name].values.tolist(), other[name].values.tolist(), 1e-8) == []


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"focus": None}, "share one question"),
        ({"by": "quit"}, "would add tests"),
        ({"revenue": True}, "one quantity"),
        ({"outcomes": ["weight"]}, "an outcome already"),
        ({"outcomes": ["sleep", "sleep"]}, "an outcome already"),
        ({"outcomes": ["age"]}, "also a predictor"),
        ({"outcomes": ["slep"]}, "Did you mean 'sleep'"),
        ({"consider": ["sleep"]}, "under consider too"),
        ({"outcomes": [{"name": "sleep", "family": "logistic"}]}, r"\(outcomes.1\)"),
        ({"outcomes": [{"name": "sleep", "matters": "some"}]}, "outcomes.1.matters"),
    ],
)
def test_what_cannot_work_is_refused(keys, words):
    with pytest.raises(reportgen.ReportgenError, match=words):
        reportgen.analyze(SPEC | keys, trial())


def test_against_is_refused():
    earlier = reportgen.analyze(SPEC | {"outcomes": None}, trial())
    with pytest.raises(reportgen.ReportgenError, match="follows one answer"):
        reportgen.analyze(SPEC, trial(), against=earlier)


@pytest.mark.parametrize("private", [False, True])
def test_the_table_of_arms_has_every_level_and_the_columns_to_consider(private):
    data = trial().dropna(subset="weight")
    data["site"] = np.array(["east", "north", "south"])[data.index % 3]
    data["job"] = np.where(data.index % 100, "clerk", "judge")
    data["height"] = (170.0 + data.index % 17).where(data.index % 9 > 0)
    keys = {"formula": "weight ~ arm + site", "randomised": True, "consider": ["job", "height"]}
    arms = reportgen.analyze(SPEC | keys | {"report": {"private": private}}, data).tables["arms"]
    arms = arms.set_index("Measure")
    for level, shares in pd.crosstab(data.site, data.arm, normalize="columns").iterrows():
        assert list(arms.loc[f"Site: {level}"]) == approx(list(shares))
    assert list(arms.loc["Height: average"]) == approx(list(data.groupby("arm").height.mean()))
    assert ("Job: judge" in arms.index, "Job: clerk" in arms.index) == (not private, not private)


def test_page_one_says_what_the_filter_left_out():
    data = trial()
    results = reportgen.analyze({**SPEC, "filter": "age < 60"}, data)
    assert f"which excludes {(data.age >= 60).sum()} rows. For each outcome" in prose(results)
