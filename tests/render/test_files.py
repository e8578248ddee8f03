import errno
import os
import shutil
from pathlib import Path

import docx
import openpyxl
import pytest

import reportgen
from reportgen import ReportgenError
from reportgen.render.files import replace_files
from tests.samples import ROOT, command, homes, run

OLD = {"report.html": b"old", "groups/01-a/report.html": b"old", "results.json": b"old"}
NEW = {"report.html": b"new", "report.pdf": b"new", "groups/01-b/report.html": b"new", "results.json": b"new"}


def contents(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def put(folder, files):
    replace_files({folder / name: text for name, text in files.items()}, [folder / "groups/01-a/report.html"])


@pytest.fixture
def folder(tmp_path):
    replace_files({tmp_path / name: text for name, text in OLD.items()})
    return tmp_path


def test_files_are_replaced_and_deleted_together(folder):
    put(folder, NEW)
    assert contents(folder) == NEW


def test_a_full_disk(folder, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ReportgenError, match="No space left"):
        put(folder, NEW)
    assert contents(folder) == OLD


@pytest.mark.parametrize("step", range(7))
@pytest.mark.parametrize("fault", [KeyboardInterrupt(), PermissionError(errno.EACCES, "In use")])
def test_an_interruption_at_any_step_of_the_swap(folder, monkeypatch, step, fault):
    steps, real = iter(range(99)), Path.replace

    def replace(source, target):
        if next(steps) == step:
            raise fault
        return real(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises((KeyboardInterrupt, ReportgenError)):
        put(folder, NEW)
    assert contents(folder) == OLD


def test_a_folder_that_cannot_be_made(folder):
    with pytest.raises(ReportgenError, match="--out"):
        put(folder / "report.html" / "inside", NEW)


def test_every_format_is_known_again_and_still_opens(tmp_path):
    results, formats = run("price ~ area"), ["html", "pdf", "docx", "xlsx"]
    assert results.save(tmp_path, formats) == results.save(tmp_path, formats)
    assert docx.Document(tmp_path / "report.docx").core_properties.title == results.title
    assert openpyxl.load_workbook(tmp_path / "report.xlsx")["Summary"]["A1"].value == results.title


def test_the_data_is_never_overwritten(project):
    homes().to_excel("report.xlsx", index=False)
    before = Path("report.xlsx").read_bytes()
    done = command("build", "homes.yaml", "--data", "report.xlsx", "--out", ".", "--format", "xlsx")
    assert (done.returncode, "is an input" in done.stderr) == (2, True)
    assert Path("report.xlsx").read_bytes() == before


@pytest.mark.parametrize("name", ["report.html", "results.json"])
def test_a_file_that_no_build_wrote_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_bytes(b"{}")
    with pytest.raises(ReportgenError, match="your own work"):
        run("price ~ area").save(tmp_path, ["html"])
    assert contents(tmp_path) == {name: b"{}"}


def test_an_edited_report_is_never_overwritten(tmp_path):
    [page, _] = run("price ~ area").save(tmp_path, ["html"])
    page.write_bytes(page.read_bytes().replace(b"goes with", b"goes  with"))
    with pytest.raises(ReportgenError, match="your own work"):
        run("price ~ area").save(tmp_path, ["html"])


def test_a_report_of_format_1_is_replaced(tmp_path):
    shutil.copy(ROOT / "tests" / "reference" / "results-format-1.json", tmp_path / "results.json")
    (tmp_path / "report.html").write_text("as that release wrote it, with no seal")
    run("price ~ area").save(tmp_path, ["html"])
    assert reportgen.load(tmp_path / "results.json").model.formula == "price ~ area"


def test_a_rebuild_by_groups_deletes_only_its_own_stale_reports_and_names_what_it_leaves(project):
    run("price ~ area", by="zone").save("out", ["html", "xlsx"])
    own = ["groups/teamA/report.docx", "groups/01-east/.notes", "groups/01-east/~$report.xlsx"]
    for name in own:
        (project / "out" / name).parent.mkdir(exist_ok=True)
        (project / "out" / name).write_text("mine")
    before = set(contents(project / "out"))
    Path("homes.yaml").write_text("data: homes.csv\nformula: price ~ area\nby: zone\nfilter: zone != 'south'")
    done = command("build", "homes.yaml", "--out", "out", "--format", "html")
    assert before - set(contents(project / "out")) == {
        "groups/03-south/report.html",
        "groups/03-south/results.json",
    }
    assert f"earlier build wrote them: '{Path('out/report.xlsx')}'" in done.stdout
