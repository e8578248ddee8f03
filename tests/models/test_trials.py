"""Successes out of trials, against tests/reference/trials.R and against a row for each trial."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reportgen
from benchmarks.trials import coverage
from reportgen.wording.report import compose
from tests.samples import ROOT, check, prose, refusal

DATA = pd.read_csv(ROOT / "tests" / "reference" / "synthetic-trials.csv")
FROM_R = json.loads((ROOT / "tests" / "reference" / "trials.json").read_text())
KEYS = {"family": "logistic", "trials": "n"}
SPEC = {"formula": "s ~ x + g", **KEYS}


def analyze(data=DATA, **keys):
    return reportgen.analyze(SPEC | keys, data)


def with_cell(**cells):
    data = DATA.astype({"s": float, "n": float})
    for column, value in cells.items():
        data.loc[4, column] = value
    return data


@pytest.mark.parametrize("name", FROM_R["models"])
def test_it_equals_glm(name):
    expected = dict(FROM_R["models"][name])
    results = analyze(**expected.pop("spec"))
    model = results.to_dict()["models"][0]
    for key, theirs in expected.items():
        ours = model[key] if key in model else [row[key] for row in model["coefficients"]]
        assert ours == approx(theirs, rel=1e-4 if key == "p_value" else 1e-5), key
    assert compose(results).sections


def test_effects_are_averaged_over_trials_and_plain_figures_are_totals():
    results = analyze(focus="g", errors="classical")
    effects = results.answer.effects
    assert [each.estimate for each in effects] == approx(FROM_R["effect"]["estimate"], rel=1e-5)
    assert [each.amount.low for each in effects] == approx(FROM_R["effect"]["low"], rel=1e-4)
    totals = DATA.groupby("g")[["s", "n"]].sum()
    groups = results.details.plain.groups
    assert [group.mean for group in groups] == approx(list(totals.s / totals.n))
    assert [group.trials for group in groups] == list(totals.n)
    assert results.outcome.mean == approx(DATA.s.sum() / DATA.n.sum())


def test_odds_ratios_and_gains_count_trials():
    results = analyze()
    odds, totals = results.odds_ratios, DATA.groupby("g")[["n", "s"]].sum()
    assert (odds.rows, odds.events) == (DATA.n.sum(), DATA.s.sum())
    assert [[term.rows, term.events] for term in odds.terms if term.level] == totals.to_numpy().tolist()
    tenths = results.validation.tenths
    assert sum(tenth.rows for tenth in tenths) == DATA.n.sum()
    assert sum(tenth.rows * tenth.actual for tenth in tenths) == approx(DATA.s.sum(), rel=1e-3)
    assert tenths[0].actual > 2 * tenths[-1].actual


def test_it_equals_a_row_for_each_trial():
    each = DATA.loc[DATA.index.repeat(DATA.n)]
    each = each.assign(s=1 * (each.groupby(level=0).cumcount() < each.s)).reset_index(drop=True)
    keys = {"focus": "x", "errors": "classical"}
    ours, theirs = analyze(**keys).answer, analyze(each, trials=None, **keys).answer
    assert (ours.estimate, ours.ci_low) == approx((theirs.estimate, theirs.ci_low), rel=1e-5)


def test_predictions_are_chances_and_need_no_trials():
    case = {"x": 1, "g": "b"}
    [scenario] = analyze(errors="classical", scenarios=[{"name": "one", "values": case}]).scenarios
    assert [scenario.prediction, scenario.low, scenario.high] == approx(FROM_R["chance"], rel=1e-5)
    for new in (case, case | {"n": 0}):
        made = reportgen.predict(SPEC | {"errors": "classical"}, pd.DataFrame([new]), DATA)
        assert list(made.loc[0, ["prediction", "low", "high"]]) == approx(FROM_R["chance"], rel=1e-5)


@pytest.mark.parametrize("name", ["classical", "HC0", "clustered"])
def test_statsmodels_gives_the_same(name):
    expected = FROM_R["models"][name]
    fit = reportgen.to_statsmodels(SPEC | expected["spec"], DATA)
    assert list(fit.params) == approx(expected["estimate"], rel=1e-6)
    assert list(fit.bse) == approx(expected["std_error"], rel=1e-5)
    assert (fit.aic, fit.deviance) == approx((expected["aic"], expected["deviance"]))
    assert fit.predict(pd.DataFrame({"x": [1], "g": ["b"]}))[0] == approx(FROM_R["chance"][0])


@pytest.mark.parametrize("rows", [10, 120])
def test_the_default_range_allows_for_extra_spread(rows):
    default, binomial = coverage(rows, rho=0.03, unevenness=0.7, draws=200)
    assert 0.92 <= default < 1
    assert binomial < 0.6


def test_classical_errors_under_extra_spread_are_named():
    assert check(analyze(focus="x", errors="classical"), "stated_errors").spec_lines == "errors: robust"


def test_columns_made_from_the_successes_are_not_asked_about():
    data = DATA.assign(failed=DATA.n - DATA.s, rate=(DATA.s / DATA.n).round(2))
    ours, plain = analyze(data, focus="x"), analyze(focus="x")
    assert ours.verdict.grade == plain.verdict.grade
    assert not {"failed", "rate"} & {each.variable for each in ours.refits}


def test_each_group_has_its_own_totals():
    results = analyze(formula="s ~ x", by="g")
    totals = DATA.groupby("g").n.sum()
    assert [group.results.outcome.trials.total for group in results.groups] == list(totals)


def test_a_private_report_draws_no_row():
    assert analyze(formula="s ~ x").relation[0].name == "rows"
    results = analyze(formula="s ~ x", report={"private": True})
    assert len(results.relation[0].x) <= len(DATA) / 10
    assert compose(results).sections


def test_a_shortlist_shows_shares_and_is_not_led_by_rows_of_few_trials(tmp_path):
    DATA.assign(n=DATA.n.where(DATA.index > 0, 0), s=DATA.s.where(DATA.index > 0, 0)).to_csv(
        tmp_path / "new.csv"
    )
    for source in ({}, {"data": tmp_path / "new.csv"}):
        results = analyze(shortlist={"pick": "above", "rows": 10, "show": ["n"], **source})
        rows = results.shortlist.rows
        sizes = [(row.actual - row.prediction) * row.values[0] ** 0.5 for row in rows]
        assert sizes == sorted(sizes, reverse=True)
        assert list(results.tables["shortlist"]["Actual"]) == approx([row.actual for row in rows])


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"s": 9, "n": 8}, "'s' is 9 in row 5. That is more successes than its 8 trials"),
        ({"s": 1, "n": 0}, "more successes than its 0 trials"),
        ({"s": -1}, "'s' is -1 in row 5. Successes cannot be negative"),
        ({"s": 0.25}, "round(SHARE * TRIALS)"),
        ({"n": -3}, "'n' is -3 in row 5. Trials are counted"),
        ({"n": 700.5}, "'n' is 700.5 in row 5. Trials are counted"),
    ],
)
def test_impossible_counts_are_refused_unless_filtered_out(cells, words):
    data = with_cell(**cells)
    assert words in refusal("s ~ x", data, **KEYS)
    assert analyze(data.assign(bad=data.index == 4), filter="bad == 0").data.used == len(DATA) - 1


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({"s": 0, "n": 0}, "1 with a zero in “n”"),
        ({"s": np.nan}, "1 with no value for “s”"),
        ({"n": np.nan}, "1 with no value for “n”"),
    ],
)
def test_rows_with_no_share_are_left_out_and_counted(cells, words):
    results = analyze(with_cell(**cells))
    assert words in " ".join(prose(results, "answer").split())
    assert results.model.deviance == approx(analyze(DATA.drop(4)).model.deviance)


@pytest.mark.parametrize(
    ("formula", "keys", "words"),
    [
        ("s ~ x", {"trials": "n"}, "needs 'family: logistic'"),
        ("s ~ x", KEYS | {"weights": "n"}, "Remove 'weights'"),
        ("s ~ x", KEYS | {"trials": "g"}, "must be a number"),
        ("s ~ x", KEYS | {"trials": "m"}, "no column 'm'"),
        ("n ~ x", KEYS, "Put the successes left"),
        ("s ~ x + s", KEYS, "is also a predictor"),
        ("s ~ x", KEYS | {"filter": "x > 2.05"}, "too few"),
        ("s ~ x", {"family": "logistic"}, "add 'trials: COLUMN'"),
        ("I(s / n) ~ x", {"family": "logistic", "weights": "n"}, "add 'trials: COLUMN'"),
        ("cbind(s, n - s) ~ x", {"family": "logistic"}, "'trials: COLUMN'"),
        ("Surv(n, s) ~ x", {}, "'exposure'"),
        ("s ~ x + (1 | shop)", {}, "errors: {cluster: shop}"),
        ("s ~ (1 | shop)", {}, "errors: {cluster: shop}"),
        ("s ~ (1 | shop/g) + x", {}, "errors: {cluster: shop}"),
        ("s ~ x + (1 + x || shop)", {}, "x * C(shop)"),
        ("s ~ x + (0 + x | shop)", {}, "x * C(shop)"),
        ("s ~ x", {"family": "ordinal"}, "I(rating >= 4)"),
        ("s ~ x", {"family": "multinomial"}, "one level at a time"),
        ("s ~ x", {"family": 'binomial(link = "logit")'}, "'trials: COLUMN'"),
        ("s ~ x", {"family": "gaussian"}, "'family: linear'"),
        ("s ~ x", {"family": "probit"}, "'family: logistic'"),
        ("s ~ x", {"family": "Gamma"}, "'family: poisson'"),
        ("s ~ x", {"family": "cox"}, "no survival models"),
        ("s ~ x", {"family": "negbin"}, "'family: negative_binomial'"),
        ("s ~ x", {"family": "Negative Binomial"}, "'family: negative_binomial'"),
    ],
)
def test_a_message_says_what_to_write(formula, keys, words):
    assert words in refusal(formula, DATA, **keys)


def test_a_row_for_each_arm_is_told_how_to_go_on():
    arms = DATA.groupby("g", as_index=False)[["s", "n"]].sum()
    assert "weights: {counts: COLUMN}" in refusal("s ~ g", arms, **KEYS)


def test_a_bar_in_a_function_still_means_or():
    flags = DATA.assign(a=1 * (DATA.x > 1), b=1 * (DATA.g == "b"))
    assert len(analyze(flags, formula="s ~ I((a | b) & n > 3)").model.coefficients) == 2


def test_further_outcomes_take_the_trials_only_if_they_are_logistic():
    data = DATA.assign(half=DATA.s // 2, cost=DATA.x + DATA.index % 7)
    results = analyze(data, focus="x", outcomes=["half", {"name": "cost", "family": "linear"}])
    found = {each.name: each.results.answer.estimate for each in results.outcomes}
    assert found["half"] == approx(analyze(data, formula="half ~ x + g", focus="x").answer.estimate)
    linear = reportgen.analyze({"formula": "cost ~ x + g", "focus": "x"}, data)
    assert found["cost"] == approx(linear.answer.estimate)
