"""What a report reveals, as docs/usage.md states it."""

import base64
import gzip
import html
import json
import re
import zipfile
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pdfplumber
import pytest

import reportgen
from tests.samples import ROOT, check, command, differences, estimates, refusal, run

FORMULA = "salary ~ age + sex + dept"
PRIVATE = {"report": {"private": True}}


def staff(n=150):
    """An unused diagnosis that moves pay, with one rare label."""
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"name": [f"Person{i:03}" for i in range(n)], "age": rng.uniform(20, 65, n).round(3)})
    data["sex"], data["dept"] = rng.choice(["f", "m"], n), rng.choice(["sales", "stores"], n)
    data.loc[:2, "dept"] = "board"
    data["diagnosis"] = np.where(data.index % 50 == 7, "RareIllness", rng.choice(["none", "asthma"], n))
    data["salary"] = (
        30_000 + 400 * data.age + 15_000 * (data.diagnosis == "none") + rng.normal(0, 3_000, n)
    ).round(2)
    data.loc[data.diagnosis == "RareIllness", "salary"] -= 9_000
    return data


def every(stored):
    """Each dict and list within."""
    if isinstance(stored, dict | list):
        yield stored
        for each in stored.values() if isinstance(stored, dict) else stored:
            yield from every(each)


def scatters(results):
    return [each for each in every(results.to_dict()) if isinstance(each, dict) and "band_x" in each]


@pytest.mark.parametrize("keys", [{}, {"focus": "age"}, {"by": "sex"}, {"engine": "dask"}])
def test_an_unused_column_shows_only_in_sums_of_ten_rows_or_more(keys, tmp_path):
    staff().to_csv(tmp_path / "staff.csv", index=False)
    results = run(FORMULA, tmp_path / "staff.csv", **keys)
    text = json.dumps(results.to_dict())
    assert results.model.patterns["clusters"].variable == "diagnosis"
    assert ("RareIllness" in text, "Person0" in text) == (False, False)
    assert not any(each["groups"] for each in scatters(results) if "asthma" in each["labels"])


def test_no_row_can_be_followed_from_chart_to_chart():
    data = staff()
    charts = [each for each in scatters(run(FORMULA, data)) if each["x"]]
    assert len(charts) > 3
    assert all(each["x"] == sorted(each["x"]) and len(set(each["y"])) < 100 for each in charts)
    assert not {x for each in charts for x in each["x"]} & set(data.age[data.age * 10 % 1 > 1e-6])


def test_an_ignored_column_is_named_only_in_the_spec():
    stored = run(FORMULA, staff(), ignore=["diagnosis"], focus="age").to_dict()
    del stored["spec"]
    assert "diagnosis" not in json.dumps(stored)


@pytest.mark.parametrize(
    "keys", [{}, {"by": "dept"}, {"focus": "dept"}, {"formula": "salary ~ age", "focus": "age"}]
)
def test_a_private_report_has_no_points_no_named_rows_and_no_small_group(keys):
    data = staff()
    spec = {"formula": FORMULA, "data": {"id": "name"}, "report": {"private": True}} | keys
    results = reportgen.analyze(spec, data)
    text = json.dumps(results.to_dict())
    assert not any(each["x"] for each in scatters(results))
    assert re.findall(".{0,60}(?:Person0|board|RareIllness)", text) == []
    assert not any(repr(value) in text for value in data.salary)


def test_a_row_that_is_set_aside_is_counted_and_not_quoted(tmp_path):
    (tmp_path / "staff.csv").write_text(staff().to_csv(index=False) + "Source: Secret Clinic,,,,,\n")
    results = run(FORMULA, tmp_path / "staff.csv")
    assert "Secret" not in json.dumps(results.to_dict())
    assert "One line of totals or notes was set aside" in " ".join(repr(results).split())


def pay_audit():
    """Synthetic. One person, far down the file, has a wild salary. Two unused columns are only noise."""
    rng, n = np.random.default_rng(1), 1_400
    data = pd.DataFrame({"name": [f"Zq{i:04}x" for i in range(n)], "sex": rng.choice(["f", "m"], n)})
    data["tenure"] = rng.uniform(1, 30, n).round(4)
    noise = rng.normal(0, 150, n) * (5 + data.tenure)
    data["salary"] = (41_000 + 700 * data.tenure + 900 * (data.sex == "m") + noise).round(2)
    data["creed"], data["sickdays"] = rng.choice(list("abcdefghijkl"), n), rng.normal(9, 2, n).round(1)
    data.loc[1_286, ["sex", "tenure", "salary"]] = "f", 47.3719, 7_654_321.37
    return data


def contents(path):
    """All that can be read from a file: its text, its markup, and the data and drawings within it."""
    if path.suffix == ".pdf":
        with pdfplumber.open(path) as pdf:
            return "\n".join(page.extract_text() for page in pdf.pages)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as parts:
            return "\n".join(parts.read(name).decode() for name in parts.namelist() if name.endswith(".xml"))
    text = path.read_text(encoding="utf-8")
    drawings = re.findall(r"svg\+xml;base64,([\w+/=]+)", text)
    text = re.sub(r"base64,[\w+/=]+", "", text) + "".join(base64.b64decode(d).decode() for d in drawings)
    return html.unescape(unquote(text))


