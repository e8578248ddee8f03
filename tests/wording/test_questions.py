"""The question is what the spec states, and never what a name suggests."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from reportgen.wording.summary import first_page_text
from tests.samples import homes, refusal, run
from tests.wording.studies import inputs, study


def page(results):
    return " ".join(first_page_text(results).split())


@pytest.mark.parametrize("controls", ["1", "site + C(week)", "1 | shop + week"])
def test_a_stated_change_is_the_difference_in_differences(controls):
    spec, data = inputs("change", 1)
    data["shop"] = np.arange(len(data)) % 50
    expected = smf.ols("sales ~ I(site == 'pilot') * I(week > 4)", data).fit().params.iloc[-1]
    results = reportgen.analyze(spec | {"formula": f"sales ~ {controls}"}, data)
    assert results.answer.estimate == approx(expected)
    assert f"rose more for “pilot” than for “other” (a difference of {expected:.1f})" in page(results)


@pytest.mark.parametrize("labels", [("old", "new"), ("after", "before"), ("2", "1")])
def test_only_the_time_column_says_which_period_is_later(labels):
    spec, data = inputs("gap in time", 1)
    data["period"] = np.where(data.week > 4, labels[1], labels[0])
    results = reportgen.analyze(spec, data)
    assert (results.details.question, results.answer.conclusion) == ("change", "higher")
    untimed = reportgen.analyze({"formula": spec["formula"], "focus": spec["focus"]}, data)
    assert untimed.details.question == "gap"
    assert not any(words in page(untimed) for words in ("the change", "fell", "rose", "before to after"))


def test_a_gap_takes_any_two_valued_columns_and_names_all_four_levels():
    spec, data = inputs("gap", 1)
    results = reportgen.analyze(spec, data.assign(union=data.union * 24 + 36))
    assert results.answer.estimate == approx(study("gap", 1).answer.estimate)
    assert all(
        level in page(results).partition("The gap is")[0] for level in ("premium", "basic", "36", "60")
    )


@pytest.mark.parametrize(
    ("matters", "conclusion"), [(5, "negligible"), (3, "higher"), ("5%", "negligible"), ("3%", "higher")]
)
def test_what_matters_is_an_amount_or_a_share_of_the_reference_groups_mean(matters, conclusion):
    spec, data = inputs("negligible", 1)  # the range is about 1.4 to 3.4, and the reference's mean about 100
    assert reportgen.analyze(spec | {"matters": matters}, data).answer.conclusion == conclusion


@pytest.mark.parametrize(
    ("formula", "keys", "words"),
    [
        ("price ~ area", {"revenue": True}, "name the price"),
        ("price ~ zone", {"revenue": True, "focus": "zone"}, "must be a price"),
        ("price ~ area", {"matters": 3}, "focus: COLUMN"),
        ("price ~ area", {"matters": "some", "focus": "area"}, "such as 1500 or 2%"),
        ("log(price) ~ area", {"matters": 3, "focus": "area"}, "matters: 2%"),
        ("price ~ 1", {"change": {"group": "area", "after": "rooms + 1"}}, "is not a condition"),
        ("price ~ 1", {"change": {"group": "rooms > 2", "after": "rooms > 3"}}, "before and after"),
        (
            "price ~ area",
            {"change": {"group": "rooms > 2", "after": "area > 900"}, "focus": "area"},
            "in place of",
        ),
        ("price ~ area", {"focus": "area", "report": {"summary": "{estimat}"}}, "Did you mean 'estimate'"),
        ("price ~ area + rooms", {"report": {"next_steps": ["{low}"]}}, "Add 'focus"),
        ("price ~ area", {"report": {"headline": "{n.__class__}"}}, "is no placeholder"),
    ],
)
def test_a_question_that_cannot_be_put_is_refused(formula, keys, words):
    assert words in refusal(formula, **keys)


def test_the_analysts_own_words_follow_the_data():
    own = {
        "headline": "Rooms: {difference}",
        "summary": "{{{estimate}}} over {n} {rows}",
        "next_steps": ["See {date}."],
    }
    for n in (200, 300):
        data = homes(n)
        results = run("price ~ rooms + area + zone", data, focus="rooms", report=own | {"date": "March 2027"})
        slope = f"{smf.ols('price ~ rooms + area + zone', data).fit().params.rooms:.1f}"
        assert all(
            words in page(results)
            for words in (f"Rooms: {slope} higher", f"{{+{slope}}} over {n} rows", "See March 2027.")
        )


def test_against_names_both_periods_and_the_outcomes_own_move():
    spec = {"formula": "price ~ area + rooms + zone", "focus": "area"}
    first, second = homes(seed=1), homes(seed=2).assign(price=lambda d: d.price + 40)
    earlier = reportgen.analyze(spec | {"report": {"date": "March"}}, first)
    text = page(reportgen.analyze(spec | {"report": {"date": "April"}}, second, against=earlier))
    assert "no clear change in the result between March and April" in text
    assert f"rose from {first.price.mean():.0f} to {second.price.mean():.0f}" in text


def test_without_a_date_the_periods_are_named_by_the_time_column():
    spec = {"formula": "price ~ area + rooms + zone", "focus": "area", "data": {"time": "sold"}}
    first, second = (
        homes(seed=year).assign(sold=pd.date_range(f"{year}-01-01", periods=200)) for year in (2025, 2026)
    )
    text = page(reportgen.analyze(spec, second, against=reportgen.analyze(spec, first)))
    assert all(span in text for span in ("1 Jan 2025 to 19 Jul 2025", "1 Jan 2026 to 19 Jul 2026"))


def test_the_analyst_is_told_the_elasticity_and_the_suggested_model():
    assert "As an elasticity, the answer is +0.49" in repr(study("percent", 1))
    curved = run("price ~ area", homes().assign(price=lambda d: d.price + (d.area - 1500) ** 2 / 4000))
    assert f"formula: {curved.suggested.formula}" in repr(curved)
