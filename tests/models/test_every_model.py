"""One suite of checks, run on every kind of model."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reportgen
from benchmarks.diagnosis.verdicts import study_of
from tests.samples import PANEL, estimates, prose, refusal

DATA = pd.read_csv(PANEL)
SPECS = {
    "level": {"formula": "y ~ x + g"},
    "log": {"formula": "log(y) ~ x + g"},
    "log1p": {"formula": "log1p(visits) ~ x + g"},
    "root": {"formula": "sqrt(visits) ~ x + g"},
    "logistic": {"formula": "yes ~ x + g", "family": "logistic"},
    "poisson": {"formula": "visits ~ x + g", "family": "poisson", "exposure": "hours"},
    "negative binomial": {"formula": "visits ~ x + g", "family": "negative_binomial", "exposure": "hours"},
    "absorbed": {"formula": "y ~ x + g | store + week"},
    "absorbed poisson": {"formula": "visits ~ x + g | store", "family": "poisson"},
    "survey": {"formula": "y ~ x + g", "weights": {"survey": "sw", "strata": "region"}},
    "two-way": {"formula": "yes ~ x + g", "family": "logistic", "errors": {"cluster": ["store", "week"]}},
}
every_model = pytest.mark.parametrize("name", SPECS)


@cache
def report(name):
    scenario = {"name": "one", "values": {"x": 6, "g": "b"}}
    return reportgen.analyze(SPECS[name] | {"focus": "x", "scenarios": [scenario]}, DATA)


@every_model
def test_the_working_problem_is_solved(name):
    working = study_of(SPECS[name], DATA).reported.working
    assert working.basis.T @ working.residual == approx(0, abs=1e-5)
    assert working.basis.T @ working.basis == approx(np.eye(working.basis.shape[1]), abs=1e-5)


@every_model
def test_the_gradient_is_the_slope_of_the_prediction(name):
    study = study_of(SPECS[name], DATA)
    model, rows = study.model, study.reported.rows
    moved = rows.setting({"x": rows["x"] + 1})
    step = (model.gradient(moved) - model.gradient(rows)) @ model.coefficients
    assert model.predict(moved) - model.predict(rows) == approx(step)


@every_model
def test_units_row_order_and_reference_change_no_conclusion(name):
    other = DATA.assign(x=DATA.x * 1000 + 5).sample(frac=1, random_state=0)
    variables = {"g": {"reference": "c"}, "x": {"step": 1000 * report(name).answer.effect.change.size}}
    found = reportgen.analyze(SPECS[name] | {"focus": "x", "variables": variables}, other)
    effects = found.answer.effect, report(name).answer.effect
    assert (effects[0].estimate, effects[0].p_value) == approx(
        (effects[1].estimate, effects[1].p_value), rel=1e-4
    )
    assert found.verdict.grade == report(name).verdict.grade


@every_model
def test_predictions_are_possible_and_their_ranges_hold(name):
    found, outcome = reportgen.predict(SPECS[name], DATA, DATA), DATA[report(name).outcome.name]
    assert (
        (found.low >= 0).all()
        and (found.low <= found.prediction).all()
        and (found.prediction <= found.high).all()
    )
    assert found.prediction.mean() == approx(outcome.mean(), rel=0.03)
    if outcome.name == "yes":
        assert found.high.max() <= 1
    else:
        assert outcome.between(found.low, found.high).mean() > 0.92


@every_model
def test_a_scenario_equals_predict(name):
    [scenario] = report(name).scenarios
    found = reportgen.predict(SPECS[name] | {"focus": "x"}, pd.DataFrame({"x": [6], "g": ["b"]}), DATA).iloc[
        0
    ]
    assert (scenario.prediction, scenario.low, scenario.high) == approx(
        (found.prediction, found.low, found.high)
    )


@every_model
def test_every_format_is_written_and_the_results_open_again(name, tmp_path):
    assert len(report(name).save(tmp_path, ["html", "pdf", "docx", "xlsx"])) == 5
    assert reportgen.load(tmp_path / "results.json").to_dict() == json.loads(
        (tmp_path / "results.json").read_bytes()
    )


@every_model
def test_each_group_of_by_is_fitted_alone(name):
    [first, *_] = reportgen.analyze(SPECS[name] | {"by": "region"}, DATA).groups
    assert estimates(first.results) == approx(
        estimates(reportgen.analyze(SPECS[name], DATA[DATA.region == first.label]))
    )


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("logistic", "percentage points higher"),
        ("poisson", "Rate of “visits”"),
        ("absorbed", "“g”, and for differences from one “store” or “week” to another"),
    ],
)
def test_each_is_worded_in_its_own_terms(name, words):
    assert words in prose(report(name), "answer")


def test_absorbed_effects_are_not_listed_and_raise_no_overlap():
    results = report("absorbed")
    assert list(estimates(results)) == ["x", "g[b]", "g[c]"]
    assert max(each.vif for each in results.model.vif) < 2


def test_a_level_with_no_events_is_named_and_set_aside():
    data = DATA.assign(yes=DATA.yes.where(DATA.g != "c", 0))
    results = reportgen.analyze(SPECS["logistic"], data)
    assert estimates(results) == approx(estimates(reportgen.analyze(SPECS["logistic"], data[data.g != "c"])))
    assert "The outcome never varies where “g” is “c”." in repr(results)


def test_separation_is_refused_by_name():
    assert "'x' tells 'yes' without fail" in refusal(
        "yes ~ x + hours", DATA.assign(yes=DATA.x > 5), family="logistic"
    )


@pytest.mark.parametrize("family", ["logistic", "poisson"])
def test_a_bend_or_a_missing_group_is_found_and_nothing_in_a_sound_model(family):
    def patterns(extra, seed):
        rng = np.random.default_rng(seed)
        data = pd.DataFrame(
            {"x": rng.normal(size=3000), "z": rng.normal(size=3000), "g": rng.choice(["a", "b"], 3000)}
        )
        linear = 0.5 * data.x + 0.4 * data.z + extra(data)
        data["y"] = (
            rng.poisson(np.exp(linear)) if family == "poisson" else linear + rng.logistic(size=3000) > 0
        )
        study = study_of({"formula": "y ~ x + z", "family": family}, data)
        return {name: found.variable for name, found in study.findings(study.formula).main.items()}

    assert patterns(lambda d: -0.4 * d.x**2, 0) == {"curve": "x"}
    assert patterns(lambda d: 1.0 * (d.g == "a"), 0) == {"clusters": "g"}
    assert sum(bool(patterns(lambda d: 0, seed)) for seed in range(30)) <= 1
