import math
import re

import numpy as np
import pandas as pd
import pytest

from reportgen.results import Range, Variable
from reportgen.wording import numbers as show
from reportgen.wording.report import compose
from reportgen.wording.sentences import capital
from tests.samples import homes, prose, run

DOLLARS = Variable("price", "price", "$", "number", sd=80_000)
UNITS = {"price": {"unit": "$"}, "area": {"unit": "sq ft"}}


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (show.estimate(78_827, Range(78_827, 73_300, 84_400), DOLLARS), "+$79,000"),
        (show.estimate(-2_998, Range(-2_998, -8_400, 2_400), DOLLARS), "−$3,000"),
        (show.estimate(-69.3, Range(-69, -69.3, -68.7), DOLLARS), "−$69.30"),
        (show.gap(4.26, DOLLARS), "$4.26"),
        (show.within(0.012, Range(-1.4, -2.8, 0.012)), "+0.01"),
        (show.with_unit("+1", "years"), "+1\u00a0year"),
        (show.gap(2.54e9, DOLLARS), "$2.5\u00a0billion"),
        (show.number(0.000012345), "0.0000123"),
        (show.number(1.2345e-12), "1.23e−12"),
        (show.number(-0.0001, places=2), "0"),
        (show.figure(1_234_567.8), "1,234,568"),
        (show.percent(0.9999), "99.9%"),
        (show.percent(0.034), "3.4%"),
        (show.fixed(0.00004), "0.00004"),
        (show.p_value(1e-30), "<0.001"),
        (show.p_value(math.nan), "–"),
        (show.with_unit("581,000", "$000"), "$581\u00a0million"),
        (show.with_unit("−0.25", "$1,000s"), "−$250"),
        (show.with_unit("10", "£10k"), "£100,000"),
        (show.with_unit("1.68", "$ million"), "$1.68\u00a0million"),
        (capital("pH level"), "pH level"),
    ],
)
def test_numbers(shown, expected):
    assert shown == expected


@pytest.mark.parametrize(
    ("formula", "focus", "pattern"),
    [
        ("price ~ area", "area", r"\$1\d\S* higher for each extra 100 sq ft of “area”"),
        ("price ~ rooms", "rooms", r"\$\d+ higher for each increase of 1 in “rooms”"),
        ("log(price) ~ area", "area", r"\d\S*% higher for each extra 100 sq ft"),
        ("price ~ log(area)", "area", r"\$1\d\S* higher for each 10% increase in “area”"),
        ("log(price) ~ log(area)", "area", r"\d\S*% higher for each 10% increase in “area”"),
        (
            "price ~ zone + area",
            "zone",
            r"“Price”, by “zone”: highest for “south” \(\$\d+\), and lowest for “(east|north)” \(\$\d+\)",
        ),
        ("price ~ area * zone", "area", r"\$1\d\S* higher for each extra 100 sq ft of “area”"),
        ("price ~ area + I(area**2)", "area", r"\$1\d\S* higher for each extra 100 sq ft of “area”"),
    ],
)
def test_each_kind_of_effect_is_worded_in_its_own_terms(formula, focus, pattern):
    text = prose(run(formula, focus=focus, variables=UNITS), "answer")
    assert re.search(pattern, text)
    assert "cannot prove cause" in text


def test_a_percentage_is_exp_minus_one():
    data = homes(2000).assign(
        price=lambda d: (100 + d.rooms * 0.01) * (1 + (d.zone == "south")) + d.area * 1e-3
    )
    results = run(
        "log10(price) ~ I(zone == 'south')", data, focus="zone", variables={"zone": {"compare": "south"}}
    )
    assert results.answer.effect.percent.estimate == pytest.approx(0.985, abs=0.005)


def test_a_u_shape_is_not_summed_up_as_no_difference():
    data = homes(400).assign(
        price=lambda d: d.price - 0.1 * d.area - 8 * d.rooms + (d.area - d.area.mean() + 50) ** 2 / 3000
    )
    assert "No one figure sums it up" in prose(run("price ~ area + I(area**2)", data, focus="area"), "answer")


