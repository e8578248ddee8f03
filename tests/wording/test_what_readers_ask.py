"""Page 1 says what a reader would have to ask: which group, which way, and why two figures differ."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from reportgen.wording.report import compose
from tests.samples import prose, run

CHANGE = {"group": "site == 'pilot'", "after": "week > 0"}


def page(results):
    return " ".join(prose(results, "answer").split())


def confounded(slope):
    """`x` raises `y`. With a negative slope on `z`, which moves with it, the plain figures fall."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.integers(2, size=600), "dose": rng.uniform(0, 2, 600)})
    data["z"] = data.x + data.dose + rng.normal(size=600)
    return data.assign(y=50 + data.x + data.dose + slope * data.z + rng.normal(size=600))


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
    assert f"between {-low:.2f} less and {high:.2f} more" in page(results)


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
    assert ("Asked for a plain yes or no" in page(results)) == (not base)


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


def grades(means, sizes):
    """Each grade's rows have exactly its mean."""
    noise = np.random.default_rng(0)
    parts = []
    for grade, (mean, size) in enumerate(zip(means, sizes, strict=True), 1):
        misses = noise.normal(0, 4, size)
        parts.append(pd.DataFrame({"grade": grade, "pay": mean + misses - misses.mean()}))
    return pd.concat(parts, ignore_index=True)


SMALL_ENDS = {"means": [47, 48.5, 50, 50, 50.5], "sizes": [12, 200, 600, 300, 15]}


@pytest.mark.parametrize("order", [[1, 2, 3, 4, 5], [5, 4, 3, 2, 1]])
def test_a_wide_gap_between_small_groups_gives_way_to_the_clearest(order):
    data = grades(**SMALL_ENDS)
    data["grade"] = pd.Categorical(data.grade.astype(str), list(map(str, order)), ordered=True)
    text = page(run("pay ~ grade", data, focus="grade"))
    assert re.search(r"1\.50? higher where “grade” is 3 than where it is 2", text)
    assert "The wider gaps are less certain" in text
    assert "Rely on the gap between the highest and the lowest" not in text


def test_a_wide_gap_that_holds_leads_the_page():
    text = page(run("pay ~ C(grade)", grades([44, 48, 50, 50, 55], [50] * 5), focus="grade"))
    assert "highest where “grade” is 5 (55.0), and lowest where it is 1 (44.0)" in text


@pytest.mark.parametrize(
    "keys",
    [
        {"formula": "pay ~ C(grade)", "variables": {"grade": {"reference": 3}}},
        {"formula": "pay ~ C(grade, Treatment(3))"},
    ],
)
def test_each_level_is_compared_with_a_stated_reference(keys):
    text = page(run(data=grades(**SMALL_ENDS), focus="grade", **keys))
    assert "compared with group 3, 3.0 lower for group 1 and 1.5 lower for group 2" in text
    assert "no clear difference for group 4 or for group 5" in text


def test_levels_that_a_headline_has_no_room_for_are_counted():
    data = grades([50, 50, 50, 50, 50, 54, 55, 56, 57, 58, 59], [60] * 11)
    results = run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"reference": 1}})
    text = page(results)
    assert "8.0 higher for group 10 and 9.0 higher for group 11" in text
    assert "also clear for 4 other categories" in text
    assert "no clear difference for 4 other categories" in text


def sites_over_time(each_side, periods=20):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        [(shop, week) for shop in range(2 * each_side) for week in range(periods)], columns=["shop", "week"]
    )
    data["week"] -= periods // 2 - 1
    data["site"] = np.where(data.shop < each_side, "pilot", "other")
    return data.assign(y=50 + 5 * (data.site == "pilot") * (data.week > 0) + rng.normal(size=len(data)))


def changed_over_time(data):
    return reportgen.analyze({"formula": "y ~ 1", "change": CHANGE, "data": {"time": "week"}}, data)


@pytest.mark.parametrize("each_side", [1, 15])
def test_a_change_in_a_single_series_needs_care(each_side):
    results = changed_over_time(sites_over_time(each_side))
    assert results.grade == ("care" if each_side == 1 else "solid")
    assert ("a single before-and-after comparison" in page(results)) == (each_side == 1)


@pytest.mark.parametrize("periods", [2, 20])
def test_two_periods_are_said_not_to_test_the_trends(periods):
    results = changed_over_time(sites_over_time(30, periods))
    assert ("This report cannot confirm that" in page(results)) == (periods == 2)


