"""Family, absorbed effects, errors, weights, filter, by, lags and private, pair by pair against R."""

import json

import pytest
from pytest import approx

import reportgen
from tests.samples import ROOT, check

DATA = ROOT / "tests" / "reference" / "synthetic-crossed.csv"
FROM_R = json.loads((ROOT / "tests" / "reference" / "crossed.json").read_text())


def assert_equal(results, expected):
    slopes = {row.term: row for row in results.model.coefficients}
    listed = [slopes[term] for term in ("x", "g[b]", "lag(x, 1)") if term in slopes]
    assert results.model.n == expected["n"]
    for figure in ("estimate", "std_error", "p_value"):
        if expected.get(figure):
            assert [getattr(row, figure) for row in listed] == approx(expected[figure], rel=1e-5), figure


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", FROM_R["pairs"])
def test_features_together(name):
    case = FROM_R["pairs"][name]
    results = reportgen.analyze(case["spec"], DATA)
    assert_equal(results, case["whole"])
    assert [group.label for group in results.groups] == list(case["groups"] or ())
    for group in results.groups:
        assert_equal(group.results, case["groups"][group.label])


@pytest.mark.parametrize("case", FROM_R["negative"])
def test_negative_eigenvalues_are_repaired_as_in_fixest(case):
    results = reportgen.analyze(case["spec"], DATA)
    assert [row.std_error for row in results.model.coefficients] == approx(case["std_error"], rel=1e-6)
    assert check(results, "few_clusters").variable == "region"
