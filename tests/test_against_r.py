"""Every statistic, against tests/reference/reference.R."""

import numpy as np
import pytest
from pytest import approx

import reportgen
from tests.samples import FROM_R, PANEL, SYNTHETIC

PLAIN = "y ~ x + z + g"


def analyze(formula=None, **keys):
    return reportgen.analyze({"data": str(SYNTHETIC), "formula": formula, **keys})


@pytest.mark.parametrize("name", FROM_R["models"])
def test_model(name):
    expected = dict(FROM_R["models"][name])
    model = analyze(**expected.pop("spec")).to_dict()["models"][0]
    for ours, theirs in zip(model["coefficients"], expected.pop("coefficients"), strict=True):
        assert {key: ours[key] for key in theirs} == approx(theirs, rel=1e-8)
    model |= {"f": model["f"]["statistic"], "wald": model["wald"]["statistic"]}
    assert {key: model[key] for key in expected} == approx(expected, rel=1e-8)


@pytest.mark.parametrize("name", FROM_R["effects"])
def test_effect_equals_marginaleffects(name):
    expected = FROM_R["effects"][name]
    answer = analyze(**expected["spec"]).answer
    assert answer.estimate == approx(expected["estimate"], rel=1e-8)
    assert answer.std_error == approx(expected["std_error"], rel=1e-4)  # R differentiates numerically


@pytest.mark.parametrize("name", FROM_R["panel"])
def test_families_absorbed_effects_and_surveys(name):
    expected = dict(FROM_R["panel"][name])
    model = reportgen.analyze(expected.pop("spec"), PANEL).to_dict()["models"][0]
    for key, theirs in expected.items():
        ours = model[key] if key in model else [row[key] for row in model["coefficients"]]
        assert np.ravel(ours) == approx(np.ravel(theirs), rel=1e-6), key


@pytest.mark.parametrize("name", FROM_R["panel_effects"])
def test_average_effect_in_each_family(name):
    expected = FROM_R["panel_effects"][name]
    answer = reportgen.analyze(expected["spec"], PANEL).answer
    assert answer.estimate == approx(expected["estimate"], rel=1e-7)
    assert answer.std_error == approx(expected["std_error"], rel=1e-4)


def test_slopes_by_group():
    slopes = (
        analyze("y ~ x * g", focus="x", errors="HC3", variables={"x": {"step": 1}}).associations[0].slopes[0]
    )
    assert [effect.at for effect in slopes.effects] == ["a", "b", "c"]
    assert [effect.estimate for effect in slopes.effects] == approx(FROM_R["slopes"]["estimate"])
    assert [effect.std_error for effect in slopes.effects] == approx(FROM_R["slopes"]["std_error"], rel=1e-4)
    assert slopes.p_value == approx(FROM_R["slopes"]["p_value"])


def test_vif_equals_car():
    assert [v.vif for v in analyze(PLAIN).model.vif] == approx(FROM_R["vif"]["plain"])
    assert [v.vif for v in analyze(PLAIN, weights="w").model.vif] == approx(FROM_R["vif"]["weighted"])
    assert [v.vif for v in analyze("y ~ x * g + z + w").model.vif] == approx(FROM_R["vif"]["interaction"])


@pytest.mark.parametrize(("name", "weights"), [("plain", None), ("weighted", "w")])
def test_influence(name, weights):
    rows = analyze(PLAIN, weights=weights).to_dict()["diagnostics"]["influential"]
    for ours, theirs in zip(rows[:5], FROM_R["influence"][name], strict=True):
        assert {key: ours[key] for key in theirs} == approx(theirs)


def test_correlation_standardised_coefficients_and_shares():
    results = analyze(PLAIN)
    x, z = map(results.correlations.variables.index, "xz")
    assert results.correlations.values[x][z] == approx(FROM_R["correlation"])
    assert [row.standardised for row in results.model.coefficients[1:3]] == approx(FROM_R["standardised"])
    assert {share.variables[0]: share.r2 for share in results.shares} == approx(FROM_R["shares"])


def test_textbook_tests():
    tests = {test.name: test.statistic for test in analyze(PLAIN, errors={"time": "t"}).diagnostics.tests}
    assert {name: tests[name] for name in FROM_R["tests"]} == approx(FROM_R["tests"])


@pytest.mark.parametrize("errors", FROM_R["nested"])
def test_nested_models(errors):
    ladder = analyze(models=[{"formula": "y ~ x"}, {"add": "z + g"}], errors=errors).ladder
    assert ladder[1].test.statistic == approx(FROM_R["nested"][errors])


@pytest.mark.parametrize("outcome", ["y", "log(y)", "log10(y)"])
def test_aic_takes_the_jacobian_from_either_side(outcome):
    level, log = analyze(f"{outcome} ~ x + z + g").model.log_vs_level.forms[:2]
    assert {"level": level.aic, "log": log.aic} == approx(FROM_R["aic"])


@pytest.mark.parametrize(
    ("scale", "formula", "more"),
    [("level", "even ~ z + g", {}), ("log", "log(y) ~ log(x) + z + g + flag", {"x": 8, "flag": 1})],
)
def test_prediction_and_its_range(scale, formula, more):
    found = analyze(formula, scenarios=[{"name": "new", "values": {"z": 9, "g": "b", **more}}]).scenarios[0]
    assert [found.prediction, found.low, found.high] == approx(FROM_R["prediction"][scale])


def test_held_out_error_by_group():
    validation = analyze(PLAIN, validation={"group": "firm", "folds": 25}).validation
    assert validation.held_out.rmse == approx(FROM_R["leave_one_firm_out_rmse"])
