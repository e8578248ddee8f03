import pandas as pd
import pytest

import reportgen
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
