"""Page 1 says what a reader would have to ask: which group, which way, and why two figures differ."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from reportgen.results import Range
from reportgen.wording.phrases import Phrases
from reportgen.wording.report import compose
from tests.samples import prose, run
from tests.wording.small_studies import CHANGE, confounded, grades, page


@pytest.mark.parametrize("focus", ["x", "dose"])
@pytest.mark.parametrize("slope", [-3, 3])
def test_plain_figures_that_point_the_other_way_say_so(focus, slope):
    data = confounded(slope)
    results = run(f"y ~ {focus} + z", data[["y", focus, "z"]], focus=focus)
    reverses = smf.ols(f"y ~ {focus}", data).fit().params[focus] * results.answer.estimate < 0
    assert reverses == (slope < 0)
    assert ("These plain figures point the other way" in page(results)) == reverses


@pytest.mark.parametrize("slope", [-3, 3])
def test_plain_figures_that_rank_the_groups_otherwise_say_so(slope):
    rng = np.random.default_rng(0)
    rank = np.arange(600) % 3
    data = pd.DataFrame({"shop": np.array(["east", "north", "west"])[rank], "z": rank + rng.normal(size=600)})
    data["y"] = 50 + rank + slope * data.z + rng.normal(size=600)
    text = page(run("y ~ shop + z", data, focus="shop"))
    assert ("put the groups in a different order" in text) == (slope < 0)


def before_and_after(ours, theirs, sites=("pilot", "other")):
    data = pd.DataFrame({"site": np.resize(sites, 600), "week": np.repeat([0, 1], 300)})
    noise = np.random.default_rng(0).normal(size=300)
    return data.assign(y=50 + data.week * np.where(data.site == "pilot", ours, theirs) + np.tile(noise, 2))


@pytest.mark.parametrize(
    ("ours", "theirs", "said"),
    [
        (5, 2, "rose more for “pilot” than for “other” (a difference of 3.0)"),
        (2, 5, "rose less for “pilot” than for “other” (a difference of 3.0)"),
        (-5, -2, "fell more for “pilot” than for “other” (a difference of 3.0)"),
        (-2, -5, "fell less for “pilot” than for “other” (a difference of 3.0)"),
        (1, -2, "was 3.0 higher for “pilot”"),
        (-1, 2, "was 3.0 lower for “pilot”"),
    ],
)
def test_a_change_is_told_as_each_group_moved(ours, theirs, said):
    assert f"the figure {said}" in page(run("y ~ 1", before_and_after(ours, theirs), change=CHANGE))


@pytest.mark.parametrize("move", [5, -5])
def test_an_unclear_change_has_its_range_in_the_same_words(move):
    data = before_and_after(1.02 * move, move)
    low, high = sorted(smf.ols("y ~ site * week", data).fit().conf_int().iloc[-1] * np.sign(move))
    results = run("y ~ 1", data, change=CHANGE, errors="classical")
    assert f"between {-low:.2f} smaller and {high:.2f} larger than the other group" in page(results)


@pytest.mark.parametrize(
    ("sites", "group", "said"),
    [
        (("pilot", "other"), "site == 'pilot'", "for “pilot” than for “other”"),
        (("pilot", "other"), "site != 'other'", "for “pilot” than for “other”"),
        (("pilot", "east", "west"), "site == 'pilot'", "for “pilot” than in the comparison group"),
    ],
)
def test_a_comparison_group_that_is_one_level_goes_by_its_name(sites, group, said):
    assert said in page(run("y ~ 1", before_and_after(5, 2, sites), change=CHANGE | {"group": group}))


def test_rows_that_each_have_their_own_time_are_not_joined_by_lines():
    data = before_and_after(5, 2)
    data["week"] = data.week - np.random.default_rng(1).random(600) * 0.9
    spec = {"formula": "y ~ 1", "change": CHANGE, "data": {"time": "week"}}
    results = reportgen.analyze(spec, data.iloc[::3])
    assert [len(mark.x) for mark in next(iter(compose(results).charts())).marks if mark.kind == "line"] == [
        2,
        2,
    ]


@pytest.mark.parametrize(("constant", "said"), [(0, "there was 0%"), (1, "there was 100%")])
def test_a_level_with_one_result_is_said_to_have_had_it(constant, said):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"tree": np.resize(["fir", "oak", "pine"], 300), "hurt": rng.integers(2, size=300)})
    data.loc[data.tree == "fir", "hurt"] = constant
    assert said in page(run("hurt ~ tree", data, family="logistic"))


@pytest.mark.parametrize("base", [0, -5])
def test_how_often_a_yes_or_no_is_right_is_given_only_if_it_beats_a_guess(base):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=4000)})
    data["paid"] = (base + (1 if base else 2) * data.x + rng.logistic(size=4000) > 0).astype(int)
    results = run("paid ~ x", data, family="logistic", validation={"folds": 5})
    right = ((smf.logit("paid ~ x", data).fit(disp=0).predict() > 0.5) == data.paid).mean()
    assert results.validation.held_out.right == approx(right, abs=0.005)
    assert (f"it was right {right:.0%} of the time" in page(results)) == (not base)
    assert ("It is best used for ranking" in page(results)) == bool(base)


def test_probably_is_explained_only_on_a_page_that_says_it():
    data = confounded(3)
    assert "“Probably” means" in page(run("y ~ x + z", data, focus="x"))
    assert "robabl" not in page(run("y ~ x + z", data, validation={"folds": 5}))


def test_the_drivers_bars_are_their_shares_against_the_largest():
    results = run("y ~ x + dose + z", confounded(1))
    shares = [driver.share.estimate for driver in results.details.clear]
    bars = next(iter(compose(results).charts())).bars
    assert [bar.text for bar in bars] == [f"{100 * share / shares[0]:.0f}" for share in shares]


@pytest.mark.parametrize(("bend", "said"), [(1, "too low"), (-1, "too high")])
def test_a_straight_line_through_a_curve_is_said_to_miss_at_both_ends(bend, said):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.uniform(-1, 1, 600)})
    data["y"] = 3 * data.x + 3 * bend * data.x**2 + rng.normal(0, 0.5, 600)
    assert f"{said} at the smallest and largest values of “x”" in page(run("y ~ x", data, validation={}))


def test_a_rate_is_tested_against_one_overall_rate_on_every_page():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=2000), "years": rng.uniform(1, 20, 2000)})
    data["claims"] = rng.poisson(data.years * np.exp(0.5 * data.x))
    results = run("claims ~ x", data, family="poisson", exposure="years", validation={})
    one_rate = data.years * data.claims.sum() / data.years.sum()
    assert results.validation.guessing.mean_miss == approx((data.claims - one_rate).abs().mean(), rel=0.01)
    assert "guess based on “years” alone" in page(results)
    assert "guessing the average" not in prose(results).lower()


@pytest.mark.parametrize(("matters", "said"), [(5, "and this one clearly is"), (20, "may be under 20")])
def test_a_clear_difference_is_set_against_the_one_that_matters(matters, said):
    keys = {"focus": "zone", "filter": "zone != 'north'", "matters": matters}
    assert said in page(run("price ~ zone + area + rooms", **keys))


def test_an_estimate_that_rounds_to_one_keeps_its_own_decimal():
    noise = np.random.default_rng(0).normal(0, 40, 50)
    data = pd.DataFrame({"arm": np.repeat(["a", "b"], 50), "y": np.r_[noise, noise + 0.66]})
    text = page(run("y ~ arm", data, variables={"y": {"unit": "murders per million"}}))
    assert "0.7 murders per million higher" in text


def test_rows_with_no_group_are_counted_but_not_compared():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"grade": ["ninth", "tenth"] * 200 + [None] * 20, "x": rng.normal(size=420)})
    data["y"] = np.where(data.grade.isna(), 9, 2) * data.x + rng.normal(size=420)
    results = run("y ~ x", data, by="grade")
    assert not results.groups_differ
    assert "400 of 420 rows were used. Left out: 20 that" in page(results)


def test_a_formula_suggested_for_a_change_builds():
    data = before_and_after(5, 2).assign(y=lambda d: np.exp(d.y / 3 - 15))
    [lines] = re.findall(r"formula: (log.*)", str(run("y ~ 1", data, change=CHANGE)))[:1]
    assert run(lines, data, change=CHANGE).answer.effect.percent.estimate == approx(np.e - 1)


def test_two_columns_with_the_same_levels_are_each_named():
    rng = np.random.default_rng(0)
    modes = ["verbal", "visual"]
    data = pd.DataFrame({"report": np.resize(modes, 200), "task": np.repeat(modes, 100)})
    data["time"] = 10 + 5 * (data.report == data.task) + rng.normal(size=200)
    text = page(run("time ~ report * task", data, focus="report:task"))
    assert "Looking only at rows where “task” is “verbal”" in text and "where “report” is “visual”" in text


@pytest.mark.parametrize(("after", "line"), [("year > 1998", 1998.5), ("year >= 2007", 2006.5)])
def test_the_chart_puts_the_change_where_the_spec_does(after, line):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"near": np.resize([0, 1], 400), "year": np.repeat([1995, 1998, 2007, 2011], 100)})
    spec = {"formula": "y ~ 1", "data": {"time": "year"}, "change": {"group": "near == 1", "after": after}}
    assert reportgen.analyze(spec, data.assign(y=rng.normal(size=400))).details.start == line


def test_a_row_with_a_blank_of_its_own_is_not_said_to_lack_an_earlier_period():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"t": range(60), "mail": rng.normal(size=60), "cost": rng.normal(size=60)})
    data.loc[59, "mail"] = None
    text = page(reportgen.analyze({"formula": "diff(cost) ~ diff(mail)", "data": {"time": "t"}}, data))
    assert "Left out: 1 with no earlier period to compare with and 1 with no value for" in text


@pytest.mark.parametrize("validation", [{"folds": 5}, {"folds": 5, "time": "week"}])
def test_a_test_on_fewer_rows_than_were_used_says_why(validation):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"week": np.arange(1200), "x": rng.normal(size=1200)})
    data["y"] = (data.x + rng.logistic(size=1200) > 0).astype(int)
    results = run("y ~ x", data, family="logistic", validation=validation)
    fewer = sum(tenth.rows for tenth in results.validation.tenths) < len(data)
    assert fewer == ("time" in validation)
    assert ("the earliest were only used to build the model" in page(results)) == fewer


def test_a_range_that_ends_where_a_difference_starts_to_matter_says_so():
    data = grades([50, 54], [200, 200])
    low = smf.ols("pay ~ grade", data).fit().conf_int().loc["grade", 0]
    text = page(run("pay ~ grade", data, focus="grade", errors="classical", matters=f"{low + 0.001:.3f}"))
    assert "Even the low end of that range is roughly large enough" in text


@pytest.mark.parametrize(
    ("label", "said"), [("a poor result", "“a poor result”:"), ("good or poor result", "being “Poor”")]
)
def test_an_outcome_whose_label_holds_its_level_does_not_repeat_it(label, said):
    data = confounded(1).assign(result=lambda t: np.where(t.y > t.y.median(), "Poor", "Good"))
    results = run(
        "result ~ x", data[["result", "x"]], family="logistic", variables={"result": {"label": label}}
    )
    assert said in page(results)


@pytest.mark.parametrize("name", ["mild", "a case with a very long name " * 12])
def test_a_scenario_is_printed_even_where_page_1_has_no_room(name):
    data = confounded(1)
    scenarios = [{"name": f"{name} {dose}", "values": {"dose": dose}} for dose in (0.5, 1, 1.5)]
    results = run("y ~ dose", data[["y", "dose"]], scenarios=scenarios)
    blocks = [block for section in compose(results).sections for block in section.blocks]
    tables = [each for each in blocks if getattr(each, "name", "").endswith("scenarios") and each.printed]
    assert [len(table.rows) for table in tables] == [3]


def test_an_unclear_answer_says_that_a_difference_that_matters_is_not_ruled_out():
    text = page(run("pay ~ grade", grades([50, 50.1], [30, 30]), focus="grade", matters="1"))
    assert re.search(r"which the analyst puts at 1(\.0+)?, is not ruled out", text)


def test_medians_that_point_the_other_way_say_so():
    spread = np.random.default_rng(0).exponential(10, 2000)
    data = pd.DataFrame({"grade": np.repeat([1, 2], 2000), "pay": np.r_[60 - spread, 42 + spread]})
    assert "The medians (the middle values) point the other way" in page(
        run("pay ~ grade", data, focus="grade")
    )


def test_a_filter_that_keeps_the_known_values_says_so():
    data = confounded(1)
    data.loc[:49, "z"] = np.nan
    text = page(run("y ~ x", data, filter="not missing(z) and dose < 1.5"))
    assert "only data where the value for “z” is not missing and “dose” is under 1.5" in text


def test_a_refit_is_rounded_as_the_answer_is():
    words = Phrases(run("y ~ x", confounded(0)[["y", "x"]]))
    answer = words.results.answer.effect
    for shift in np.linspace(-0.6, 0.6, 13):
        moved = Range(*(end + shift for end in vars(answer.amount).values()))
        places = [len(words.size(each).partition(".")[2]) for each in (answer, replace(answer, amount=moved))]
        assert places[0] == places[1]


def test_a_level_whose_counts_point_the_other_way_from_its_odds_ratio_says_so():
    for slope, disagrees in ((-3, True), (3, False)):
        data = confounded(slope)
        data["y"] = (data.y + np.random.default_rng(1).logistic(size=600) > data.y.median()) * 1
        results = run("y ~ x + z + dose", data, family="logistic", focus="x")
        assert ("they can point the other way" in prose(results, "odds")) == disagrees
