"""Labels read as words, and levels keep their natural order."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from pytest import approx

import reportgen
from reportgen.document import Plot
from reportgen.messages import Message, spaced
from reportgen.tables import sort_labels
from reportgen.tables.types.order import natural_order
from reportgen.wording.messages import worded
from reportgen.wording.report import compose
from tests.samples import homes, prose, run

MONTHS = ["Jan", "Feb", "Mar", "Apr"]


@pytest.mark.parametrize(
    "labels",
    [
        "January; February; September; December; Unknown",
        "Mon; Tues; Wed; Thurs; Fri; Sat; Sun",
        "Nov-23; Dec-23; Jan-24",
        "wave 1; wave 2; wave 10",
        "Q3 2023; Q4 2023; Q1 2024",
        "<25; 25-29; 30-35; >35",
        "Under 18; 18 to 64; 65 and over; Unknown",
        "Less than $5,000; $5,000-$9,999; $10,000-$24,999; $25,000+",
        "$500; $2k; $10k",
        "(-5,0]; (0,5]; (5,10]; (10,20]",
        "1 year; 2 years; 10 years",
        "-3; -1; 0.5; 2",
        "A2; A10; B1",
        "low; medium; high",
        "Strongly disagree; Disagree; Neutral; Agree; Strongly agree",
        "no; yes",
        "Marseille; May; Nice",
    ],
)
def test_sorted_labels_take_their_natural_order(labels):
    labels = labels.split("; ")
    assert natural_order(sort_labels(labels)) == labels
    assert natural_order(sorted(labels)) == labels


def by_month(months):
    data = homes(240).assign(month=months)
    return data.assign(price=data.price + 15 * (np.arange(240) % 4))


def in_order(names, text):
    places = [text.index(name) for name in names]
    return places == sorted(places)


def test_months_are_shown_in_order_and_the_reference_stays_the_first_by_the_alphabet():
    data = by_month(MONTHS * 60)
    results = run("price ~ month + area", data, focus="month")
    expected = smf.ols("price ~ month + area", data).fit().params
    assert [each.estimate for each in results.model.coefficients] == approx(list(expected))
    assert list(results.tables["coefficients"].Term[1:4]) == ["Month: Jan", "Month: Feb", "Month: Mar"]
    assert list(results.tables["coefficients"].Estimate[1:3]) == approx(list(expected.iloc[[2, 1]]))
    assert [group.level for group in results.details.plain.groups] == MONTHS
    assert in_order(MONTHS[:3], " ".join(results.tables["effects"].Comparison))
    assert list(results.what_if.controls[0].options) == MONTHS
    assert results.answer.estimate == approx(expected["month[T.Feb]"])  # the first of equally large levels


def test_groups_and_slopes_are_in_order():
    data = by_month(MONTHS * 60)
    assert [group.label for group in run("price ~ area", data, by="month").groups] == MONTHS
    [slopes] = run("price ~ area * month", data, focus="area").associations[0].slopes
    assert [effect.at for effect in slopes.effects] == MONTHS


def test_a_chart_of_the_misses_names_levels_in_order():
    data = by_month(MONTHS * 60)
    noise = np.random.default_rng(1).normal(0, 80, 240) * (data.month == "Mar")
    charts = compose(run("price ~ area + month", data.assign(price=data.price + noise))).charts()
    names = [chart.x.names for chart in charts if isinstance(chart, Plot) and chart.x.names]
    assert set(names) == {tuple(MONTHS)}


def test_an_order_from_the_source_or_the_spec_stays():
    fiscal = ["Apr", "Jan", "Feb", "Mar"]
    data = by_month(pd.Categorical(MONTHS * 60, fiscal, ordered=True))
    assert list(run("price ~ month", data).variables["month"].levels) == fiscal
    stated = run("price ~ month", by_month(MONTHS * 60), variables={"month": {"order": sorted(MONTHS)}})
    assert list(stated.variables["month"].levels) == sorted(MONTHS)


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("n.visits", "n visits"),
        ("Sepal.Length", "Sepal Length"),
        ("visit.2", "visit 2"),
        ("_net__sales (usd)", "net sales (usd)"),
        ("pm2.5", "pm2.5"),
        ("U.S.", "U.S."),
        ("St. Louis", "St. Louis"),
        ("example.com", "example.com"),
        ("_", "_"),
    ],
)
def test_underscores_and_dots_between_words_become_spaces(name, label):
    assert spaced(name) == label


def test_no_table_or_sentence_keeps_an_underscore_but_terms_keep_their_spelling():
    data = homes().rename(columns={"zone": "sale_zone", "area": "floor.area"})
    data = data.replace({"north": "north_side", "south": "south.side"})
    results = run("price ~ sale_zone * floor.area", data, focus="sale_zone")
    text = " ".join([prose(results), prose(results, "model"), prose(results, "data")])
    assert "Sale zone: north side" in text
    assert [name for name in ("_side", ".side", "sale_zone", "floor.area") if name in text] == []
    assert "sale zone: north side × floor area" in [each.label for each in results.model.coefficients]
    assert any("north_side" in each.term for each in results.model.coefficients)


def test_derived_terms_are_named_in_words():
    data = homes().assign(day=np.arange(200))
    formula = "log(price) ~ sqrt(area) + I(rooms**2) + lag(area) + log(lag(rooms, 2))"
    model = reportgen.analyze({"formula": formula, "data": {"time": "day"}}, data).model
    assert model.outcome == "log of price"
    assert [each.label for each in model.coefficients] == [
        "Intercept",
        "square root of area",
        "rooms squared",
        "area one period before",
        "log of rooms 2 periods before",
    ]


def test_a_message_reaches_another_process_whole():
    message = Message("labels.function.log", "log(x)", label=Message("labels.squared", label="x"))
    copy = pickle.loads(pickle.dumps(message))
    assert (copy, worded(copy)) == ("log(x)", "log of x squared")


def test_the_glossary_holds_only_terms_that_the_report_uses():
    linear = compose(run("price ~ area")).glossary
    logistic = compose(
        run("dear ~ area", homes().eval("dear = 1 * (price > 230)"), family="logistic")
    ).glossary
    assert "standard error" in linear
    assert ("odds ratio" in linear, "odds ratio" in logistic) == (False, True)
