import os
import select
import subprocess
import sys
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
    "name",
    ["paid", "lipid", "no of rooms", "price index", "school", "calls per patient", "weight", "survey score"],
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


def survey(n=400):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame({"age": rng.integers(20, 80, n), "sex": rng.choice(["f", "m"], n)})
    design = {
        "weight": rng.uniform(500, 9000, n),
        "stratum": np.arange(n) % 10 + 90,
        "unit": np.arange(n) // 10 % 2 + 1,
    }
    pressure = (
        100 + frame.age / 2 + design["weight"] / 500 + design["stratum"] + 5 * design["unit"] + noise(n)
    )
    return frame.assign(pressure=pressure), design


@pytest.mark.parametrize(
    "names",
    [
        ("WTMEC2YR", "SDMVSTRA", "SDMVPSU"),
        ("sampling_weight", "stratum", "cluster"),
        ("weight", "strata", "psu"),
    ],
)
def test_a_surveys_design_is_written_and_is_never_in_the_formula(project, names):
    frame, design = survey()
    results = started(frame.assign(**dict(zip(names, design.values(), strict=True))))
    assert results.spec["weights"] == {"survey": names[0], "strata": names[1]}
    assert results.spec["errors"] == {"cluster": names[2]}
    assert results.outcome.name == "pressure"
    assert not any(name in results.model.formula for name in names)
    assert "# private: true" in Path("table.yaml").read_text()


def test_a_design_that_cannot_be_fitted_is_cut_back(project):
    frame, design = survey()
    results = started(frame.assign(pw=design["weight"], stratum=design["stratum"], psu=design["stratum"]))
    assert (results.spec["weights"], results.spec["ignore"]) == ({"survey": "pw"}, ["stratum"])


def test_a_bodys_weight_beside_a_trials_strata_is_no_survey(project):
    frame, design = survey()
    results = started(
        frame.assign(weight=design["weight"] / 100, stratum=design["stratum"]), "--outcome", "pressure"
    )
    assert results.data.weights is None
    assert "weight" in results.model.formula


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"firm": np.arange(200) // 10 + 1, "year": np.arange(200) % 10 + 2001}, ("year", "firm")),
        ({"state": [f"s{i // 2}" for i in range(200)], "wave": np.arange(200) % 2 + 1}, ("wave", "state")),
        (
            {"id": np.arange(200) % 40 + 1, "year": np.arange(200) // 40 + 2001, "sex": noise() > 0},
            ("year", None),
        ),
        ({"patient_id": np.arange(200) // 4 + 500}, (None, "patient_id")),
        ({"date": pd.date_range("2024-01-01", periods=200)}, ("date", None)),
        (
            {"id": np.arange(200), "year_built": np.arange(200) % 50 + 1950, "time": noise() ** 2},
            (None, None),
        ),
    ],
)
def test_time_and_subject_are_written_where_names_and_values_agree(project, columns, expected):
    frame = pd.DataFrame({"dose": noise()[::-1], "y": noise() + noise()[::-1], **columns})
    data = started(frame).spec["data"]
    assert (data.get("time"), data.get("subject")) == expected


def test_a_focus_joins_the_model_and_a_predictor_that_holds_it_leaves(project):
    frame = homes().assign(coast=lambda rows: (rows.zone == "south").astype(int), paint=list("ab") * 100)
    assert started(frame, "--focus", "Paint").answer.variable == "paint"
    Path("table.yaml").unlink()
    assert started(frame, "--focus", "coast").answer.estimate == pytest.approx(20, abs=5)
    assert "is the outcome" in invoke("init", "table.csv", "--focus", "price", "--out", "p.yaml").stderr


def test_nothing_is_asked_where_there_is_no_terminal(project):
    done = invoke("init", "homes.csv", "--out", "quiet.yaml")
    assert "Which column" not in done.stdout + done.stderr
    assert "focus" not in reportgen.analyze("quiet.yaml").spec
    assert "private" not in Path("quiet.yaml").read_text()


def at_a_terminal(typed):
    """The exit status of init on homes.csv, and all that the terminal showed."""
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "reportgen", "init", "homes.csv", "--out", "asked.yaml"]
    try:
        os.write(ours, typed.encode())
        done = subprocess.run(command, stdin=theirs, stdout=theirs, stderr=theirs, timeout=120)
        shown = b""
        while select.select([ours], [], [], 0.2)[0]:
            shown += os.read(ours, 4096)
    finally:
        os.close(ours)
        os.close(theirs)
    return done.returncode, shown.decode()


@pytest.mark.parametrize(
    ("typed", "outcome", "focus", "shown"),
    [
        ("\n\n", "price", "area", "explained? [price]"),
        ("zone\narea\nroms\nrooms\n", "area", "rooms", "no column 'roms'"),
        ("\n-\n", "price", None, "[area]"),
    ],
)
def test_a_terminal_is_asked_with_the_guess_as_default(project, typed, outcome, focus, shown):
    status, screen = at_a_terminal(typed)
    assert (status, shown in screen) == (0, True), screen
    results = reportgen.analyze("asked.yaml")
    assert (results.outcome.name, results.spec.get("focus")) == (outcome, focus)


def test_breaking_off_at_a_question_writes_nothing(project):
    status, screen = at_a_terminal("\x04")
    assert status != 0
    assert "Traceback" not in screen
    assert not Path("asked.yaml").exists()