def test_with_negative_values_the_report_says_why_it_cannot_compare_scales():
    results = run("price ~ area", homes().assign(price=lambda d: d.price - 200))
    assert results.model.log_vs_level.recommendation is None
    assert "sometimes negative" in prose(results, "health")


def test_a_sample_is_declared():
    assert "seeded random sample of" in prose(run("price ~ area", homes(60_000)), "data")
    assert "random sample" not in prose(run("price ~ area"), "data")


def test_a_slope_that_changes_sign_reaches_the_headline():
    data = homes(400).assign(price=lambda d: d.price - (d.area - 1500) ** 2 / 3000)
    assert re.search(
        r"highest where “area” is around [\d,]+\n"
        r".*around 760\), the average is \S+ higher .*around \S+ it is \S+ lower",
        prose(run("price ~ area + I(area**2)", data, focus="area"), "answer"),
    )


def test_chance_findings_among_many_variables_do_not_make_page_one():
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(500, 41))).add_prefix("x")
    results = run("x0 ~ .", data)
    assert any(each.p_value < 0.05 for each in results.associations)
    assert prose(results, "answer").startswith("X0: no clear link with any of the factors")


def test_a_yes_no_outcome_shows_no_impossible_chance():
    data = homes().assign(dear=lambda d: d.price > 230)
    results = run("dear ~ area", data, scenarios=[{"name": "tiny", "values": {"area": 100}}])
    assert [
        str(cell)
        for table in compose(results).tables
        if table.name == "scenarios"
        for cell in table.rows[0][2:]
    ] == ["0%"] * 3
    assert "past what is possible" in results.tables["scenarios"].Given[0]


def test_what_is_only_noted_is_in_the_analysts_notes():
    results = run("price ~ area + rooms + zone", homes(24))
    assert "There are only 24 rows" in prose(results, "analyst")


@pytest.mark.parametrize(
    ("column", "is_year"),
    [("year_built", True), ("YrSold", True), ("born", True), ("rating", False), ("rent_per_year", False)],
)
def test_only_a_column_named_as_a_year_is_worded_as_one(column, is_year):
    values = np.random.default_rng(0).integers(1900, 2020, 200)
    data = homes().assign(**{column: values, "price": lambda d: d.price + 500 * values})
    assert ("is 10 years later" in prose(run(f"price ~ area + {column}", data))) == is_year


def test_a_gap_between_years_is_in_years():
    built = (1900 + homes().area // 25 + np.random.default_rng(0).integers(20, size=200)).astype(int)
    text = prose(run("built ~ area", homes().assign(built=built)))
    assert re.search(r"\d\syears later", text)


@pytest.mark.parametrize("n", [200, 60_000])
def test_alternatives_on_a_sample_say_so_beside_their_figures(n):
    data = homes(n).eval("price = price + 20 * rooms * (zone == 'south') + 30 * (zone == 'south')")
    data["rooms"] += 2 * (data.zone == "south")
    text = prose(run("price ~ area + rooms", data, focus="rooms"))
    assert ("these figures are from a random sample of" in text) == (n > 50_000)


@pytest.mark.parametrize("order", [("beds", "area"), ("area", "beds")])
def test_what_accounts_for_a_raw_gap_does_not_depend_on_the_order_of_a_ladder(order):
    rng = np.random.default_rng(0)
    beds = rng.normal(size=3000)
    data = pd.DataFrame({"beds": beds, "baths": beds + rng.normal(size=3000)})
    data["area"] = beds + rng.normal(size=3000)
    data["price"] = 5 * data.area + data.baths + rng.normal(size=3000)
    results = run(None, data, models=["price ~ baths", *({"add": each} for each in order)], focus="baths")
    steps = next(iter(compose(results).charts())).steps
    assert (steps[0].label, results.details.movers) == ("Allowing for “area”", ("area",))
    assert steps[-1].end == pytest.approx(results.answer.estimate)
