import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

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
    said = "match the figures for “price” so neatly" if how == "a band" else "seem to be calculated"
    assert f"“{terms}” {said}" in found.title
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
    assert (
        "“rooms”. The rows that were left out differ from the rest"
        in check(run(SOUND, dear), "lost_rows").text
    )
    random = homes().assign(rooms=lambda d: d.rooms.where(d.index % 5 > 0))
    assert "do not clearly differ" in check(run(SOUND, random), "lost_rows").text


def test_overfitting():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 26))).add_prefix("x")
    results = run("x0 ~ .", data)
    assert results.validation.held_out.r2 < 0 < results.model.r2
    assert "better than it predicts new ones" in check(results, "accuracy").title


def test_ranges_that_fail_on_later_rows():
    data = homes().assign(t=lambda d: d.index, price=lambda d: d.price + d.index**2 / 20)
    assert check(run(SOUND, data, validation={"time": "t"}), "ranges").status == "problem"
    assert check(run(SOUND), "ranges") is None


@pytest.mark.parametrize("focus", ["lot", None])
@pytest.mark.parametrize("family", ["linear", "logistic", "poisson"])
def test_one_row_that_sinks_a_link_is_found_in_any_family_and_with_no_focus(family, focus):
    rng, data = np.random.default_rng(1), homes(400)
    data["lot"] = rng.uniform(0.1, 1.5, 400).round(2)
    linear = 1.5 * (data.lot - 0.8) + (data.area - 1500) / 600 + 0.3 * (data.zone == "south")
    outcomes = {
        "linear": 20 * linear + data.price,
        "logistic": rng.random(400) < 1 / (1 + np.exp(-linear)),
        "poisson": rng.poisson(np.exp(1 + linear / 2)),
    }
    data["y"] = outcomes[family] * 1
    data.loc[7, ["lot", "y"]] = 55, data.y.min()
    results = run("y ~ area + rooms + zone + lot", data.drop(columns="price"), family=family, focus=focus)
    found = check(results, "unusual_rows")
    assert results.verdict.reasons[0].code == "unusual_rows"
    assert (found.figures["count"], found.cured.effect.change.variable) == (1, "lot")
    assert [row.row for row in results.diagnostics.influential if row.unusual] == [8]
    assert [len(series.x) for series in found.picture] == [399, 1]


@pytest.mark.parametrize("randomised", [False, True])
def test_a_long_tail_is_not_taken_for_errors(randomised):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"offer": rng.integers(0, 2, 5000)})
    data["savings"] = rng.lognormal(2 + 0.4 * data.offer, 1.3).round(2)
    results = run("savings ~ offer", data, focus="offer", randomised=randomised)
    assert check(results, "unusual_rows").kind in ("tail", "harmless", "fine")
    assert results.verdict.grade != "unsafe"
    assert not (randomised and any(each.kind == "influence" for each in results.refits))


def test_a_predictor_that_all_but_decides_the_outcome():
    rng, data = np.random.default_rng(1), homes(600)
    data["sold"] = (data.price + rng.normal(0, 40, 600) > 230) * 1
    data["fee"] = np.where(rng.random(600) < 0.015, 1 - data.sold, data.sold) * 5 + rng.uniform(0, 1, 600)
    found = check(run("sold ~ area + fee", data, family="logistic"), "decides")
    assert (found.variable, found.harm) == ("fee", "care")
    assert found.figures["share"] == approx(roc_auc_score(data.sold, data.fee))
    assert check(run("sold ~ area", data, family="logistic"), "decides") is None


def test_an_outcome_that_absorbed_effects_give_exactly():
    data = homes().assign(firm=lambda d: d.index % 20)
    data["mean"] = data.groupby("firm").price.transform("mean")
    assert run("mean ~ area + rooms | firm", data).verdict.reasons[0].code == "perfect_fit"


@pytest.mark.parametrize(("consider", "harm"), [(None, "noted"), (["z0", "z1", "z2", "z3"], "care")])
def test_columns_that_mostly_change_the_conclusion_limit_it_only_if_known_to_come_first(consider, harm):
    harms = set()
    for seed in range(25):
        x, noise, *others = np.random.default_rng(seed).normal(size=(6, 150))
        data = pd.DataFrame({f"z{i}": each for i, each in enumerate(others)})
        data = data.assign(x=x, y=0.35 * x + sum(others) + 0.5 * noise)
        results = run("y ~ x", data, **({"consider": consider} if consider else {}))
        clear = [each.effect.direction for each in results.refits]
        if clear and not clear[0] and 2 * sum(map(abs, clear[1:])) > len(clear[1:]):
            found = [each for each in results.checks if each.name == "borderline"]
            harms |= {each.harm for each in found if each.cured.kind == "column"}
            assert not consider or results.verdict.grade == "care"
    assert harms == {harm}


def test_words_follow_the_size_of_the_overlap():
    noise = np.random.default_rng(0).normal(size=200)
    some, high = (
        run("price ~ area + twin", homes().assign(twin=lambda d, s=s: d.area + s * noise)) for s in (220, 30)
    )
    assert "tend to move with" in check(some, "overlap").title
    assert "whether “area” or “twin” matters" in check(high, "overlap").title


def test_two_groups_with_the_very_same_controls_are_comparable():
    rng = np.random.default_rng(0)
    towns = pd.DataFrame(rng.normal(size=(92, 2)), columns=["a", "b"])
    data = pd.concat([towns.assign(sex="f"), towns.assign(sex="m")]).assign(y=rng.normal(size=184))
    assert run("y ~ sex + a + b", data, focus="sex").grade == "solid"
