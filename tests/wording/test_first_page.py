"""Page 1 answers the question that was asked."""

import re

import numpy as np
import pandas as pd
import pdfplumber
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from reportgen.wording.summary import first_page_text
from tests.samples import ROOT, check, estimates, example, homes, prose, run


def headline(results):
    return prose(results, "answer").splitlines()[0]


def trial(n=900):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"arm": rng.choice(["aide", "regular", "small"], n, p=[0.5, 0.3, 0.2]), "age": rng.normal(6, 0.3, n)}
    )
    return data.assign(
        score=(50 + 7 * (data.arm == "small") + rng.normal(0, 9, n)).where(data.index % 30 > 0)
    )


def before_and_after(drift=0.0):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        [(shop, week) for shop in range(60) for week in range(1, 13)], columns=["shop", "week"]
    )
    data = data.assign(treated=data.shop % 2, after=(data.week > 7) * 1)
    lift = (
        0.3 * data.treated
        + 0.1 * data.after
        + 0.2 * data.treated * data.after
        + drift * data.treated * data.week
    )
    return data.assign(sales=100 * np.exp(lift + rng.normal(0, 0.1, len(data))))


def test_every_arm_of_a_trial_is_shown_unless_one_is_picked():
    keys = {"focus": "arm", "randomised": True}
    results = run("score ~ arm + age", trial(), variables={"arm": {"reference": "regular"}}, **keys)
    assert re.fullmatch(
        r"“Score”, by “arm”: compared with “regular”, \S+ higher for “small”; no clear difference for “aide”",
        headline(results),
    )
    assert "prove cause" not in prose(results)
    assert list(results.tables["arms"].iloc[0, 1:]) == list(
        trial().arm.value_counts()[["regular", "aide", "small"]]
    )
    picked = run(
        "score ~ arm + age", trial(), variables={"arm": {"reference": "regular", "compare": "small"}}, **keys
    )
    assert "aide" not in headline(picked)


def test_arms_that_lose_unlike_shares_limit_the_answer():
    data = trial().assign(score=lambda d: d.score.where((d.arm != "small") | (d.index % 3 > 0)))
    assert (
        "lost different shares"
        in run("score ~ arm", data, focus="arm", randomised=True).verdict.reasons[0].text
    )


@pytest.mark.parametrize("drift", [0, 0.03])
def test_a_difference_in_differences(drift):
    data = before_and_after(drift)
    spec = {"formula": "log(sales) ~ treated * after", "focus": "treated:after", "data": {"time": "week"}}
    results = reportgen.analyze(spec, data)
    assert results.answer.estimate == approx(
        smf.ols("np.log(sales) ~ treated * after", data).fit().params.iloc[-1]
    )
    assert [len(line.x) for line in results.details.over_time] == [12, 12]
    assert (check(results, "earlier_trends").status == "fine") == (not drift)
    assert bool(
        re.match(
            r"“Sales”, in two groups over time: the figure was 2\d\S* higher where “treated” is 1",
            headline(results),
        )
    ) == (not drift)


@pytest.mark.parametrize(
    ("elasticity", "takings"), [(-0.4, "higher"), (-1, "no clear change"), (-2, "lower")]
)
def test_a_price_says_what_becomes_of_takings(elasticity, takings):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"price": rng.uniform(2, 6, 300)})
    data["units"] = 900 * data.price**elasticity * rng.lognormal(0, 0.1, 300)
    results = run("log(units) ~ log(price)", data, focus="price", revenue=True)
    assert re.match(f"Revenue: .*{takings}", headline(results))
    assert "revenue" not in prose(run("log(units) ~ log(price)", data, focus="price")).lower()
    assert results.details.elasticity.estimate == approx(estimates(results)["log(price)"])


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("elasticity", "grade"), [(-0.95, "care"), (-1.5, "solid")])
def test_a_small_bias_limits_the_answer_only_if_it_turns_revenue_round(elasticity, grade, seed):
    rng = np.random.default_rng(seed)
    rivals = rng.normal(0, 1, 2000)
    data = pd.DataFrame({"price": np.exp(1 + 0.1 * rivals + rng.normal(0, 0.3, 2000)), "rivals": rivals})
    # Leaving out the rivals takes 0.1 off the elasticity.
    data["units"] = 900 * data.price**elasticity * np.exp(-0.1 * rivals + rng.normal(0, 0.1, 2000))
    results = run("log(units) ~ log(price)", data, focus="price", revenue=True)
    assert re.match("Revenue: .* lower", headline(results))
    assert results.verdict.grade == grade
    assert ("depends on the model" in prose(results, "answer")) == (grade == "care")


def test_with_no_focus_it_ranks_and_with_validation_it_gives_the_accuracy():
    assert re.search(
        r"in “area”\n.*also a clear link with “rooms” and “zone”",
        prose(run("price ~ zone + rooms + area"), "answer"),
    )
    assert "predictions miss by" in headline(run("price ~ area", validation={"folds": 4}))


