"""Designs that bias an estimate however many rows there are, and their sound neighbours: all synthetic."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx
from ruamel.yaml import YAML
from scipy.special import expit

import reportgen
from tests.samples import check, run


def chief(results):
    return results.verdict.grade, [reason.code for reason in results.verdict.reasons][:1]


def roll_out(starts, growth, seed=0):
    """Shops start in turn at `starts`, where 99 is never. The effect is 3, and then grows each year."""
    rng = np.random.default_rng(seed)
    shop, year = np.divmod(np.arange(60 * 10), 10)
    since = year - np.array(starts)[shop % len(starts)]
    effect = (since >= 0) * (3 + growth * since)
    data = pd.DataFrame(
        {"shop": [f"s{each}" for each in shop], "year": 2010 + year, "policy": 1 * (since >= 0)}
    )
    data["sales"] = (
        50 + rng.normal(0, 5, 60)[shop] + rng.normal(size=10)[year] + effect + rng.normal(size=600)
    )
    return data


TWO_WAY = "sales ~ policy | shop + year"


@pytest.mark.parametrize(
    "formula",
    [
        TWO_WAY,
        "sales ~ policy | year + shop",
        "sales ~ policy + C(year) | shop",
        "log(sales) ~ policy | shop + year",
    ],
)
def test_staggered_starts_with_a_growing_effect(formula):
    results = run(formula, roll_out([2, 5, 8, 99], growth=2), focus="policy")
    assert chief(results) == ("unsafe", ["staggered_starts"])
    assert check(results, "staggered_starts").figures["starts"] == 3


@pytest.mark.parametrize(("labels", "sign"), [({0: "a", 1: "b"}, 1), ({0: "b", 1: "a"}, -1)])
def test_the_figure_for_a_roll_out_is_the_treated_rows_excess_over_what_untreated_rows_predict(labels, sign):
    data = roll_out([2, 5, 8, 99], growth=2)
    treated = data[data.policy == 1]
    expected = (
        treated.sales - smf.ols("sales ~ shop + C(year)", data[data.policy == 0]).fit().predict(treated)
    ).mean()
    data = data.assign(policy=data.policy.map(labels), year="Y" + data.year.astype(str))
    results = run(TWO_WAY, data, variables={"policy": {"reference": "a"}})
    assert check(results, "staggered_starts").cured.effect.estimate == approx(sign * expected)


def test_staggered_starts_as_a_product():
    data = roll_out([2, 5, 8, 99], growth=2).rename(columns={"policy": "post"})
    data["treated"] = data.groupby("shop").post.transform("max")
    results = run("sales ~ treated:post | shop + year", data, focus="treated:post")
    assert chief(results) == ("unsafe", ["staggered_starts"])


def test_staggered_starts_in_a_model_of_counts():
    data = roll_out([2, 5, 8, 99], growth=6)
    data["sales"] = np.random.default_rng(0).poisson(data.sales)
    assert chief(run(TWO_WAY, data, family="poisson")) == ("unsafe", ["staggered_starts"])


def test_staggered_starts_do_no_harm_to_a_steady_effect():
    results = run(TWO_WAY, roll_out([2, 5, 8, 99], growth=0))
    assert (results.verdict.grade, check(results, "staggered_starts").kind) == ("solid", "harmless")
    assert "different times" in repr(results)


def test_one_start_is_not_staggered_though_rows_are_missing():
    data = roll_out([5, 99], growth=2).sample(frac=0.8, random_state=0)
    results = run(TWO_WAY, data)
    assert (results.verdict.grade, check(results, "staggered_starts")) == ("solid", None)


def test_a_treatment_that_comes_and_goes_has_no_start():
    data = roll_out([99], growth=0).assign(policy=np.random.default_rng(1).integers(0, 2, 600))
    results = run(TWO_WAY, data.assign(sales=data.sales + 3 * data.policy))
    assert (results.verdict.grade, check(results, "staggered_starts")) == ("solid", None)


def two_by_two(shift):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"a": np.arange(400) % 2, "b": np.arange(400) // 200})
    return data.assign(y=20 + 2 * data.a + shift * data.b + 3 * data.a * data.b + rng.normal(size=400))


def test_a_product_takes_over_a_main_effect_that_is_left_out():
    data = two_by_two(shift=5)
    results = run("y ~ a + a:b", data, focus="a:b")
    found = check(results, "main_effects")
    assert (chief(results), found.variable) == (("unsafe", ["main_effects"]), "b")
    assert found.cured.effect.estimate == approx(smf.ols("y ~ a * b", data).fit().params["a:b"])
    assert (
        reportgen.analyze(YAML(typ="safe").load(found.spec_lines) | {"focus": "a:b"}, data).verdict.grade
        == "solid"
    )


@pytest.mark.parametrize(
    ("formula", "shift"),
    [("y ~ a + a:b", 0), ("y ~ a + a:b | b", 5), ("y ~ C(a) + C(a):b", 5), ("y ~ a * b", 5)],
)
def test_a_main_effect_that_is_nil_or_held_elsewhere_is_not_missed(formula, shift):
    results = run(formula, two_by_two(shift), focus="a")
    assert (results.verdict.grade, check(results, "main_effects")) == ("solid", None)


@pytest.mark.parametrize(("each", "grade"), [(2, "unsafe"), (3, "unsafe"), (7, "care"), (40, "solid")])
def test_a_logistic_model_with_a_level_for_every_few_rows(each, grade):
    rng = np.random.default_rng(0)
    group = np.repeat(np.arange(480 // each), each)
    exposed = rng.normal(size=len(group))
    ill = rng.random(len(group)) < expit(0.5 * rng.normal(size=len(group))[group] + 0.6 * exposed)
    data = pd.DataFrame({"ill": 1 * ill, "exposed": exposed, "set": [f"m{g}" for g in group]})
    results = run("ill ~ exposed + set", data, family="logistic", focus="exposed")
    assert chief(results) == (grade, [] if grade == "solid" else ["small_levels"])
    if grade != "solid":
        mended = YAML(typ="safe").load(check(results, "small_levels").spec_lines)
        assert reportgen.analyze(mended, data).verdict.grade != "unsafe"


def dynamic_panel(firms, years, spread=1.0):
    """Half of each year's margin carries over. `spend` has an effect of 1, and is drawn afresh each year."""
    rng = np.random.default_rng(0)
    level, spend = spread * rng.normal(size=firms), rng.normal(size=(years + 20, firms))
    margin = np.zeros((years + 20, firms))
    for year in range(1, years + 20):
        margin[year] = 10 + level + 0.5 * margin[year - 1] + spend[year] + rng.normal(size=firms)
    year, firm = np.divmod(np.arange(years * firms), firms)
    columns = {"margin": margin[20:], "before": margin[19:-1], "spend": spend[20:]}
    data = pd.DataFrame({name: values.ravel() for name, values in columns.items()})
    return data.assign(firm=[f"f{each}" for each in firm], year=1950 + year)


