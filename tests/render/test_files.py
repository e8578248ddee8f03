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
    page.write_bytes(page.read_bytes().replace(b"link between", b"link  between"))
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


def test_a_report_that_excel_has_open_is_not_blamed_on_its_lock_file(tmp_path, monkeypatch):
    results, real = run("price ~ area"), Path.replace
    results.save(tmp_path, ["xlsx"])
    (tmp_path / "~$report.xlsx").write_text("the name of whoever has it open")
    results.save(tmp_path, ["xlsx"])

    def as_on_windows(source, target):
        if source.name == "report.xlsx":
            raise PermissionError(errno.EACCES, "The file is being used by another process")
        return real(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(ReportgenError, match="Close it if it is open"):
        results.save(tmp_path, ["xlsx"])


def test_each_file_is_made_in_its_own_folder_whose_permissions_windows_would_give_it(tmp_path, monkeypatch):
    moves, real = [], Path.replace
    monkeypatch.setattr(Path, "replace", lambda source, to: moves.append((source, to)) or real(source, to))
    run("price ~ area", by="zone").save(tmp_path, ["html"])
    assert {to for _, to in moves} == {tmp_path / name for name in contents(tmp_path)}
    assert [source for source, to in moves if source.parent != to.parent] == []


def test_a_new_format_is_one_file_and_one_line(project):
    package = project / "copy" / "reportgen"
    shutil.copytree(ROOT / "reportgen", package)
    shutil.copytree(ROOT / "templates", package / "templates")
    (package / "render" / "txt.py").write_text("def write(job):\n    return job.document.title.encode()")
    formats = package / "render" / "formats.py"
    formats.write_text(
        formats.read_text("utf-8").replace('"pdf": None,', '"pdf": None, "txt": None,'), "utf-8"
    )

    def build(keys):
        Path("homes.yaml").write_text(f"data: homes.csv\nformula: price ~ area\nby: zone\n{keys}")
        first = f"import sys; sys.path.insert(0, {str(package.parent)!r})"
        return command("build", "homes.yaml", "--out", "out", "--format", "txt", before=first)

    assert build("title: First").returncode == 0
    assert Path("out/groups/03-south/report.txt").read_text().startswith("First")
    done = build("title: Second\nfilter: zone != 'south'")
    assert (done.returncode, "seal" in done.stdout, Path("out/report.txt").read_text()) == (
        0,
        False,
        "Second",
    )
    assert sorted(path.name for path in Path("out/groups").iterdir()) == ["01-east", "02-north"]
    Path("out/report.txt").write_text("Second, and my own remarks")
    assert "your own work" in build("title: Third").stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o400])
def test_a_file_keeps_its_permissions(folder, mode):
    (folder / "results.json").chmod(mode)
    put(folder, NEW)
    assert (folder / "results.json").stat().st_mode & 0o777 == mode
    assert contents(folder) == NEW


def test_a_checkout_with_other_line_ends_is_no_edit(tmp_path):
    for path in run("price ~ area").save(tmp_path, ["html"]):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    run("price ~ rooms").save(tmp_path, ["html"])
    assert b"\r\n" not in (tmp_path / "report.html").read_bytes()


def test_a_note_past_excels_limit_runs_on_in_the_cells_below(tmp_path):
    words = [f"w{i}" for i in range(9_000)]
    run("price ~ area", report={"notes": {"answer": " ".join(words)}}).save(tmp_path, ["xlsx"])
    cells = [cell.value or "" for cell in openpyxl.load_workbook(tmp_path / "report.xlsx")["Summary"]["A"]]
    assert " ".join(words) in " ".join(cells)