def leaks_in(path, data):
    text = contents(path)
    figures = {float(each.replace(",", "")) for each in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)}
    own = {*data.salary[data.salary % 1 > 0], *data.tenure[(data.tenure * 1e4).round() % 10 > 0]}
    # The extremes must not show to the nearest unit either. Drawings are full of figures under a thousand.
    extremes = {round(data.salary.min()), round(data.salary.max()), 47.372}
    return [*re.findall(r"(?i)Zq\d+x|creed|sickdays|row 1,?28\d", text), *(figures & (own | extremes))]


AUDIT = {"formula": "salary ~ sex + tenure", "focus": "sex", "data": {"id": "name"}}


@pytest.mark.parametrize("wild", [True, False])
def test_no_report_holds_a_row_or_a_column_that_nothing_rests_on(wild, tmp_path):
    data = pay_audit() if wild else pay_audit().drop(index=1_286)
    results = reportgen.analyze(AUDIT | {"scenarios": [{"name": "A man", "values": {"sex": "m"}}]}, data)
    results.save(tmp_path, ["html", "pdf", "docx", "xlsx"] if wild else ["html", "xlsx"])
    reports = sorted(tmp_path.glob("report.*"))
    assert len(reports) >= 2
    assert all("tenure" in contents(path).lower() for path in reports)
    assert {path.name: leaks_in(path, data) for path in reports} == {path.name: [] for path in reports}
    assert leaks_in(tmp_path / "results.json", data)


def test_the_analyst_is_told_the_rows_and_which_files_to_send(tmp_path):
    pay_audit().to_csv(tmp_path / "pay.csv", index=False)
    (tmp_path / "pay.yaml").write_text(json.dumps(AUDIT | {"data": {"path": "pay.csv", "id": "name"}}))
    printed = command("build", "pay.yaml", "--format", "xlsx", cwd=tmp_path).stdout
    assert "Zq1286x" in printed
    assert "report.*" in printed


def test_rows_that_an_earlier_release_named_stay_out_of_the_report(tmp_path):
    packed = ROOT / "tests" / "reference" / "format-2" / "by.json.gz"
    stored = json.loads(gzip.decompress(packed.read_bytes()))
    [found] = [each for each in stored["checks"] if each["name"] == "unusual_rows"]
    found |= {"status": "problem", "limits_answer": True}
    found["advice"] = "Check these rows for errors before any refit: Zq1286x and Dr. Zq0001x."
    (tmp_path / "old.json").write_text(json.dumps(stored))
    reportgen.load(tmp_path / "old.json").save(tmp_path, ["html", "xlsx"])
    texts = [contents(path) for path in tmp_path.glob("report.*")]
    assert [bool(re.search(r"Zq\d+x", text)) for text in texts] == [False, False]
    assert any("Check these rows for errors before any refit." in text for text in texts)


def firm(n=260):
    """Synthetic. The first row is alone in each of several ways, and the next two share some of them."""
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"age": rng.uniform(20, 60, n).round(3), "sex": rng.choice(["f", "m"], n)})
    data["dept"], data["site"] = rng.choice(["sales", "stores"], n), rng.choice(["east", "west"], n)
    data["team"], data["chief"], data["bonus"] = rng.integers(0, 40, n), 0, 0.0
    data["role"] = np.where((data.sex == "m") & (data.index % 2 == 0), "driver", "clerk")
    data["score"] = rng.normal(50, 10, n).round(2)
    data["salary"] = (30_000 + 400 * data.age + rng.normal(0, 60, n) * data.age).round(2)
    data["quit"] = rng.integers(0, 2, n)
    data.loc[0, ["age", "sex", "role", "chief", "score"]] = 71.234, "f", "driver", 1, np.nan
    data.loc[:2, "dept"], data.loc[:2, "bonus"] = "board", [900.0, 500.0, 300.0]
    return data


def figures(formula, data, tmp_path, **keys):
    data.to_csv(tmp_path / "firm.csv", index=False)
    stored = run(formula, tmp_path / "firm.csv", **PRIVATE, **keys).to_dict()
    for each in every(stored):
        if isinstance(each, dict):
            each.pop("sha256", None)
    return stored


