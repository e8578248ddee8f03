"""Which gaps page 1 quotes, of a category with three levels or more."""

import re

import numpy as np
import pandas as pd
import pytest

from tests.samples import run
from tests.wording.small_studies import grades, page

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
    assert "lower for group 1 and group 2 than for group 3" in text
    assert "for group 1, where the average is 3.0 lower" in text
    assert "For group 4 and group 5, the difference could be chance" in text


def test_levels_that_a_headline_has_no_room_for_are_counted():
    data = grades([50, 50, 50, 50, 50, 54, 55, 56, 57, 58, 59], [60] * 11)
    results = run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"reference": 1}})
    text = page(results)
    assert "higher for 6 groups" in text
    assert "for group 11, where the average is 9.0 higher" in text
    assert "group 4 and group 5, the difference could be chance" in text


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


def test_a_headline_against_a_reference_names_a_group_on_each_side():
    data = grades([50, 40, 41, 50, 53], [60] * 5)
    text = page(run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"reference": 1}}))
    assert "lower for group 2 and group 3 than for group 1, and higher for group 5" in text


def test_two_levels_on_either_side_of_the_reference_are_compared_too():
    data = grades([50, 47, 51], [60] * 3)
    text = page(run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"reference": 1}}))
    assert "group 3 and group 2 clearly differ" in text


def test_a_question_about_a_minor_gap_does_not_take_over_the_page():
    data = grades([50, 51, 40, 70], [150] * 4)
    data["z"] = 2.0 * (data.grade == 2) + np.random.default_rng(1).normal(size=600)
    data["pay"] += 2 * data.z
    results = run("pay ~ C(grade)", data, focus="grade")
    assert results.grade == "solid"
    assert [check.harm for check in results.checks if check.name == "left_out"] == ["noted"]
    assert "highest where “grade” is 4" in page(results)


def test_a_page_on_groups_names_the_extremes_of_all_the_levels():
    data = grades([50, 47, 56, 40], [120] * 4).assign(site=lambda t: np.resize(["east", "west"], len(t)))
    text = page(run("pay ~ C(grade)", data, focus="grade", by="site"))
    assert "together, the average is highest where “grade” is 3, and lowest where it is 4" in text


@pytest.mark.parametrize("randomised", [False, True])
def test_small_arms_need_no_care_in_a_trial(randomised):
    results = run(
        "pay ~ C(grade)", grades([50, 51, 52, 53, 65], [8] * 5), focus="grade", randomised=randomised
    )
    assert (results.grade == "solid") == randomised


def test_against_a_reference_the_checks_judge_a_gap_that_the_headline_names():
    """The surest gap, from the large grade 2, is not the largest."""
    data = grades([50, 53, 58, 59, 50], [400, 4000, 12, 12, 30])
    results = run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"reference": "1"}})
    assert results.answer.effect.change.level == "2"
    assert {gap.change.level for gap in results.details.quoted.gaps} == {"4"}
    assert results.refits[0].effect.change.level == "4"


def test_doses_that_all_beat_the_first_are_said_to():
    data = grades([50, 55, 55.2, 55.6, 55.5], [40] * 5)
    text = page(run("pay ~ C(grade)", data, focus="grade", randomised=True))
    assert "higher for all 4 of the other groups than for group 1" in text
    assert "for group 4, where the average is 5.6 higher" in text


def test_a_fault_in_a_minor_gap_leaves_the_widest_standing():
    data = grades([50, 51, 40, 70], [300] * 4)
    data["age"] = np.random.default_rng(1).normal(0, np.where(data.grade == 2, 1.6, 1))
    data["pay"] += 2 * data.age**2
    results = run("pay ~ C(grade) + age", data, focus="grade")
    assert results.grade == "care"
    assert "Rely on the gap between “grade” = 4 and “grade” = 3" in page(results)


def test_rows_that_sway_only_a_minor_gap_leave_the_widest_standing():
    data = grades([50, 52, 10, 90], [100] * 4)
    data.loc[data[data.grade == 2].index[:8], "pay"] -= 60
    results = run("pay ~ C(grade)", data, focus="grade")
    assert results.grade == "care"
    assert "highest where “grade” is 4" in page(results)


def test_the_largest_difference_is_the_largest_whichever_level_comes_first():
    data = grades([50, 47, 50, 56, 62], [60] * 5)
    text = page(run("pay ~ C(grade)", data, focus="grade", variables={"grade": {"reference": 1}}))
    assert "The largest clear difference from group 1 is for group 5" in text
    assert "The largest in the other direction is for group 2" in text
