from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.commands.init.labels import label_and_unit
from reportgen.tables import Header
from tests.commands.running import invoke
from tests.samples import homes


def test_init_writes_a_sensible_spec_that_builds(project):
    data = homes().rename(columns={"price": "Sale Price ($)", "area": "area_sqft", "zone": "Zone: #1"})
    data = data.assign(id=range(200), note=[f"text {i}" for i in range(200)], same=1)
    data.assign(price_per_foot=data["Sale Price ($)"] / data.area_sqft).to_csv("sales.csv", index=False)
    assert invoke("init", "sales.csv").exit_code == 0
    results = reportgen.analyze("sales.yaml")
    assert results.model.formula == "`Sale Price ($)` ~ area_sqft + rooms + `Zone: #1`"
    assert (results.outcome.label, results.outcome.unit, results.variables["area_sqft"].unit) == (
        "sale price",
        "$",
        "sq ft",
    )
    assert results.spec["variables"]["Zone: #1"]["reference"] == homes().zone.mode()[0]


def test_init_takes_an_outcome_and_never_overwrites(project):
    before = (project / "homes.yaml").read_text()
    assert invoke("init", "homes.csv").exit_code == 2
    assert (project / "homes.yaml").read_text() == before
    assert invoke("init", "homes.csv", "--outcome", "ROOMS", "--out", "specs/rooms.yaml").exit_code == 0
    assert reportgen.analyze("specs/rooms.yaml").outcome.name == "rooms"
    assert "holds text" in invoke("init", "homes.csv", "--outcome", "zone", "--out", "z.yaml").stderr


def started(frame, *args):
    """The analysis of the spec that init writes."""
    frame.to_csv("table.csv", index=False)
    assert (done := invoke("init", "table.csv", *args)).exit_code == 0, done.stderr
    return reportgen.analyze("table.yaml")


def noise(n=200):
    return np.random.default_rng(1).normal(size=n)


