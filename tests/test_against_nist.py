"""NIST's certified values for least squares."""

import json

import pytest
from pytest import approx

import reportgen
from tests.samples import ROOT

NIST = ROOT / "tests" / "reference" / "nist"
CERTIFIED = json.loads((NIST / "certified.json").read_text())


@pytest.mark.parametrize("name", CERTIFIED)
def test_certified_values(name):
    expected = dict(CERTIFIED[name])
    tolerance = 10.0 ** -expected.pop("digits")
    model = reportgen.analyze({"formula": expected.pop("formula")}, NIST / f"{name}.csv").to_dict()["models"][
        0
    ]
    for key, certified in expected.items():
        ours = model[key] if key in model else [row[key] for row in model["coefficients"]]
        assert ours == approx(certified, rel=tolerance, abs=0), key