def test_a_change_that_grows_is_said_to_vary():
    data = sites_over_time(15)
    data["y"] += (data.site == "pilot") * data.week.clip(lower=0)
    assert "varies over time" in page(changed_over_time(data))
    assert "varies over time" not in page(changed_over_time(sites_over_time(15)))


def test_a_difference_that_depends_on_a_control_is_given_at_each_of_its_levels():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"plan": np.resize(["a", "b"], 900), "zone": np.repeat(["east", "north", "west"], 300)}
    )
    data["y"] = (
        50 + (data.plan == "b") * data.zone.map({"east": 2, "north": 5, "west": 9}) + rng.normal(size=900)
    )
    found = next(each for each in run("y ~ plan + zone", data, focus="plan").checks if each.name == "bend")
    means = data.groupby(["zone", "plan"]).y.mean().unstack()
    assert {each.at: each.estimate for each in found.effects} == approx((means.b - means.a).to_dict())


def test_a_date_of_birth_is_no_trend_that_explains_a_gap_in_age():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"team": rng.choice(["red", "blue"], 400), "season": rng.integers(5, size=400)})
    born = rng.normal(1980, 8, 400) + 4 * (data.team == "red")
    data["born"] = pd.to_datetime("1970-01-01") + pd.to_timedelta((365.25 * (born - 1970)).round(), "D")
    data["age"] = (2020 + data.season - born).round(1)
    assert "drift" not in {each.name for each in run("age ~ team + season", data, focus="team").checks}


@pytest.mark.parametrize("fades", [False, True])
def test_a_link_that_fades_over_time_is_given_for_the_later_half(fades):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=300), "week": np.arange(300)})
    data["y"] = data.x * (1.5 - fades * data.week / 200) + rng.normal(0, 0.7, 300)
    results = reportgen.analyze({"formula": "y ~ x", "focus": "x", "data": {"time": "week"}}, data)
    later = smf.ols("y ~ x", data[150:]).fit().params["x"]
    assert results.grade == ("care" if fades else "solid")
    assert (f"{later:.2f} higher in the later half" in page(results)) == fades


def test_one_lucky_link_among_several_is_not_called_clear():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 8)), columns=[*"abcdefg", "y"])
    formula = "y ~ a + b + c + d + e + f + g"
    fitted = smf.ols(formula, data).fit()
    data["y"] = fitted.resid + 2.3 * fitted.bse["a"] * data.a
    fitted = smf.ols(formula, data).fit()
    assert fitted.pvalues["a"] < 0.05 < fitted.f_pvalue
    text = page(run(formula, data, errors="classical"))
    assert "no clear link with any of the factors" in text
    assert "One factor came close to a clear link" in text


def test_a_range_that_is_much_widened_unasked_is_explained():
    rng = np.random.default_rng(0)
    school = np.arange(1200) // 40
    data = pd.DataFrame({"school": [f"s{each}" for each in school], "x": rng.normal(size=30)[school]})
    data["y"] = data.x + rng.normal(size=30)[school] + rng.normal(size=1200)
    assert "Rows with the same “school” tend to be alike" in page(run("y ~ x", data, focus="x"))


def test_two_earlier_periods_are_enough_to_see_the_groups_part():
    data = sites_over_time(100, periods=4)
    data["y"] += 2 * (data.site == "pilot") * data.week
    assert changed_over_time(data).verdict.reasons[0].code == "earlier_trends"


def test_a_focus_that_varies_within_each_period_is_no_series_that_drifts():
    rng = np.random.default_rng(0)
    week = np.arange(4000) // 100
    level, mix = rng.normal(size=(2, 40)).cumsum(axis=1)
    data = pd.DataFrame({"week": week, "x": 0.1 * mix[week] + rng.normal(size=4000)})
    data["y"] = 2 * data.x + 0.1 * level[week] + rng.normal(size=4000)
    results = reportgen.analyze({"formula": "y ~ x", "focus": "x", "data": {"time": "week"}}, data)
    assert "drift" not in {each.name for each in results.checks}


def test_a_range_that_ends_where_a_difference_starts_to_matter_says_so():
    data = grades([50, 54], [200, 200])
    low = smf.ols("pay ~ grade", data).fit().conf_int().loc["grade", 0]
    text = page(run("pay ~ grade", data, focus="grade", errors="classical", matters=f"{low + 0.001:.3f}"))
    assert "The low end of that range is about the smallest difference" in text