@pytest.mark.parametrize(
    ("formula", "keys"),
    [
        ("salary ~ age + dept", {}),
        ("salary ~ sex * role", {}),
        ("salary ~ sex * role", {"engine": "dask"}),
        ("salary ~ age + center(chief)", {}),
        ("salary ~ age + bonus", {}),
        ("salary ~ sex + I(age > 65)", {}),
        ("salary ~ age + score", {"variables": {"score": {"missing": "indicator"}}}),
        ("salary ~ age + score", {"focus": "age"}),
        ("salary ~ age", {"by": "dept"}),
        ("salary ~ age + role", {"by": "sex"}),
        ("salary ~ age + dept | team", {}),
        ("quit ~ age + dept", {"family": "logistic"}),
    ],
)
def test_the_outcome_of_someone_in_a_small_cell_changes_no_number(formula, keys, tmp_path):
    data, changed = firm(), firm()
    changed.loc[0, ["salary", "quit"]] = 987_654.32, 1 - data.quit[0]
    before, after = (figures(formula, each, tmp_path, **keys) for each in (data, changed))
    assert differences(before, after, 1e-12) == []
    assert 1 <= before["data"]["read"] - before["data"]["used"] <= 3


def test_cells_are_left_out_until_none_is_small_and_the_rest_is_fitted_as_usual():
    data = firm()
    data.loc[2:11, "site"] = "north"  # ten rows, until the one on the board has gone
    formula = "salary ~ age + dept + site"
    results = run(formula, data, **PRIVATE)
    assert [each.rows for each in results.data.left_out] == [12]
    assert estimates(results) == pytest.approx(estimates(run(formula, data[12:])))


def test_the_groups_add_up_to_the_whole():
    results = run("salary ~ age + role", firm(), by="sex", **PRIVATE)
    assert sum(group.results.model.n for group in results.groups) == results.model.n


@pytest.mark.parametrize(
    ("formula", "keys"),
    [
        ("salary ~ dept", {"variables": {"dept": {"reference": "board"}}}),
        ("salary ~ dept", {"scenarios": [{"name": "One", "values": {"dept": "board"}}]}),
        ("salary ~ age | team", {"scenarios": [{"name": "One", "values": {"team": 3}}]}),
        (
            "salary ~ age | sex^role",
            {"scenarios": [{"name": "One", "values": {"sex": "f", "role": "driver"}}]},
        ),
        ("salary ~ age + chief", {"focus": "chief"}),
    ],
)
def test_a_private_spec_cannot_ask_about_a_small_level(formula, keys):
    assert "under ten" in refusal(formula, firm(), **PRIVATE, **keys)


def test_a_private_scenario_may_name_a_large_absorbed_level():
    scenarios = [{"name": "Many", "values": {"sex": "m", "role": "driver", "age": 40}}]
    private, plain = (run("salary ~ age | sex^role", firm(), scenarios=scenarios, **k) for k in (PRIVATE, {}))
    assert private.scenarios[0].prediction == plain.scenarios[0].prediction


def test_a_small_reference_is_not_carried_over_from_an_earlier_build():
    spec = {"formula": "salary ~ age + dept"}
    results = reportgen.analyze(spec | PRIVATE, firm(), against=reportgen.analyze(spec, firm()))
    assert "board" not in json.dumps(results.to_dict())


def test_a_private_report_quotes_no_value_that_a_few_rows_share_and_no_figure_without_them():
    data = firm()
    data.loc[20:22, "salary"] = 777_123.0
    assert "777123" in repr(run("salary ~ age", data, focus="age"))
    results = run("salary ~ age", data, focus="age", **PRIVATE)
    assert not re.search("777,?123", json.dumps(results.to_dict()) + repr(results))
    assert check(results, "unusual_rows").cured is None
    assert results.diagnostics.without_unusual == ()


def test_a_private_panel_stops_short_of_the_furthest_rows():
    data = firm()
    data["salary"] = 30_000 + np.random.default_rng(3).normal(0, 1, len(data)) * data.age**2
    tables = run("salary ~ age + sex", data, **PRIVATE).what_if
    ages = [*tables.predictor.spread_at, *tables.controls[0].options]
    assert tables.predictor.spread_along == "age"
    assert data.age.nsmallest(10).max() <= min(ages) <= max(ages) <= data.age.nlargest(10).min()


@pytest.mark.parametrize("lowest", [-500.0, 0.0, 4_000.0])
def test_privacy_changes_no_judgement_where_no_cell_is_small(lowest):
    data = firm()
    data.loc[5, ["salary", "age"]] = lowest, 2.0
    plain, private = (run("salary ~ age + sex", data, **keys) for keys in ({}, PRIVATE))
    assert private.verdict.grade == plain.verdict.grade
    for name in ("recommendation", "reason", "votes"):
        assert getattr(private.model.log_vs_level, name) == getattr(plain.model.log_vs_level, name)


def test_a_private_count_may_have_an_exposure_that_is_mostly_large():
    rng = np.random.default_rng(4)
    data = pd.DataFrame(
        {"days": np.r_[[1] * 12, rng.integers(1, 3_000, 100)], "age": rng.uniform(20, 70, 112)}
    )
    data["visits"] = rng.poisson(data.days / 200)
    keys = {"family": "poisson", "exposure": "days"}
    assert estimates(run("visits ~ age", data, **keys, **PRIVATE)) == estimates(
        run("visits ~ age", data, **keys)
    )
