"""Odds ratios, calibration and gains."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

from reportgen.wording.report import compose
from tests.samples import PANEL, prose, run

FORMULA = "yes ~ g + long + x"
# exp(cbind(coef(m), confint.default(m))) of R's glm(yes ~ g + long + x, binomial), and table(g, yes)
FROM_R = [
    ["All rows", 299, 162, None, None, None],
    ["G: a (reference)", 85, 48, 1, None, None],
    ["G: b", 111, 51, 0.63887341, 0.351170255, 1.1622830],
    ["G: c", 103, 63, 1.38753096, 0.750668268, 2.5647043],
    ["Long: 0 (reference)", 109, 61, 1, None, None],
    ["Long: 1", 190, 101, 0.85782272, 0.520186329, 1.4146081],
    ["X: up by 1", None, None, 1.50087759, 1.276240502, 1.7650541],
]


def logistic(formula=FORMULA, **keys):
    data = pd.read_csv(PANEL).assign(long=lambda d: (d.hours > 2).astype(int), twice=2)
    keys = {"errors": "classical", "variables": {"g": {"reference": "a"}}} | keys
    return run(formula, data, family="logistic", **keys)


def test_odds_ratios_and_events_equal_rs():
    table = logistic().tables["odds ratios"]
    assert list(table.Term) == [row[0] for row in FROM_R]
    expected = np.array([row[1:] for row in FROM_R], float)
    assert table.iloc[:, 1:].to_numpy(float) == approx(expected, rel=1e-6, nan_ok=True)


@pytest.mark.parametrize(("weights", "times"), [({"counts": "twice"}, 2), ({"survey": "sw"}, 1)])
def test_events_are_counts_of_rows_under_any_weights(weights, times):
    results = logistic(weights=weights, errors="robust")
    assert (results.odds_ratios.rows, results.odds_ratios.events) == (299 * times, 162 * times)
    assert results.odds_ratios.terms[1].events == 51 * times
    assert sum(tenth.rows for tenth in results.validation.tenths) == 299 * times


def test_terms_that_cannot_be_read_alone_are_said_to_be():
    warned = [
        "one at a time" in prose(logistic(f), "odds")
        for f in (FORMULA, "yes ~ g * x", "yes ~ g + bs(x, df=4)")
    ]
    assert warned == [False, True, True]
    data = pd.read_csv(PANEL).assign(x=lambda d: d.x.where(d.week > 1))
    with_blanks = run("yes ~ x", data, family="logistic", variables={"x": {"missing": "indicator"}})
    assert not with_blanks.odds_ratios.joint


def test_with_no_intercept_a_levels_odds_are_not_called_a_ratio():
    assert [term.term for term in logistic("yes ~ 0 + g + x").odds_ratios.terms] == ["x"]


@pytest.mark.parametrize(("keys", "key"), [({"focus": "g"}, "odds"), ({"validation": {}}, "predictions")])
def test_they_are_in_the_appendix_unless_the_question_is_prediction(keys, key):
    sections = compose(logistic(**keys)).sections
    places = [s for s in sections for b in s.blocks if getattr(b, "name", "") in ("gains", "odds ratios")]
    assert [(place.key, place.appendix) for place in places] == [(key, key == "odds")] * 2


@pytest.mark.parametrize("seed", [0, 1])
def test_tied_chances_are_ordered_neither_by_fold_nor_by_row(seed):
    data = pd.DataFrame({"plan": ["a"] * 300 + ["b"] * 700, "left": [1] * 180 + [0] * 750 + [1] * 70})
    found = run("left ~ plan", data.sample(frac=1, random_state=seed), family="logistic").validation
    assert [tenth.actual for tenth in found.tenths] == approx([0.6] * 3 + [0.1] * 7)
    assert [tenth.lift for tenth in found.tenths] == approx([2.4] * 3 + [0.4] * 7)
    assert [tenth.found for tenth in found.tenths[2::7]] == approx([180 / 250, 1])


def test_a_category_of_noise_shows_no_gain():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"shop": [f"s{i % 100}" for i in range(2000)], "left": rng.integers(2, size=2000)})
    tenths = run("left ~ shop", data, family="logistic").validation.tenths
    # Ranked by the fit to all the rows, the first tenth would have about 0.69.
    assert tenths[0].actual == approx(0.5, abs=0.1)


def test_tenths_follow_a_refit_on_each_half():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=4000), "half": ["a", "b"] * 2000})
    data["left"] = (data.x + rng.logistic(size=4000) > 1).astype(int)
    data["chance"] = pd.concat(
        smf.logit("left ~ x", data.drop(test.index)).fit(disp=0).predict(test)
        for _, test in data.groupby("half")
    )
    expected = data.groupby(pd.qcut(-data.x, 10), observed=True)[["chance", "left"]].mean()
    results = run("left ~ x", data.drop(columns="chance"), family="logistic", validation={"group": "half"})
    gains = results.tables["gains"]
    assert list(gains["Actual share"]) == approx(list(expected.left))
    assert list(gains["Predicted chance"]) == approx(list(expected.chance), abs=0.002)
    assert f"is about {100 * results.validation.widest_gap:.1f} percentage points" in prose(
        results, "predictions"
    )
