import io

import pandas as pd
import pytest
from click.testing import CliRunner

import reportgen
from reportgen.cli import commands
from tests.samples import command, homes


def invoke(*args):
    return CliRunner().invoke(commands, args, catch_exceptions=False)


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


def test_predict_keeps_the_rows_and_cells_as_they_were(project):
    (project / "new.csv").write_text(
        "ref,area,zone,when,odd\n007,2000,south,2024-01-31,1\n=1+1,900,east,2024-02-01,x\n009,,east,,3\n"
    )
    done = command("predict", "homes.yaml", "new.csv")
    found = pd.read_csv(io.StringIO(done.stdout), dtype=str, keep_default_na=False)
    assert found[["ref", "area", "when", "odd"]].to_numpy().tolist() == [
        ["007", "2000", "2024-01-31", "1"], ["'=1+1", "900", "2024-02-01", "x"], ["009", "", "", "3"],
    ]  # fmt: skip
    assert list(found.prediction.astype(float)) == pytest.approx(
        list(reportgen.predict("homes.yaml", "new.csv").prediction)
    )
    assert found.note[2].startswith("area taken as")


def test_predict_will_not_overwrite_an_input(project):
    assert invoke("predict", "homes.yaml", "homes.csv", "--out", "homes.csv").exit_code == 2
    assert invoke("predict", "homes.yaml", "homes.csv", "--out", "all.csv").exit_code == 0
    assert len(pd.read_csv("all.csv")) == 200