def in_panel(formula, data, **keys):
    return reportgen.analyze({"formula": formula, "data": {"time": "year", "subject": "firm"}, **keys}, data)


def test_a_lagged_outcome_with_absorbed_subjects_in_a_short_panel():
    data = dynamic_panel(300, 5)
    by_lag = in_panel("margin ~ lag(margin, 1) | firm", data[["margin", "firm", "year"]])
    as_a_column = run("margin ~ before | firm", data[["margin", "before", "firm"]])
    for results in (by_lag, as_a_column):
        assert results.answer.ci_high < 0.35  # and the truth is 0.5
        assert chief(results) == ("unsafe", ["lagged_outcome"])


@pytest.mark.parametrize(
    ("formula", "shape", "focus"),
    [
        ("margin ~ before + spend | firm", (20, 70), "before"),
        ("margin ~ before + spend | firm", (100, 12), "spend"),
        ("margin ~ before + spend", (300, 5, 0.0), "before"),
        ("margin ~ spend + lag(spend, 1) | firm", (300, 5), "spend"),
    ],
    ids=["a long panel", "a focus that the bias spares", "no subject effects", "the lag of a predictor"],
)
def test_sound_lags(formula, shape, focus):
    results = in_panel(formula, dynamic_panel(*shape), focus=focus, consider=[])
    assert (results.verdict.grade, check(results, "lagged_outcome")) == ("solid", None)


