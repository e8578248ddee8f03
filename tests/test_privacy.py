"""What a report reveals, as docs/report.md states it."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.samples import run

FORMULA = "salary ~ age + sex + dept"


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
    assert "1 further line of the file" in " ".join(repr(results).split())