def test_lags_go_by_time_within_each_subject_and_add_up():
    data = before_and_after().assign(ads=lambda d: np.random.default_rng(1).normal(size=len(d)))
    data["before"] = data.groupby("shop").ads.shift()
    data = data.assign(sales=data.sales + 8 * data.ads + 4 * data.before.fillna(0))
    expected = smf.ols("sales ~ ads + before", data[~data.week.isin([5, 6])]).fit().params
    spec = {
        "formula": "sales ~ ads + lag(ads, 1)",
        "focus": "ads",
        "data": {"time": "week", "subject": "shop"},
    }
    results = reportgen.analyze(
        spec, data[data.week != 5].drop(columns="before").sample(frac=1, random_state=0)
    )
    assert list(estimates(results).values()) == approx(list(expected))
    assert results.answer.estimate == approx(expected.ads + expected.before)


def test_a_group_that_is_clear_when_the_whole_is_not_is_named():
    data = homes(600).assign(offer=lambda d: d.index % 2)
    data["price"] += data.offer * data.zone.map({"east": 8, "north": -8, "south": 0})
    text = " ".join(
        prose(run("price ~ offer + area + rooms + zone", data, focus="offer", by="zone"), "answer").split()
    )
    assert re.search(r"depends on “zone” .* at “north”, .* is \S+ lower .* at “east”, it is \S+ higher", text)


def test_levels_take_their_labels_and_order():
    data = homes().assign(new=lambda d: (d.zone == "south") * 1)
    results = run(
        "price ~ new + area",
        data,
        focus="new",
        variables={"new": {"labels": {0: "an old build", 1: "a new build"}}},
    )
    assert "higher for “a new build” than for “an old build”" in headline(results)
    scored = run("price ~ zone", variables={"zone": {"order": ["north", "east", "south"], "type": "number"}})
    assert estimates(scored)["zone"] == approx(
        np.polyfit(data.zone.map({"north": 1, "east": 2, "south": 3}), data.price, 1)[0]
    )


def test_the_analysts_headline_never_hides_an_unsafe_verdict():
    own = {"report": {"headline": "Rooms pay"}, "focus": "rooms"}
    assert headline(run("price ~ rooms + area + zone", **own)) == "Rooms pay"
    assert headline(
        run("price ~ rooms", homes().assign(price=lambda d: d.price.clip(upper=230)), **own)
    ).startswith("Rooms pay. But do not rely on it")


def test_the_strip_names_every_diagnostic_and_the_page_has_no_spec():
    page = prose(example("bathroom"), "answer") + prose(example("bathroom"), "health")
    assert all(name in page for name in ("Fan", "Curve", "Clusters", "Log or level", "VIF", "Adjusted R²"))
    assert not re.search(r"~|\w_\w|DataFrame", page)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_brief_report_has_three_pages_at_most(paper, tmp_path):
    spec = {
        "formula": "price ~ . - parcel",
        "focus": "bathrooms",
        "by": "year_sold",
        "report": {"length": "brief", "paper": paper},
    }
    spec["scenarios"] = [{"name": f"Home {i}", "values": {"area": 1000 + i}} for i in range(30)]
    results = reportgen.analyze(spec, ROOT / "specs" / "data" / "ames.csv")
    results.save(tmp_path, ["pdf"])
    with pdfplumber.open(tmp_path / "report.pdf") as pdf:
        assert len(pdf.pages) <= 3
    assert "vif" in results.tables


@pytest.mark.parametrize(
    ("change", "said"), [(0, "no clear change in the result"), (0.05, "has clearly changed")]
)
def test_against_an_earlier_build(change, said):
    spec = {"formula": "price ~ area + rooms + zone", "focus": "area"}
    earlier = reportgen.analyze(spec, homes(400, seed=1))
    later = homes(400, seed=2).assign(price=lambda d: d.price + change * d.area)
    results = reportgen.analyze(spec, later, against=earlier)
    assert (results.since.samples, said in prose(results, "answer")) == ("separate", True)


def test_against_keeps_the_earlier_steps_and_references_and_knows_shared_rows():
    spec = {"formula": "price ~ area + zone", "focus": "area"}
    earlier = reportgen.analyze(spec, homes().replace("east", "west"))
    wider = pd.concat([homes().replace("east", "west"), homes(seed=3).assign(area=lambda d: d.area * 3)])
    results = reportgen.analyze(spec, wider, against=earlier)
    assert (
        reportgen.analyze(spec, wider).answer.effect.change
        != results.answer.effect.change
        == earlier.answer.effect.change
    )
    assert (results.associations[1].effects[0].change.reference, results.since.samples) == (
        "north",
        "overlapping",
    )


def test_a_tenfold_rise_is_given_as_a_multiple():
    data = homes(400).assign(offer=lambda d: d.index % 2)
    data["price"] *= 1 + 19 * data.offer
    text = prose(run("log(price) ~ offer + area + rooms + zone", data, focus="offer"), "answer")
    assert re.search(r"higher by a factor of (19|20) where “offer” is 1", text)
    assert re.search(r"higher by a factor of between \d+ and \d+", text)


def test_millions_of_a_currency_are_written_as_people_write_them():
    results = run("price ~ area + zone", focus="area", variables={"price": {"unit": "$m"}})
    assert re.search(r"\$[\d.]+m higher", headline(results))


def test_labels_with_commas_are_listed_with_semicolons():
    results = run("price ~ zone + area + rooms", focus="zone", variables={"area": {"label": "area, in feet"}})
    assert "differences in “area, in feet”; and “rooms”." in first_page_text(results, 1000)