@pytest.mark.parametrize("keys", [{}, {"errors": "HC3"}])
def test_a_link_that_streaks_blur_is_given_within_periods(keys):
    rng = np.random.default_rng(0)
    year = np.arange(3000) // 100
    late = year >= 10
    data = pd.DataFrame({"year": 1990 + year, "home": 1 * (rng.random(3000) < 0.2 + 0.3 * late)})
    data["y"] = 50 + 0.5 * data.home + 4 * np.sin(year / 2.2) + rng.normal(size=3000)
    results = reportgen.analyze(
        {"formula": "y ~ home", "focus": "home", "data": {"time": "year"}, **keys}, data
    )
    found = next(each for each in results.checks if each.name == "linked_rows")
    assert found.kind == "by_period"
    assert found.cured.effect.estimate == approx(smf.ols("y ~ home + C(year)", data).fit().params["home"])


def test_the_only_events_of_a_small_group_are_not_unusual_rows():
    data = pd.DataFrame({"kind": np.repeat(["a", "b", "c"], [400, 400, 30])})
    data["y"] = np.r_[np.arange(400) % 4 == 0, np.arange(400) % 3 == 0, np.arange(30) < 2] * 1
    results = run("y ~ kind", data, focus="kind", family="logistic")
    assert "unusual_rows" not in {reason.code for reason in results.verdict.reasons}


def test_one_small_level_does_not_hide_a_plain_gap_between_others():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"site": np.arange(1200) // 100, "kind": rng.choice(list("abcde"), 1200)})
    data.loc[(data.site < 2) & (data.index % 10 == 0), "kind"] = "rare"
    data["y"] = 5 * (data.kind == "b") + rng.normal(size=12)[data.site] + rng.normal(size=1200)
    results = run("y ~ kind", data, focus="kind", errors={"cluster": "site"})
    assert results.answer.clear
    assert "mixed evidence" not in page(results)


@pytest.mark.parametrize(
    ("label", "said"), [("a poor result", "“a poor result”:"), ("good or poor result", "being “Poor”")]
)
def test_an_outcome_whose_label_holds_its_level_does_not_repeat_it(label, said):
    data = confounded(1).assign(result=lambda t: np.where(t.y > t.y.median(), "Poor", "Good"))
    results = run(
        "result ~ x", data[["result", "x"]], family="logistic", variables={"result": {"label": label}}
    )
    assert said in page(results)


@pytest.mark.parametrize("randomised", [False, True])
def test_a_gain_from_a_higher_price_is_to_be_tried_unless_prices_were_set_by_lot(randomised):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"price": rng.uniform(5, 15, 400)})
    data["sold"] = 900 * data.price**-0.4 * np.exp(rng.normal(0, 0.1, 400))
    results = run("log(sold) ~ log(price)", data, focus="price", revenue=True, randomised=randomised)
    assert ("Try a higher price on a small scale first" in page(results)) != randomised


@pytest.mark.parametrize("name", ["mild", "a case with a very long name " * 12])
def test_a_scenario_is_printed_even_where_page_1_has_no_room(name):
    data = confounded(1)
    scenarios = [{"name": f"{name} {dose}", "values": {"dose": dose}} for dose in (0.5, 1, 1.5)]
    results = run("y ~ dose", data[["y", "dose"]], scenarios=scenarios)
    blocks = [block for section in compose(results).sections for block in section.blocks]
    tables = [each for each in blocks if getattr(each, "name", "").endswith("scenarios") and each.printed]
    assert [len(table.rows) for table in tables] == [3]


@pytest.mark.parametrize("gap", [0, 6])
def test_groups_that_overlap_little_keep_a_direction_that_holds_where_they_meet(gap):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"plan": np.resize([0, 1], 600)})
    data["age"] = 2.4 * data.plan + rng.normal(size=600)
    data["y"] = 50 + gap * data.plan + data.age + rng.normal(size=600)
    assert ("Rely on the direction" in page(run("y ~ plan + age", data, focus="plan"))) == bool(gap)


def test_a_headline_against_a_reference_names_a_group_on_each_side():
    data = grades([50, 40, 41, 50, 53], [60] * 5)
    text = page(run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"reference": 1}}))
    assert "10 lower for group 2 and 3 higher for group 5" in text


def test_an_unclear_answer_says_that_a_difference_that_matters_is_not_ruled_out():
    text = page(run("pay ~ grade", grades([50, 50.1], [30, 30]), focus="grade", matters="1"))
    assert re.search(r"which the analyst puts at 1(\.0+)?, is not ruled out", text)


