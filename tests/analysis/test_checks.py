import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reportgen
from tests.samples import check, estimates, homes, prose, run

SOUND = "price ~ area + rooms + zone"


def test_a_sound_model_passes_every_check():
    results = run(SOUND, homes(500))
    assert {each.status for each in results.checks} == {"fine"}
    assert (results.verdict.grade, results.warnings) == ("solid", [])


def test_an_unusual_row_is_named_and_kept_and_the_estimates_without_it_are_exact():
    data = homes(60).assign(parcel=lambda d: "P" + d.index.astype(str))
    data.loc[17, ["area", "price"]] = 6000, 100
    keys = {"data": {"id": "parcel"}, "variables": {"area": {"step": 1}}}
    results = reportgen.analyze({"formula": "price ~ area + rooms", "errors": "classical", **keys}, data)
    assert [(row.row, row.label) for row in results.diagnostics.influential if row.unusual] == [(18, "P17")]
    without = {after.change.variable: after.estimate for _, after in results.diagnostics.without_unusual}
    assert without["area"] == approx(estimates(run("price ~ area + rooms", data.drop(17)))["area"])
    assert results.model.n == 60
    assert check(results, "unusual_rows").status != "fine"


@pytest.mark.parametrize("how", ["in the data", "derived", "a band"])
def test_the_outcome_in_disguise(how):
    data = homes().assign(
        ppsf=lambda d: (d.price / d.area).round(4), tier=lambda d: pd.qcut(d.price, 3, ["a", "b", "c"])
    )
    terms, derive = {
        "in the data": ("ppsf", {}),
        "derived": ("half", {"half": "sqrt(price)"}),
        "a band": ("tier", {}),
    }[how]
    found = check(run(f"price ~ area + {terms}", data, derive=derive), "disguise")
    assert (found.variable, found.harm) == (terms, "unsafe")
    assert found.title.endswith(f"in disguise: {terms}")
    assert check(run("price ~ area + rooms", data), "disguise") is None


def test_a_cap():
    assert (
        check(run(SOUND, homes(500).assign(price=lambda d: d.price.clip(upper=300))), "pile_up").figures[
            "value"
        ]
        == 300
    )


def test_heavy_misses():
    data = homes(1000).assign(price=lambda d: d.price + 20 * np.random.default_rng(0).standard_t(2, 1000))
    assert check(run(SOUND, data), "heavy_misses").status == "caution"
    assert check(run(SOUND, homes(20_000)), "heavy_misses").figures["share"] == approx(0.279, abs=0.01)


def test_streaks_are_found_in_time_order_and_only_where_there_is_a_time():
    data = homes().assign(
        day=pd.date_range("2024-01-01", periods=200), price=lambda d: d.price + 30 * np.sin(d.index / 9)
    )
    data = data.assign(area=lambda d: d.area / 4 + 500 * np.sin(d.index / 7))
    shuffled = data.sample(frac=1, random_state=0)
    assert run(SOUND, shuffled).errors == "streaks"
    assert "streaks" in check(run(SOUND, shuffled), "linked_rows").title
    assert run(SOUND, data.drop(columns="day")).errors == "robust"


@pytest.mark.parametrize(
    ("kind", "clusters", "warns"),
    [("CR1", 12, True), ("CR1", 40, False), ("CR2", 12, False), ("CR2", 6, True)],
)
def test_few_clusters(kind, clusters, warns):
    data = homes().assign(firm=lambda d: d.index % clusters)
    assert bool(check(run(SOUND, data, errors={"cluster": "firm", "kind": kind}), "few_clusters")) == warns


def test_a_linear_model_of_a_yes_no_outcome_is_in_points_and_offers_the_logistic():
    data = homes().assign(dear=lambda d: np.where(d.price > 230, "yes", "no"))
    results = run("dear ~ rooms", data[["dear", "rooms"]])
    assert "percentage points higher" in prose(results, "answer")
    assert check(results, "probability").spec_lines.endswith("family: logistic")


def test_overlap_is_flagged_but_not_for_a_variables_own_square():
    data = homes().assign(twin=lambda d: d.area + np.random.default_rng(0).normal(0, 40, 200))
    assert check(run("price ~ area + twin", data), "overlap").status == "caution"
    assert check(run("price ~ area + I(area**2) + zone"), "overlap").status == "fine"


def test_many_lost_rows_name_the_column_and_say_whether_they_differ():
    dear = homes().assign(rooms=lambda d: d.rooms.where(d.price < 270))
    assert "blanks is rooms. Those rows differ from the rest" in check(run(SOUND, dear), "lost_rows").text
    random = homes().assign(rooms=lambda d: d.rooms.where(d.index % 5 > 0))
    assert "much like the rest" in check(run(SOUND, random), "lost_rows").text


def test_overfitting():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 26))).add_prefix("x")
    results = run("x0 ~ .", data)
    assert results.validation.held_out.r2 < 0 < results.model.r2
    assert check(results, "accuracy").title == "The model does worse on unseen rows"


def test_ranges_that_fail_on_later_rows():
    data = homes().assign(t=lambda d: d.index, price=lambda d: d.price + d.index**2 / 20)
    assert check(run(SOUND, data, validation={"time": "t"}), "ranges").status == "problem"
    assert check(run(SOUND), "ranges") is None
