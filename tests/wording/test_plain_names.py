"""A first run has only the columns' names, and every sentence must still stand."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import reportgen
from reportgen.wording.sentences import capital
from reportgen.wording.summary import first_page_text
from tests.samples import check, homes, prose, run
from tests.wording.studies import inputs


def page(results):
    return first_page_text(results, 2000)


def test_a_bare_name_is_quoted_in_a_sentence_but_not_in_a_heading():
    bare = page(run("price ~ rooms + area", focus="rooms"))
    assert "increase of 1 in “rooms”" in bare
    assert re.search(r"\n  Rooms +Rows +Average", bare)
    labelled = page(run("price ~ rooms + area", focus="rooms", variables={"rooms": {"label": "rooms"}}))
    assert "increase of 1 in rooms" in labelled


@pytest.mark.parametrize(
    ("text", "shown"),
    [("“roe”", "Roe"), ("“roe”, by “x”", "“Roe”, by “x”"), ("µg", "µg"), ("größe", "Größe")],
)
def test_capitals(text, shown):
    assert capital(text) == shown


def test_an_outcome_whose_label_for_one_is_yes_keeps_its_own_name():
    data = homes().eval("dear = 1 * (price > 230)")
    keys = {"dear": {"label": "a high price", "labels": {0: "no", 1: "yes"}}}
    assert "Chance of “a high price”" in page(run("dear ~ rooms", data, family="logistic", variables=keys))


def test_a_unit_that_is_in_the_label_is_not_said_twice():
    keys = {"rooms": {"label": "days on sale", "unit": "days"}}
    assert "for each increase of 1 in days on sale" in page(run("price ~ rooms", variables=keys))


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("zone == 'north' and rooms >= 2", "only data where “zone” is “north” and “rooms” is at least 2,"),
        ("zone in ['north', 'east']", "only data where “zone” is “north” or “east”,"),
        ("zone != 'north'", "chose to exclude 77 rows, based on “zone”."),
        ("rooms < 3 or area > 900", "chose to exclude 4 rows, based on “rooms” and “area”."),
    ],
)
def test_page_one_says_what_the_filter_keeps(condition, said):
    text = page(run("price ~ area", filter=condition))
    assert said in text
    assert f"The remaining {len(homes().query(condition))} rows were used" in text


@pytest.mark.parametrize(
    "keys",
    [
        {"filter": "owner != 'Quill'"},
        {"filter": "owner == 'Quill'", "data": {"subject": "owner"}},
        {"filter": "owner == 'Quill'", "report": {"private": True}},
        {"filter": "owner in ['Quill', 'a', 'b', 'c']"},
    ],
)
def test_the_filter_names_nobody_on_page_one(keys):
    data = homes(400).assign(owner=np.resize(["Quill", "a", "b", "c", "d"], 400))
    assert "Quill" not in page(reportgen.analyze({"formula": "price ~ area", **keys}, data))


def test_a_change_says_who_had_it_and_when():
    spec, data = inputs("change", 1)
    stated = {"group": "site in ['pilot', 'trial']", "after": "week > 4", "label": "the new tariff"}
    text = page(
        reportgen.analyze(
            spec | {"change": stated}, data.assign(site=data.site.where(data.index % 9 > 0, "trial"))
        )
    )
    assert "before and after the new tariff" in text
    assert "The “after” period covers all rows where “week” is over 4." in text
    assert "The affected group covers all rows where “site” is “pilot” or “trial”," in text


def test_a_roll_out_is_named_or_else_defined():
    spec, data = inputs("roll-out", 1)
    flagged = data.eval("launched = 1 * (week >= launch)")
    defined = page(reportgen.analyze(spec | {"change": {"after": "launched == 1"}}, flagged))
    assert "the change is in place wherever “launched” is 1" in defined
    named = page(reportgen.analyze(spec | {"change": spec["change"] | {"label": "the refit"}}, data))
    assert "after the refit:" in named
    assert "means that" not in named


@pytest.mark.parametrize("reference", ["east", "north", "south"])
def test_the_checks_judge_the_gap_that_page_one_quotes(reference):
    data = homes().eval("rooms = rooms + (zone == 'south')")
    order = sorted(set(data.zone), key=lambda zone: zone != reference)
    by_default = run("price ~ zone + area", data, focus="zone", variables={"zone": {"order": order}})
    judged = by_default.refits[0].effect.change
    assert (judged.level, judged.reference) == ("south", "north")
    assert judged == by_default.details.widest.change
    stated = run("price ~ zone + area", data, focus="zone", variables={"zone": {"reference": reference}})
    assert stated.refits[0].effect.change == stated.answer.effect.change


def test_with_nothing_held_equal_a_logged_outcome_is_shown_by_its_geometric_means():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"kind": np.resize(["plain", "fancy", "grand"], 600)})
    data["cost"] = 100 * rng.lognormal(data.kind.map({"plain": 0, "fancy": 0.5, "grand": 1.0}), 1.2)
    headline = prose(run("log(cost) ~ kind", data), "answer").splitlines()[0]
    expected = np.exp(np.log(data.cost).groupby(data.kind).mean())
    shown = [float(each) for each in re.findall(r"\(([\d.]+)\)", headline)]
    assert shown == pytest.approx([expected["grand"], expected["plain"]], rel=0.005)


def test_a_price_in_doubt_still_says_what_each_answer_means_for_revenue():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"rivals": rng.normal(0, 1, 900)})
    data["price"] = np.exp(1 + 0.2 * data.rivals + rng.normal(0, 0.2, 900))
    data["units"] = 900 * data.price**-1.6 * np.exp(0.4 * data.rivals + rng.normal(0, 0.2, 900))
    text = page(run("log(units) ~ log(price)", data, focus="price", revenue=True))
    said = re.search(r"revenue is (\S+)% higher on the first answer, and (\S+)% lower on the second", text)
    for size, controls in zip(said.groups(), ["", " + rivals"], strict=True):
        slope = smf.ols(f"np.log(units) ~ np.log(price){controls}", data).fit().params.iloc[1]
        assert float(size) == pytest.approx(100 * abs(1.1 ** (1 + slope) - 1), abs=0.06)


def test_a_randomised_gap_is_not_said_to_be_no_proof():
    spec, data = inputs("gap", 1)
    assert "cannot prove cause" in page(reportgen.analyze(spec, data))
    assert "assigned at random" in page(reportgen.analyze(spec | {"randomised": True}, data))


def test_the_top_dose_of_a_study_is_no_group_of_unusual_rows():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"dose": np.resize([6, 12, 18, 120], 320)})
    data["yes"] = 1 * (rng.random(320) < data.dose.map({6: 0.75, 12: 0.55, 18: 0.4, 120: 0.35}))
    assert check(run("yes ~ dose", data, family="logistic"), "unusual_rows").kind != "apart"


def test_success_in_every_trial_is_no_cap():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"loudness": rng.uniform(0, 6, 400), "tries": rng.integers(8, 20, 400)})
    data["heard"] = rng.binomial(data.tries, 1 / (1 + np.exp(-data.loudness)))
    assert (data.heard == data.tries).mean() > 0.4
    assert run("heard ~ loudness", data, family="logistic", trials="tries").verdict.grade == "solid"


@pytest.mark.parametrize("controls", ["", " + area"])
def test_the_body_sets_each_level_against_the_reference(controls):
    table = run(f"price ~ zone{controls}", focus="zone").tables["levels"]
    expected = smf.ols(f"price ~ zone{controls}", homes()).fit().params
    assert list(table.Zone) == ["North", "South"]
    assert list(table.iloc[:, 1]) == pytest.approx(list(expected.filter(like="zone")))


def test_the_footnote_shortens_with_the_rest_of_a_long_page():
    names = {f"x{i}": {"label": f"the share of all homes that were sold in district {i}"} for i in range(6)}
    rng = np.random.default_rng(0)
    data = homes().assign(**{name: rng.normal(size=200) for name in names})
    data["price"] = data.price.clip(upper=230)
    results = run(f"price ~ rooms + {' + '.join(names)}", data, focus="rooms", variables=names)
    assert results.verdict.grade == "unsafe"
    assert len(re.findall(r"\S*\w\S*", page(results))) <= 250


def test_a_band_named_by_cut_is_put_into_words():
    data = homes()
    data["band"] = pd.cut(data.area, [-np.inf, *data.area.quantile([0.3, 0.7]).round(), np.inf]).astype(str)
    low, high = data.area.quantile([0.3, 0.7]).round()
    text = page(run("price ~ band", data))
    assert f"“over {high}”" in text
    assert f"Over {low}, up to {high}" in text
    assert "]" not in text


def test_a_derived_condition_is_true_or_false():
    results = run("price ~ big", homes(), derive={"big": "rooms > 3"})
    assert "where “big” is “true” than where it is “false”" in page(results)
    as_outcome = run("big ~ area", homes(), derive={"big": "rooms > 3"}, family="logistic")
    assert "Chance of “big”" in page(as_outcome)
