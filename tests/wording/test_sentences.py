import math
import re

import pytest

from reportgen import formatting as show
from reportgen.results import Variable
from tests.samples import homes, prose, run

DOLLARS = Variable("price", "price", "$", "number", sd=80_000)
UNITS = {"price": {"unit": "$"}, "area": {"unit": "sq ft"}}


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (show.gap(78_827, DOLLARS, 5_500, signed=True), "+$79,000"),
        (show.gap(-2_998, DOLLARS, 5_400), "−$3,000"),
        (show.gap(4.26, DOLLARS, 0.3), "$4.26"),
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
        (show.count(1, "companies"), "1 company"),
        (show.capital("pH level"), "pH level"),
    ],
)
def test_numbers(shown, expected):
    assert shown == expected


@pytest.mark.parametrize(
    ("formula", "focus", "pattern"),
    [
        ("price ~ area", "area", r"extra 100 sq ft of area goes with \$1\d\S* higher price"),
        ("price ~ rooms", "rooms", r"One more room goes with \$\d+ higher price"),
        ("log(price) ~ area", "area", r"goes with \d\S*% higher price"),
        ("price ~ log(area)", "area", r"A 10% increase in area goes with \$1\d"),
        ("log(price) ~ log(area)", "area", r"A 10% increase in area goes with \d\S*% higher"),
        ("price ~ zone + area", "zone", r"south rather than east \(zone\)|north rather than east \(zone\)"),
        ("price ~ area * zone", "area", r"on average(.|\n)*does not clearly vary with zone"),
        ("price ~ area + I(area**2)", "area", r"on average(.|\n)*no clear sign of a bend"),
    ],
)
def test_each_kind_of_effect_is_worded_in_its_own_terms(formula, focus, pattern):
    text = prose(run(formula, focus=focus, variables=UNITS), "answer")
    assert re.search(pattern, text)
    assert "This is an association" in text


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
        price=lambda d: d.price - 0.1 * d.area - 8 * d.rooms + (d.area - d.area.mean() - 50) ** 2 / 3000
    )
    assert "no single figure sums it up" in prose(
        run("price ~ area + I(area**2)", data, focus="area"), "answer"
    )


def test_with_zeros_the_report_says_why_it_cannot_compare_scales():
    results = run("price ~ area", homes().assign(price=lambda d: d.price.where(d.index > 2, 0)))
    assert results.model.log_vs_level.recommendation is None
    assert "3 rows where it is zero or negative" in prose(results, "scale")


def test_a_sample_is_declared():
    assert "seeded random sample of" in prose(run("price ~ area", homes(60_000)), "data")
    assert "random sample" not in prose(run("price ~ area"), "data")
