"""The predictions section: what reaches paper, and that its sentences are true."""

import numpy as np
import pandas as pd
import pdfplumber
import pytest

import reportgen
from reportgen.document import Figure, ReportTable
from reportgen.wording.report import compose
from tests.samples import homes, prose, run

FORMULA = "price ~ area + rooms + zone"
FLAT = [{"name": "Flat", "values": {"area": 1000, "zone": "south"}}]


def section(results):
    return next(each for each in compose(results).sections if each.key == "predictions")


def printed_tables(results):
    return [each.name for each in section(results).blocks if isinstance(each, ReportTable) and each.printed]


@pytest.mark.parametrize(
    ("keys", "printed"),
    [
        ({}, False),
        ({"focus": "area"}, False),
        ({"focus": "area", "validation": {}}, True),
        ({"focus": "area", "scenarios": FLAT}, True),
        ({"report": {"notes": {"predictions": "Mine."}}}, True),
    ],
)
def test_paper_has_predictions_only_where_the_spec_asks(keys, printed):
    assert section(run(FORMULA, **keys)).printed == printed


def test_a_section_with_nothing_for_paper_leaves_no_heading_there(tmp_path):
    run(FORMULA, focus="area").save(tmp_path, ["pdf", "html"])
    with pdfplumber.open(tmp_path / "report.pdf") as pdf:
        assert not any("What the model predicts" in page.extract_text() for page in pdf.pages)
    assert "What the model predicts" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_paper_does_not_repeat_page_one():
    first = run(FORMULA, scenarios=FLAT)
    later = run(FORMULA, scenarios=FLAT, focus="area", validation={"folds": 5})
    assert (printed_tables(first), printed_tables(later)) == ([], ["scenarios"])
    assert [any(isinstance(b, Figure) for b in section(each).blocks) for each in (first, later)] == [
        False,
        True,
    ]
    assert "“Flat”: This is the case where “area” = 1,000 and “zone” = south." in prose(first, "predictions")
    assert len(first.tables["scenarios"]) == 1


def test_the_worked_example_adds_up_and_lists_no_other_level():
    data = homes(400).assign(street=lambda d: [f"street {i % 15}" for i in d.index])
    results = run(
        "price ~ area + street", data, scenarios=[{"name": "One", "values": {"street": "street 7"}}]
    )
    table = results.tables["worked example"]
    assert [term for term in table.Term if "street" in term.lower()] == ["Street: street 7"]
    assert table.Adds[:-1].sum() == pytest.approx(results.scenarios[0].prediction)


def test_under_an_exposure_counts_and_rates_are_told_apart():
    rng = np.random.default_rng(0)
    data = homes().assign(nights=rng.integers(100, 900, 200))
    data["faults"] = rng.poisson(0.02 * data.nights)
    keys = {
        "family": "poisson",
        "exposure": "nights",
        "scenarios": [{"name": "A", "values": {"nights": 500}}],
    }
    results = run("faults ~ area", data, **keys)
    [row] = results.tables["scenarios"].to_dict("records")
    assert row["As a rate"] == pytest.approx(row["Expected count"] / 5)
    text = prose(results, "predictions")
    assert f"As a rate, “faults” per 100 units of “nights”: {row['As a rate']:.2f}." in text
    assert "The predictions on page 1 are counts, not rates." in text


def test_a_lag_that_was_looked_up_is_in_no_report():
    rng = np.random.default_rng(0)
    ads = np.r_[rng.uniform(100, 900, 59).round(), 487.25]
    data = pd.DataFrame({"week": range(1, 61), "ads": ads, "sales": np.roll(ads, 1) + rng.normal(0, 50, 60)})
    spec = {"formula": "sales ~ ads + lag(ads, 1)", "data": {"time": "week"}}
    results = reportgen.analyze(
        spec | {"scenarios": [{"name": "Next", "values": {"week": 61, "ads": 300}}]}, data
    )
    assert 487.25 in results.scenarios[0].values.values()
    assert "487.2" not in str(compose(results).tables) + prose(results)
    assert "Taken from earlier periods of the data" in prose(results, "predictions")