def test_medians_that_point_the_other_way_say_so():
    spread = np.random.default_rng(0).exponential(10, 2000)
    data = pd.DataFrame({"grade": np.repeat([1, 2], 2000), "pay": np.r_[60 - spread, 42 + spread]})
    assert "The medians (the middle values) point the other way" in page(
        run("pay ~ grade", data, focus="grade")
    )


def test_a_row_that_moves_overlapping_slopes_but_no_prediction_needs_no_care():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"a": rng.normal(size=200)})
    data["b"] = data.a + rng.normal(0, 0.02, 200)
    data["y"] = 10 + data.a + data.b + rng.normal(size=200)
    data.loc[0, ["b", "y"]] += [0.25, 4.5]
    results = run("y ~ a + b", data, validation={})
    assert results.diagnostics.influential[0].unusual
    assert "unusual_rows" not in {reason.code for reason in results.verdict.reasons}


def test_two_levels_on_either_side_of_the_reference_are_compared_too():
    data = grades([50, 47, 53], [60] * 3)
    text = page(run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"reference": 1}}))
    assert "There is also a clear gap between group 3 and group 2" in text


@pytest.mark.parametrize("slope", [-3, 1])
def test_an_open_question_keeps_the_plain_figures_and_says_if_only_the_size_is_open(slope):
    data = confounded(slope)[["y", "x", "z"]]
    results = run("y ~ x", data, focus="x")
    assert results.grade == "open"
    assert f"the average is {data.groupby('x').y.mean().max():.1f} where “x” is" in page(results)
    assert ("Both answers agree on the direction" in page(results)) == (slope > 0)


@pytest.mark.parametrize("keys", [{}, {"consider": ["ward"]}])
def test_a_trial_is_not_told_to_add_a_column_that_may_be_a_result(keys):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"arm": np.resize(["a", "b"], 400), "ward": rng.choice(["east", "west"], 400)})
    data["y"] = 50 + (data.arm == "b") + 3 * (data.ward == "east") + rng.normal(size=400)
    assert ("y ~ arm + ward" in repr(run("y ~ arm", data, focus="arm", randomised=True, **keys))) == bool(
        keys
    )


@pytest.mark.parametrize("seasonal", [0, 6])
def test_a_link_that_the_seasons_inflate_is_given_within_months(seasonal):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=1100)})
    summer = np.sin(data.day.dt.month / 2)
    data["ads"] = summer + rng.normal(size=1100)
    data["sales"] = 50 + data.ads + seasonal * summer + rng.normal(size=1100)
    found = [each for each in run("sales ~ ads", data, focus="ads").checks if each.name == "season"]
    within = smf.ols("sales ~ ads + C(day.dt.month)", data).fit().params["ads"]
    assert [each.cured.effect.estimate for each in found] == approx([within] if seasonal else [])


@pytest.mark.parametrize("slope", [-1, 1])
def test_an_unsafe_size_keeps_a_direction_only_if_the_refit_agrees(slope):
    data = confounded(3)[["x", "z"]]
    data["y"] = 50 + slope * data.x + 2 * data.z + np.random.default_rng(1).normal(0, 1.5, 600)
    results = run("y ~ x", data, focus="x", consider=["z"])
    assert results.grade == "unsafe"
    assert ("higher where “x” is 1 than where it is 0, but by an uncertain amount" in page(results)) == (
        slope > 0
    )
    assert ("no reliable answer yet" in page(results)) == (slope < 0)


def test_a_question_about_a_minor_gap_does_not_take_over_the_page():
    data = grades([50, 51, 40, 70], [150] * 4)
    data["z"] = 2.0 * (data.grade == 2) + np.random.default_rng(1).normal(size=600)
    data["pay"] += 2 * data.z
    results = run("pay ~ C(grade)", data, focus="grade")
    assert results.grade == "care"
    assert "highest where “grade” is 4" in page(results)


def test_a_trend_that_rises_and_falls_is_not_graded_solid():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"year": np.repeat(np.arange(1996, 2017), 50)})
    data["y"] = 50 - (data.year - 2009) ** 2 / 20 + rng.normal(size=21).cumsum()[data.year - 1996] / 3
    data["y"] += rng.normal(size=len(data))
    assert run("y ~ year", data, focus="year").verdict.reasons[0].code == "bend"
