"""With no focus: the shares and their ranges, themes, and what page 1 may call strongest. Synthetic data."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from scipy.special import expit

from reportgen.analysis.study import Study
from reportgen.data.engines import open_source
from reportgen.data.planning import make_plan
from reportgen.models.fit import fit_models
from reportgen.progress import silent
from reportgen.spec import load_spec
from reportgen.wording.plain_text import word_count
from reportgen.wording.summary import first_page_text
from tests.samples import prose, run


def correlated(n, count, rho, seed=0, slope=1.0):
    random = np.random.default_rng(seed)
    x = math.sqrt(rho) * random.normal(size=(n, 1)) + math.sqrt(1 - rho) * random.normal(size=(n, count))
    data = pd.DataFrame(x, columns=[f"x{i}" for i in range(count)])
    return data.assign(y=slope * x.mean(axis=1) + random.normal(size=n))


def shares_of(data, **keys):
    spec = load_spec({"formula": "y ~ .", **keys})
    with open_source(spec, data, silent) as source:
        study = Study(*fit_models(make_plan(spec, source.headers), source.parts))
        return {share.variables[0]: share for share in study.variation.with_ranges()}


def by_every_subset(data):
    correlations = data.corr().to_numpy()
    count = len(correlations) - 1
    shares = np.zeros(count)
    for size in range(1, count + 1):
        for members in map(list, itertools.combinations(range(count), size)):
            along = correlations[members, -1]
            r2 = along @ np.linalg.solve(correlations[np.ix_(members, members)], along)
            inside = np.isin(range(count), members)
            shares[inside] += r2 / (count * math.comb(count - 1, size - 1))
            shares[~inside] -= r2 / (count * math.comb(count - 1, size) or 1)
    return shares


@pytest.mark.parametrize(("count", "tolerance"), [(10, 1e-9), (13, 0.05)])
def test_shares_of_correlated_variables_are_the_average_over_all_orders(count, tolerance):
    data = correlated(200, count, 0.9)
    found = shares_of(data)
    assert [found[f"x{i}"].r2 for i in range(count)] == approx(by_every_subset(data), rel=tolerance)


@pytest.mark.parametrize("clustered", [False, True])
def test_the_range_of_a_share_covers_the_populations(clustered):
    variance = (1 + 3 * 0.5) / 4  # of the mean of the predictors, whose shares are equal
    truth = variance / (variance + 1) / 4
    covered, widths, estimates = [], [], []
    for seed in range(100):
        data, keys = correlated(300, 4, 0.5, seed), {}
        if clustered:
            shared = correlated(50, 4, 0.5, seed + 100).iloc[data.index % 50].to_numpy()
            data = ((data + shared) / math.sqrt(2)).assign(site=data.index % 50)
            keys = {"errors": {"cluster": "site", "kind": "CR1"}}
        shares = shares_of(data, **keys).values()
        covered += [share.low <= truth <= share.high for share in shares]
        widths += [share.high - share.low for share in shares]
        estimates += [share.r2 for share in shares]
    assert np.mean(covered) > 0.92
    assert np.mean(widths) < 1.3 * 3.92 * np.std(estimates)


def test_counts_give_the_range_of_the_rows_that_they_stand_for():
    data = correlated(100, 3, 0.3).assign(copies=lambda d: 1 + d.index % 3)
    counted = shares_of(data, weights={"counts": "copies"})["x0"]
    repeated = shares_of(data.loc[data.index.repeat(data.copies)].drop(columns="copies"))["x0"]
    assert (counted.low, counted.high) == approx((repeated.low, repeated.high))


def test_ten_predictors_that_cannot_be_told_apart_are_one_theme():
    data = correlated(200, 10, 0.9)
    results = run("y ~ .", data, errors="classical")
    [theme] = results.details.drivers
    fitted = smf.ols("y ~ " + " + ".join(data.columns[:-1]), data).fit()
    change = theme.effect.change
    moves = data.cov()[change.variable].drop("y") / data[change.variable].var() * change.size
    expected = fitted.t_test([0, *moves])
    assert (len(theme.variables), theme.clear) == (10, True)
    assert theme.p_value == approx(fitted.f_pvalue, rel=1e-6, abs=0)
    assert theme.share.estimate == approx(fitted.rsquared)
    assert [theme.effect.ci_low, theme.effect.ci_high] == approx(expected.conf_int()[0])
    assert "hard to say how much of the link belongs to each" in prose(results, "answer")


def test_a_theme_moves_a_chance_by_the_average_difference_in_predictions():
    data = correlated(400, 4, 0.97)
    data["y"] = (np.random.default_rng(1).random(400) < expit(data.x0 + data.x1) / 2 + 0.25) * 1
    [theme] = run("y ~ .", data, family="logistic").details.drivers
    fitted, change = smf.logit("y ~ x0 + x1 + x2 + x3", data).fit(disp=0), theme.effect.change
    moved = data + data.cov()[change.variable] / data[change.variable].var() * change.size
    assert theme.effect.estimate == approx((fitted.predict(moved) - fitted.predict(data)).mean(), rel=1e-5)


def test_no_theme_where_nothing_is_linked_or_the_data_can_tell():
    assert not run("y ~ .", correlated(200, 10, 0.9, slope=0)).details.clear
    data = correlated(3000, 3, 0.8, slope=0).assign(y=lambda d: d.y + d.x0)
    assert [driver.variables for driver in run("y ~ .", data).details.clear] == [("x0",)]


@pytest.mark.parametrize(("slope", "said"), [(1.03, False), (2, True)])
def test_a_link_is_the_strongest_only_where_it_clearly_is(slope, said):
    data = correlated(300, 2, 0, slope=0).assign(y=lambda d: d.y + slope * d.x0 + d.x1)
    text = prose(run("y ~ x0 + x1", data))
    assert ("The best predictor is “x0”" in text) == said
    assert ("their order is uncertain" in text) != said


def test_page_one_keeps_to_250_words_with_long_names_and_many_levels():
    random, data = np.random.default_rng(0), correlated(1500, 8, 0.1, slope=4)
    for i in range(3):
        codes = random.integers(0, 15, len(data))
        data[f"c{i}"] = [f"north and west sales district number {code}" for code in codes]
        data["y"] += codes / 4
    names = {column: f"score_on_the_{column}_part_of_the_annual_survey" for column in data}
    text = first_page_text(run(f"{names['y']} ~ .", data.rename(columns=names)))
    assert word_count([text]) <= 250
    assert "Probably" in text
