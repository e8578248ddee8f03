"""Against tests/reference/negative_binomial.R, and on counts that are hard to fit."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, stats

import reportgen
from benchmarks.diagnosis.verdicts import study_of
from reportgen.models.statistics import fit_statistics
from tests.samples import ROOT, differences, prose, refusal

COUNTS = ROOT / "tests" / "reference" / "synthetic-counts.csv"
FROM_R = json.loads((ROOT / "tests" / "reference" / "negative_binomial.json").read_text())
SPEC = {"formula": "y ~ x", "family": "negative_binomial", "errors": "classical"}


@pytest.mark.parametrize("name", FROM_R["models"])
def test_it_equals_glm_nb(name):
    expected = dict(FROM_R["models"][name])
    model = reportgen.analyze(expected.pop("spec"), COUNTS).to_dict()["models"][0]
    assert (model["theta"] is None) == ("theta" not in expected)
    for key, theirs in expected.items():
        ours = model[key] if key in model else [row[key] for row in model["coefficients"]]
        assert ours == approx(theirs, rel=1e-5), key


def test_a_range_is_of_the_fitted_distribution_with_the_mean_an_error_further_out():
    expected = pd.DataFrame(FROM_R["predictions"])
    found = reportgen.predict(FROM_R["models"]["exposure"]["spec"], expected[["x", "g", "hours"]], COUNTS)
    assert found.prediction.tolist() == approx(expected.prediction.tolist(), rel=1e-5)
    # The ends are read off a table, so they may be one out.
    assert found.low.tolist() == approx(expected.low.tolist(), abs=1)
    assert found.high.tolist() == approx(expected.high.tolist(), abs=1)


@pytest.mark.parametrize("mean", [0.5, 8, 5000])
@pytest.mark.parametrize("theta", [0.1, 2, 200, 1e9])
def test_no_search_finds_a_higher_likelihood(theta, mean):
    for seed in range(3):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=80)
        y = rng.poisson(mean * np.exp(0.7 * x) * rng.gamma(theta, 1 / theta, 80))

        def cost(point, x=x, y=y):
            size = np.exp(min(point[2], 16))  # further out, scipy loses digits
            return -stats.nbinom.logpmf(y, size, size / (size + np.exp(point[0] + point[1] * x))).sum()

        best = optimize.minimize(cost, [np.log(mean), 0.7, min(np.log(theta), 8)], method="Nelder-Mead")
        model = study_of(SPEC, pd.DataFrame({"x": x, "y": y})).model
        assert -1e-5 < fit_statistics(model).log_likelihood + best.fun < 0.05


def test_the_engines_agree(tmp_path):
    data = pd.read_csv(COUNTS)
    for i in range(3):
        data[i * 120 : (i + 1) * 120].to_csv(tmp_path / f"part{i}.csv", index=False)
    spec = FROM_R["models"]["clustered"]["spec"]
    on_dask = reportgen.analyze(spec | {"engine": "dask", "data": str(tmp_path / "part*.csv")})
    models = [results.to_dict()["models"] for results in (on_dask, reportgen.analyze(spec, COUNTS))]
    assert list(differences(*models, 1e-6)) == []


def test_the_appendix_gives_theta_or_says_that_it_is_infinite():
    spread, even = (reportgen.analyze(FROM_R["models"][name]["spec"], COUNTS) for name in ("plain", "even"))
    assert "Theta" in spread.tables["fit"].to_numpy() and "infinite" not in prose(spread, "model")
    assert "theta is infinite" in prose(even, "model")


def test_the_model_itself_stands_for_percentages_against_amounts():
    spec = FROM_R["models"]["plain"]["spec"] | {"focus": "x"}
    assert reportgen.analyze(spec, COUNTS).model.log_vs_level.code == "offset"  # amounts could be negative
    results = reportgen.analyze(spec, pd.read_csv(COUNTS).eval("visits = visits + 1"))
    in_percentages = results.model.log_vs_level.forms[1]
    assert in_percentages.effects[0].estimate == approx(results.answer.effect.estimate, rel=1e-4)


def test_what_is_not_a_count_is_refused():
    message = refusal("price ~ area", family="negative_binomial")
    assert "needs counts" in message and "family: poisson" in message
