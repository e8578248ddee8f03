"""Models that the libraries get wrong in silence."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.samples import check, differences, estimates, homes, prose, refusal, run


def errors(results):
    return [row.std_error for row in results.model.coefficients]


@pytest.mark.parametrize(("scale", "shift"), [(1e14, 0), (1e-14, 0), (1000, 1.7e12)])
def test_extreme_scales(scale, shift):
    plain = run("price ~ area + rooms").model
    scaled = run("price ~ area + rooms", homes().assign(area=lambda d: d.area * scale + shift)).model
    assert scaled.coefficients[1].estimate * scale == approx(plain.coefficients[1].estimate)
    assert (scaled.coefficients[1].t, scaled.r2) == approx((plain.coefficients[1].t, plain.r2))


def test_a_tenth_degree_polynomial_is_recovered():
    x = np.linspace(-9, -3, 80)
    data = pd.DataFrame({"x": x, "y": sum((x / 6) ** power for power in range(11))})
    found = estimates(run("y ~ " + " + ".join(f"I(x**{power})" for power in range(1, 11)), data))
    assert list(found.values()) == approx([6.0**-power for power in range(11)], rel=1e-4)


def test_aliased_columns_go_in_formula_order_and_say_what_they_repeat():
    data = homes(3000).assign(metres=lambda d: d.area * 0.0929, same=7.0)
    data = data.join(pd.get_dummies(data.zone, dtype=float))
    results = run("price ~ area + metres + same + east + north + south", data)
    assert estimates(results) == approx(estimates(run("price ~ area + east + north", data)))
    assert {row.term: row.reason for row in results.model.not_estimable} == {
        "metres": "it only repeats area",
        "same": "it is the same in every row used",
        "south": "it only repeats east and north",
    }


def test_an_empty_cell_is_left_out_and_its_rows_do_not_enter_an_effect():
    data = (
        homes()
        .assign(big=lambda d: np.where(d.area > 1500, "yes", "no"))
        .query("zone != 'south' or big == 'no'")
    )
    results = run("price ~ zone * big", data, focus="big")
    assert [row.reason for row in results.model.not_estimable] == ["no row has this combination"]
    means = data.groupby(["zone", "big"]).price.mean().unstack().dropna()
    assert results.answer.estimate == approx(
        np.average(means.yes - means.no, weights=data.zone.value_counts()[means.index])
    )


def test_a_category_that_wholly_holds_another_has_no_effect_of_its_own():
    data = homes().assign(street=lambda d: d.zone + (d.index % 2).astype(str))
    assert "cannot be told apart" in refusal("price ~ zone + street", data, focus="zone")
    assert "No figure could be worked out for “zone”" in prose(run("price ~ zone + street", data))


def test_a_level_without_rows_is_not_the_reference():
    assert list(estimates(run("price ~ zone", filter="zone != 'east'"))) == ["Intercept", "zone[south]"]


def test_a_reference_is_a_label_and_not_a_position():
    assert "C(rooms, reference=2)[1]" in estimates(run("price ~ C(rooms, Treatment(2))"))
    assert "'east', 'north', 'south'" in refusal("price ~ zone", variables={"zone": {"reference": "west"}})
    assert "type: category" in refusal("price ~ rooms", variables={"rooms": {"reference": 2}})


def test_a_row_with_leverage_one_takes_the_pooled_variance_in_any_order():
    data = homes(40)
    data.loc[7, "zone"] = "west"
    first, second = (run("price ~ zone", rows, errors="HC3") for rows in (data, data[::-1]))
    assert errors(first) == approx(errors(second))
    assert errors(first)[-1] == approx(math.hypot(first.model.sigma, errors(first)[0]))


def test_a_perfect_fit_has_no_tests_made_of_noise():
    results = run("exact ~ area + rooms", homes().assign(exact=lambda d: 0.1 * d.area + 3 * d.rooms + 0.7))
    model = results.to_dict()["models"][0]
    assert (model["r2"], model["rmse"], model["aic"]) == (1, 0, None)
    assert {row["p_value"] for row in model["coefficients"]} == {None}
    assert check(results, "perfect_fit").status == "problem"


def test_without_an_intercept_the_report_says_which_r2_it_shows():
    results = run("price ~ 0 + rooms")
    assert results.model.r2 > results.model.r2_centred
    assert "measured about zero" in prose(results, "model")


@pytest.mark.parametrize("n", [0, 1, 3])
def test_too_few_rows(n):
    assert (
        refusal("price ~ area + log(area)", homes(), filter=f"area < {sorted(homes().area)[n]}").count(
            "too few"
        )
        == 1
    )


def test_every_row_left_out_is_counted_once():
    data = homes().assign(w=1.0)
    data.loc[:4, "price"] = data.loc[3:9, "area"] = np.nan
    data.loc[9:11, "w"] = 0
    data.loc[198:, "rooms"] = 99
    found = run("price ~ area", data, weights="w", filter="rooms < 99").data
    assert {(each.reason, each.column): each.rows for each in found.left_out} == {
        ("filter", None): 2, ("blank", "price"): 5, ("zero weight", "w"): 3, ("blank", "area"): 4,
    }  # fmt: skip
    assert (found.read, found.used) == (200, 186)


@pytest.mark.parametrize("missing", [{}, {"missing": "indicator"}])
def test_a_predictor_that_is_all_blank_is_named(missing):
    message = refusal("price ~ area + lot", homes().assign(lot=np.nan), variables={"lot": missing})
    assert "lot" in message and "blank" in message


def test_a_blank_does_not_become_false_or_spoil_a_centre():
    data = homes()
    data.loc[:9, "area"] = np.nan
    for terms in ("I(area > 1500)", "center(area)", "bs(area, df=4)"):
        assert estimates(run(f"price ~ {terms}", data)) == approx(
            estimates(run(f"price ~ {terms}", data.dropna()))
        )


def test_the_filter_comes_before_a_derived_log():
    assert (
        run("price ~ size", derive={"size": "log(rooms - 1)"}, filter="rooms > 1").model.n
        == (homes().rooms > 1).sum()
    )


def test_a_misspelt_label_in_a_filter_is_refused():
    assert "Did you mean 'south'" in refusal("price ~ area", filter="zone != 'soutth'")


def test_bad_weights_and_a_single_cluster():
    data = homes().assign(w=1.5, same="a")
    assert "whole number" in refusal("price ~ area", data, weights={"counts": "w"})
    data.loc[3, "w"] = -1
    assert "row 4" in refusal("price ~ area", data, weights="w")
    assert "at least two" in refusal("price ~ area", data, errors={"cluster": "same"})


@pytest.mark.parametrize("n", [300, 60_000])
def test_row_order_changes_nothing(n):
    data, keys = homes(n), {"focus": "rooms"}
    first, second = (
        run("price ~ area + rooms + zone", d, **keys).to_dict()
        for d in (data, data.sample(frac=1, random_state=1))
    )
    assert [d for d in differences(first, second, 1e-6) if ".row:" not in d and "row_marks" not in d] == []


@pytest.mark.parametrize("n", [300, 60_000])
def test_units_and_the_reference_level_change_no_conclusion(n):
    def conclusions(results):
        figures = [
            results.answer.effect.p_value,
            results.validation.held_out.r2,
            *(v.vif for v in results.model.vif),
        ]
        figures += [share.r2 for share in results.shares] + [
            test.statistic for test in results.diagnostics.tests
        ]
        return (
            figures,
            [(each.name, each.status) for each in results.checks],
            results.model.log_vs_level.votes,
        )

    data, formula = homes(n), "price ~ area + rooms + zone"
    other = data.assign(price=data.price * 1e6, area=data.area / 10.764)
    first = conclusions(run(formula, data, focus="rooms"))
    second = conclusions(run(formula, other, focus="rooms", variables={"zone": {"reference": "south"}}))
    assert first[0] == approx(second[0], rel=1e-6)
    assert first[1:] == second[1:]


def test_the_sample_is_fair_when_most_rows_are_repeats():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.integers(2, size=120_000)}).assign(
        y=lambda d: rng.random(len(d)) < 0.2 + 0.5 * d.x
    )
    results = run("y ~ x", data)
    assert results.data.sampled == approx(50_000, rel=0.02)
    assert results.validation.held_out.r2 == approx(results.model.r2, abs=0.01)


def test_an_indicator_does_not_bend_the_slopes_of_an_interaction():
    data = homes(400).assign(area=lambda d: (d.area + 50_000).where(d.index % 5 > 0))
    marked = run("price ~ area * zone", data, variables={"area": {"missing": "indicator"}})
    dropped = estimates(run("price ~ area * zone", data))
    assert {term: estimates(marked)[term] for term in dropped} == approx(dropped)


@pytest.mark.parametrize("terms", ["0 + zone + area", "zone / area", "area:zone"])
def test_within_a_group_its_own_column_is_a_constant(terms):
    group = run(f"price ~ {terms}", by="zone", focus="area").groups[0]
    assert estimates(group.results) == approx(estimates(run("price ~ area", homes().query("zone == 'east'"))))


def test_a_group_that_loses_all_its_rows_is_still_listed():
    data = homes().assign(area=lambda d: d.area.where(d.zone != "east"))
    assert "too few" in run("price ~ area", data, by="zone").groups[0].reason


@pytest.mark.parametrize("condition", ["sold > 2021-06-01", "2022 <= sold"])
def test_a_date_is_not_compared_with_a_number(condition):
    data = homes().assign(sold=pd.date_range("2021-01-01", periods=200))
    assert "Put a date in quotes" in refusal("price ~ area", data, filter=condition)


def test_labels_in_conditions():
    assert "Did you mean 'large'" in refusal(
        "price ~ area", derive={"s": "where(area > 900, 'large', 'small')"}, filter="'larg' != s"
    )
    assert (
        run("price ~ rooms", variables={"rooms": {"type": "category"}}, filter="rooms > 2").model.n
        == (homes().rooms > 2).sum()
    )
    assert "no row has 'a'" in refusal("price ~ area", homes().assign(code="A"), filter="code == 'a'")


def test_a_minus_in_brackets_stays_there():
    assert "area" in estimates(run("price ~ area + (zone - area)"))


def test_a_standardised_outcome():
    assert estimates(run("scale(price) ~ scale(area)"))["scale(area)"] == approx(
        homes().price.corr(homes().area)
    )


def test_a_log_that_overwrites_the_outcome_is_refused():
    assert "in the formula instead" in refusal("price ~ area", derive={"price": "log(price)"})


def test_one_cluster_against_another_gets_no_range_made_of_noise():
    results = run("price ~ zone", errors={"cluster": "zone"}, focus="zone")
    assert errors(results) == approx([row.std_error_classical for row in results.model.coefficients])


def test_counts_validate_like_repeated_rows():
    data = homes(12).assign(k=range(20, 32))
    counted = run("price ~ area", data, weights={"counts": "k"}).validation.held_out
    assert counted.rmse == approx(
        run("price ~ area", data.loc[data.index.repeat(data.k)]).validation.held_out.rmse
    )
