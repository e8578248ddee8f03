"""Files that R and haven wrote: tests/reference/r-and-sas/write.R has their values."""

import sys
from pathlib import Path

import pytest

FILES = Path(__file__).parents[1] / "reference" / "r-and-sas"
PAIN = [1.5, None, 0, 4]
TOWN = ["Zürich", None, "Bern", "Bern"]
DAY = [19753, None, -1, 19783]  # as.numeric(day)
SEEN = [19905.25, None, 19723.75, 19724]


def content(name):
    return (FILES / name).read_bytes()


def test_an_r_data_frame(read, plain):
    table = read(content("visits.rds"), "named.csv", used=())
    assert plain(table) == {
        "pain": PAIN,
        "count": [1, 2, None, 4],
        "dose": ["high", "low", None, "low"],
        "town": TOWN,
        "cured": ["True", None, "False", "True"],
        "day": DAY,
        "seen": SEEN,
        "wait": [5, 10, None, 20],
        "id": [1, 2, 3, 4],
        "scaled": [-1, 0, 1, 0],
        "mood": ["glad", "sad", None, "glad"],
    }
    headers = table.headers
    assert (headers["dose"].levels, headers["mood"].levels) == (("low", "high"), ("sad", "glad"))
    assert (headers["pain"].label, headers["mood"].label) == ("Pain score", "Mood")
    assert (headers["day"].kind, headers["seen"].kind, headers["wait"].unit) == ("date", "date", "minutes")


def test_a_tibble_in_the_older_format(read, plain):
    assert plain(read(content("old.rds"), "old.rds")) == {"pain": PAIN, "town": TOWN, "day": DAY}


def test_a_workspace_gives_the_data_frame_with_the_columns(read, refusal, plain, notes):
    workspace = content("workspace.RData")
    table = read(workspace, "w.RData", used=("pain", "day"))
    assert plain(table)["pain"] == PAIN
    assert "the R object 'plain'" in notes(table)
    assert "'before', 'after$trial'. Name one under data.sheet" in refusal(workspace, used=("x", "y"))
    assert plain(read(workspace, sheet="before")) == {"x": [1, 2, 3], "y": [2, 4, 7]}
    assert plain(read(workspace, sheet="after$trial"))["x"] == [5, 6]
    assert plain(read(workspace, table="before"))["x"] == [1, 2, 3]
    assert plain(read(workspace, used=()))["pain"] == PAIN  # the largest
    assert "Did you mean 'before'" in refusal(workspace, sheet="befor")


def test_a_glm_beside_the_data_is_passed_over(read, plain):
    assert plain(read(content("with-glm.rds"), "g.rds")) == {"x": [1, 2, 3], "y": [2, 4, 7]}


def test_what_is_no_table(refusal):
    assert "holds no data frame" in refusal(content("vector.rds"), "v.rds")
    assert "'wide' does not hold numbers" in refusal(content("visits.rds"), "v.rds", used=("wide",))


@pytest.mark.parametrize("name", ["visits.xpt", "visits.sas7bdat"])
def test_sas(read, plain, name):
    table = read(content(name), "no-extension")
    assert plain(table) == {"pain": PAIN, "town": TOWN, "day": DAY, "seen": SEEN, "clock": [1, 2.5, None, 0]}
    assert (table.headers["pain"].label, table.headers["clock"].unit) == ("Pain score", "hours")
    assert (table.headers["day"].kind, table.headers["seen"].kind) == ("date", "date")


@pytest.mark.parametrize("name", ["visits.rds", "workspace.RData", "visits.xpt", "visits.sas7bdat"])
def test_a_damaged_file_is_named(refusal, name):
    for damaged in (content(name)[:300], b"a,b\n1,2\n"):
        assert refusal(damaged, name).startswith(f"{name} cannot be read")


@pytest.mark.parametrize(
    ("name", "library", "extra"), [("visits.rds", "rdata", "r"), ("visits.xpt", "pyreadstat", "sas")]
)
def test_a_missing_extra(refusal, monkeypatch, name, library, extra):
    monkeypatch.setitem(sys.modules, library, None)
    assert f'pip install ".[{extra}]"' in refusal(content(name), name)
