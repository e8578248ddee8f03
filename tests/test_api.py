import json
import subprocess
import sys

import polars as pl
import pytest
from pytest import approx

import reportgen
from tests.samples import ROOT, estimates, homes, prose, run

STORED = sorted((ROOT / "tests" / "reference").glob("results-format-*.json"))


def test_tables_are_dataframes_of_numbers_and_a_notebook_shows_the_report():
    results = run("price ~ area + zone", title="A <b> title")
    assert list(results.tables["coefficients"]["Estimate"]) == list(estimates(results).values())
    assert "A &amp;lt;b&amp;gt; title" in results._repr_html_()


def test_polars_and_a_path_give_the_same_as_pandas(project):
    expected = estimates(run("price ~ area + zone"))
    assert estimates(run("price ~ area + zone", pl.read_csv("homes.csv"))) == approx(expected)
    assert estimates(run("PRICE ~ Area + zone", "homes.csv")) == approx(expected)


def test_analyze_loads_no_plotting_library(project):
    code = "import sys, reportgen; reportgen.analyze('homes.yaml').to_dict(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"matplotlib", "weasyprint", "jinja2", "sklearn", "distributed"} & set(loaded)


def as_formerly(found):
    """With the fields that format 3 has moved put back where formats 1 and 2 had them."""
    if answer := found["answer"]:
        surest = max(answer["effects"], key=lambda effect: abs(effect["estimate"]) / effect["std_error"])
        answer |= found["details"] | {"effect": surest, "alternatives": found["refits"]}
    for group in found["groups"]:
        if group["results"]:
            as_formerly(group["results"])
    return found


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_results_file_opens_whole_and_renders(path, tmp_path):
    def holds(ours, stored):
        if isinstance(stored, dict):
            return all(holds(ours[key], value) for key, value in stored.items() if key != "format")
        if isinstance(stored, list):
            return all(holds(*pair) for pair in zip(ours, stored, strict=True))
        return ours == stored

    results = reportgen.load(path)
    assert holds(as_formerly(results.to_dict()), json.loads(path.read_bytes()))
    results.save(tmp_path, ["html", "docx", "xlsx"])
    assert results.title in (tmp_path / "report.html").read_text("utf-8")
    assert len(list(tmp_path.glob("groups/*/report.html"))) == sum(bool(g.results) for g in results.groups)
    assert reportgen.load(tmp_path / "results.json").to_dict() == results.to_dict()


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda stored: stored.update(format=99), "later reportgen"),
        (lambda stored: stored.update(models=[]), "damaged"),
        (lambda stored: stored.update(variables={}), "damaged"),
        (lambda stored: stored.update(primary=7), "damaged"),
        (lambda stored: stored.pop("outcome"), "damaged"),
        (lambda stored: stored["groups"][0].update(folder="../../../x"), "damaged"),
    ],
)
def test_a_file_that_cannot_be_opened(tmp_path, damage, words):
    stored = run("price ~ area", by="zone").to_dict()
    damage(stored)
    (tmp_path / "results.json").write_text(json.dumps(stored))
    with pytest.raises(reportgen.ReportgenError, match=words):
        reportgen.load(tmp_path / "results.json")


def test_each_group_is_fitted_alone_and_a_tiny_one_is_listed():
    data = homes(300).assign(price=lambda d: d.price + 0.1 * d.area * (d.zone == "south"))
    data.loc[0, "zone"] = "west"
    results = run("price ~ area + rooms + zone", data, by="zone", focus="area")
    *fitted, tiny = results.groups
    for group in fitted:
        assert estimates(group.results) == approx(
            estimates(run("price ~ area + rooms", data[data.zone == group.label]))
        )
    assert (tiny.label, tiny.results, "too few" in tiny.reason) == ("west", None, True)
    assert "the link depends on “zone”" in prose(results, "answer")


def test_groups_are_saved_from_a_script_with_no_main_guard_and_stay_in_the_folder(project):
    homes().replace({"east": "../../up", "north": "CON", "south": "/"}).to_csv("homes.csv", index=False)
    spec = {"data": "homes.csv", "formula": "price ~ area", "by": "zone"}
    (project / "script.py").write_text(
        f"import reportgen\nprint('ran')\nreportgen.analyze({spec}).save('out', ['html'])"
    )
    assert (
        subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, check=True).stdout
        == "ran\n"
    )
    pages = sorted(path.relative_to(project).parts for path in project.rglob("report.html"))
    assert [parts[:2] for parts in pages] == [("out", "groups")] * 3 + [("out", "report.html")]
    assert f'href="groups/{pages[0][2]}/report.html"' in (project / "out" / "report.html").read_text("utf-8")
