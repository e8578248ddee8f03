"""NIST's certified values, published results and known traps, where that folder is at hand."""

import importlib.util
import json

import pytest
from pytest import approx

import reportgen
from tests.samples import SHARED, check

if not SHARED.is_dir():
    pytest.skip("../shared is absent", allow_module_level=True)

CASES = [case for path in sorted(SHARED.glob("cases/*.json")) for case in json.loads(path.read_text("utf-8"))]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"][:40])
def test_case(case):
    found = importlib.util.spec_from_file_location("run_cases", SHARED / "tools" / "run_cases.py")
    found.loader.exec_module(runner := importlib.util.module_from_spec(found))
    assert list(runner.misses(case, SHARED / "cases")) == []


def test_airbnb_coefficients():
    results = reportgen.analyze({"formula": "price ~ bedrooms + bathrooms"}, SHARED / "data" / "airbnb.csv")
    assert [row.estimate for row in results.model.coefficients] == approx([30.90, 57.99, 30.75], abs=0.005)


def test_californias_cap_is_found():
    results = reportgen.analyze(
        {"formula": "median_house_value ~ median_income"}, SHARED / "data" / "california.csv"
    )
    assert check(results, "pile_up").figures["value"] == 500_001