@pytest.mark.parametrize(
    ("columns", "formula"),
    [
        (
            {"height": range(58, 73), "weight": [115 + 3 * i + i * i // 9 for i in range(15)]},
            "weight ~ height",
        ),
        ({"level": np.arange(40) + noise(40), "year": range(1980, 2020)}, "level ~ year"),
        ({"x": range(1, 21), "y": np.arange(20) + noise(20)}, "y ~ x"),
    ],
)
def test_whole_numbers_that_never_repeat_are_not_all_identifiers(project, columns, formula):
    assert started(pd.DataFrame(columns)).model.formula == formula


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("rownames", np.arange(1, 201)),
        ("Unnamed: 0", np.arange(200) * 3),
        ("line", np.arange(1, 201)),
        ("RespondentID", 7 * np.arange(200) % 61),
        ("famid", np.arange(200) // 3 * 11),
        ("patient no", np.arange(200) // 4 + 500),
        ("store", np.arange(200) % 20 + 1),
        ("chick", np.arange(200) // 5 + 1),
    ],
)
def test_an_identifier_is_neither_the_outcome_nor_a_slope(project, name, values):
    frame = pd.DataFrame({"dose": noise()[::-1], "growth": noise() + values / values.std(), name: values})
    assert started(frame).model.formula == "growth ~ dose"


@pytest.mark.parametrize(
    "name", ["paid", "lipid", "no of rooms", "price index", "school", "calls per patient"]
)
def test_a_measurement_with_a_name_like_an_identifiers_is_kept(project, name):
    frame = pd.DataFrame({name: (12 + 3 * noise()).round(), "y": noise() + noise()[::-1]})
    assert name in started(frame).model.formula


def test_an_outcome_is_not_explained_by_itself_on_another_scale(project):
    iron = np.exp(5 + noise()).round()
    frame = pd.DataFrame({"Depth": noise() + noise()[::-1], "Iron": iron, "LogIron": np.log10(iron).round(2)})
    assert started(frame).model.formula == "LogIron ~ Depth"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Population, total [SP.POP.TOTL]", ("Population, total", None)),
        ("GDP (current US$) [NY.GDP.MKTP.CD]", ("GDP", "current US$")),
        ("2019 [YR2019]", ("2019", None)),
        ("AG.YLD.CREL.KG", ("AG.YLD.CREL.KG", None)),
        ("sales (2019)", ("sales (2019)", None)),
        ("Speed (km/h)", ("speed", "km/h")),
        ("Cost [EUR]", ("cost", "€")),
        ("age (years)", ("age", "years")),
    ],
)
def test_only_a_unit_is_taken_for_a_unit(name, expected):
    assert label_and_unit(name, Header("number")) == expected


def test_the_outcome_is_found_in_the_lower_tier_of_a_header(project):
    Path("table.csv").write_text("Money,Size,Layout,Place\n" + homes().to_csv(index=False))
    assert invoke("init", "table.csv", "--outcome", "price").exit_code == 0
    assert reportgen.analyze("table.yaml").model.formula == "price ~ area + rooms + zone"
    assert "no column 'prize'" in invoke("init", "table.csv", "--outcome", "prize", "--out", "p.yaml").stderr


@pytest.mark.parametrize(
    ("name", "values", "family"),
    [
        ("churn", (noise() > 0.5).astype(int), "logistic"),
        ("churn", np.where(noise() > 0.5, "Yes", "No"), "logistic"),
        ("outcome", np.where(noise() > 0.5, "died", "lived"), "logistic"),
        ("visits", (40 + 5 * noise()).round(), "poisson"),
        ("fish", np.exp(noise()).round(), "poisson"),
        ("pain score", np.exp(noise()).round(), "linear"),
        ("height", (170 + 9 * noise()).round(), "linear"),
    ],
)
def test_the_family_follows_the_outcome(project, name, values, family):
    results = started(pd.DataFrame({"age": noise() + noise()[::-1], name: values}))
    assert (results.model.family, name in results.model.outcome) == (family, True)
    assert results.model.coefficients[1].estimate > 0


def test_a_predictor_that_separates_the_outcome_is_left_out(project):
    frame = pd.DataFrame({"a": noise(), "b": noise()[::-1], "c": np.roll(noise(), 7)})
    results = started(frame.assign(churn=(frame.a + 0.8 * frame.b > 0).astype(int)))
    assert (results.model.family, results.model.formula) == ("logistic", "churn ~ a + c")


def test_a_long_sorted_file_is_judged_by_more_than_its_first_rows(project):
    frame = pd.DataFrame({"arm": np.repeat(["a", "b"], 60_000), "y": noise(120_000)})
    frame.to_csv("table.csv", index=False)
    assert invoke("init", "table.csv").exit_code == 0
    assert "y ~ arm" in Path("table.yaml").read_text()


def uncommented(*keys):
    """The analysis once the analyst has taken the '#' off these keys."""
    text = Path("table.yaml").read_text()
    for key in keys:
        text = text.replace(f"# {key}:", f"{key}:")
    Path("table.yaml").write_text(text)
    return reportgen.analyze("table.yaml")


def test_revenue_is_offered_for_a_price_and_a_quantity_and_not_asked_unseen(project):
    price = 10 + noise()
    frame = pd.DataFrame({"heat": noise()[::-1], "price": price, "units sold": 300 - 9 * price})
    frame["units sold"] += 20 * frame.heat + np.roll(noise(), 5)
    assert started(frame, "--outcome", "units sold").details.question == "drivers"
    results = uncommented("focus", "revenue")
    assert (results.details.question, results.answer.variable) == ("price", "price")


@pytest.mark.parametrize("labelled", [False, True])
def test_a_change_is_offered_where_names_or_labels_suggest_one(project, labelled):
    group, after = np.arange(200) % 2, np.arange(200) // 100
    frame = pd.DataFrame({"treated": group, "post": after})
    if labelled:
        frame = pd.DataFrame(
            {"site": np.where(group, "pilot", "other"), "when": np.where(after, "after", "before")}
        )
    assert started(frame.assign(sales=50 + 7 * group * after + noise() / 10)).details.question == "drivers"
    assert uncommented("change").answer.estimate == pytest.approx(7, abs=0.1)