def members():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"fee": rng.integers(1, 26, 5000), "region": rng.choice(["east", "west"], 5000)})
    data["renewed"] = 1 * (rng.random(5000) < expit(2 - 0.1 * data.fee))
    return data.assign(visits=rng.poisson(1 + data.fee / 20))


@pytest.mark.parametrize(
    ("outcome", "family"), [("renewed", "logistic"), ("renewed", "linear"), ("visits", "poisson")]
)
@pytest.mark.parametrize("further", [[], ["region"]])
def test_counts_given_as_plain_weights(outcome, family, further):
    table = members().value_counts(["fee", outcome, *further]).reset_index(name="n")
    found = check(run(f"{outcome} ~ fee", table, family=family, weights="n"), "count_weights")
    assert (found.harm, found.figures["total"]) == ("care", 5000)
    mended = run(f"{outcome} ~ fee", table, family=family, **YAML(typ="safe").load(found.spec_lines))
    assert check(mended, "count_weights") is None


def test_other_whole_weights_are_not_taken_for_counts():
    means = members().groupby(["fee", "region"]).visits.agg(["mean", "size"]).reset_index()
    assert run("mean ~ fee", means, weights="size").verdict.grade == "solid"
    people = members().assign(w=np.random.default_rng(1).integers(1, 9, 5000))
    assert check(run("renewed ~ fee", people, weights="w"), "count_weights") is None


@pytest.mark.parametrize("focus", ["x", None])
def test_an_outcome_that_is_constant_within_every_absorbed_level(focus):
    rng = np.random.default_rng(0)
    school = np.arange(600) % 30
    data = pd.DataFrame({"school": school, "x": rng.normal(size=600), "z": rng.normal(size=600)})
    data["y"] = rng.normal(size=30).round(3)[school]
    assert chief(run("y ~ x + z | school", data, focus=focus)) == ("unsafe", ["perfect_fit"])
    data["y"] += 0.01 * (data.x + rng.normal(size=600))
    assert check(run("y ~ x + z | school", data, focus=focus), "perfect_fit") is None


def test_designs_are_judged_past_the_sample():
    years = roll_out([2, 5, 8, 99], growth=2)
    copies = [
        years.assign(shop=years.shop + f"-{i}", sales=years.sales + i * np.sin(years.index + i) / 100)
        for i in range(100)
    ]
    assert chief(run(TWO_WAY, pd.concat(copies, ignore_index=True))) == ("unsafe", ["staggered_starts"])
    panel = dynamic_panel(12_000, 5)[["margin", "before", "firm"]]
    assert chief(run("margin ~ before | firm", panel)) == ("unsafe", ["lagged_outcome"])


def test_a_trait_of_a_named_subject_is_not_taken_for_a_code():
    rng = np.random.default_rng(4)  # a draw in which the answer turns on absorbing the ages
    people = pd.DataFrame({"person": range(40), "age": rng.integers(20, 70, 40), "dose": [0, 1] * 20})
    people["own"] = 3 * rng.normal(size=40)
    data = people.loc[people.index.repeat(6)].reset_index(drop=True)
    data["y"] = data.pop("own") + data.dose + rng.normal(size=240)
    spec = {"data": {"subject": "person"}, "formula": "y ~ dose + age", "focus": "dose"}
    assert "identifier" not in [each.name for each in reportgen.analyze(spec, data).checks]


def test_one_large_group_that_holds_every_score_is_not_taken_for_a_panel():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"fluency": ["full"] * 500 + ["some"] * 15 + ["none"] * 10})
    data["reasoning"] = rng.integers(5, 37, 525)
    data["english"] = (2 * data.reasoning + rng.integers(-10, 30, 525)).astype(float)
    study = reportgen.analyze({"formula": "english ~ reasoning + fluency"}, data)
    assert "lagged_outcome" not in [each.name for each in study.checks]
