import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import reportgen
from tests.commands.running import invoke
from tests.samples import ROOT, command, homes

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def build(*args):
    return invoke("build", *args, "--format", "html")


def stored(folder):
    return json.loads((folder / "results.json").read_bytes())


def test_build_prints_the_answer_and_is_silent_otherwise(project):
    done = subprocess.run(
        [sys.executable, "-m", "reportgen", "build", "homes.yaml", "--strict"],
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert all(words in done.stdout for words in ("linked with", "fine", "report.pdf"))
    assert sorted(os.listdir("output/homes")) == ["report.html", "report.pdf", "results.json"]  # noqa: PTH208


def test_a_spec_error_needs_no_numerical_library(project):
    (project / "homes.yaml").write_text("data: homes.csv\nformula: price ~ (area")
    done = command("build", "homes.yaml", before="import sys; sys.modules['numpy'] = None")
    assert (done.returncode, done.stderr[:25]) == (2, "Error: homes.yaml, line 2")


def test_a_failed_build_leaves_the_last_report_and_does_not_stop_other_specs(project):
    assert build("homes.yaml").exit_code == 0
    before = stored(project / "output" / "homes")
    (project / "other.yaml").write_text("data: homes.csv\nformula: price ~ area")
    (project / "homes.yaml").write_text("data: homes.csv\nformula: price ~ aera")
    done = build("homes.yaml", "other.yaml")
    assert (done.exit_code, "Did you mean 'area'" in done.stderr) == (2, True)
    assert stored(project / "output" / "homes") == before
    assert stored(project / "output" / "other")["models"][0]["formula"] == "price ~ area"


def test_two_specs_of_one_name_do_not_overwrite_each_other(project):
    assert "would both write" in build("homes.yaml", "old/homes.yaml").stderr


def test_data_out_open_and_strict(project, monkeypatch):
    monkeypatch.setattr("click.launch", (opened := []).append)
    homes(300).assign(price=lambda d: d.price + (d.area - 1500) ** 2 / 2000).to_csv("next.csv", index=False)
    assert build("homes.yaml", "--data", "next.csv", "--out", "here", "--strict", "--open").exit_code == 1
    assert stored(project / "here")["models"][0]["n"] == 300
    assert opened == [str(project / "here" / "report.html")]


def test_without_pango_the_html_is_still_written(project):
    (project / "broken").mkdir()
    (project / "broken" / "weasyprint.py").write_text("print('advice'); raise OSError('cannot load library')")
    done = command("build", "homes.yaml", path=[str(project / "broken")])
    assert (done.returncode, "pango" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert "advice" not in done.stdout + done.stderr
    assert (project / "output" / "homes" / "report.html").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
@pytest.mark.parametrize(
    ("formula", "status"), [("price ~ area + zone", 0), ("price ~ C(area) * C(rooms)", 2)]
)
def test_under_a_3_gb_cap(project, formula, status):
    homes(50_000).to_csv("homes.csv", index=False)
    (project / "homes.yaml").write_text(f"data: homes.csv\nformula: {formula}")
    done = command(
        "build", "homes.yaml", before="import resource as r; r.setrlimit(r.RLIMIT_AS, (3 * 2**30,) * 2)"
    )
    assert (done.returncode, "limit" in done.stderr) == (status, bool(status))


def test_a_loss_keeps_its_minus_on_a_console_without_the_sign(project):
    (project / "homes.yaml").write_text("data: homes.csv\nformula: I(-price) ~ area + rooms\nfocus: rooms")
    line = [sys.executable, "-m", "reportgen", "build", "homes.yaml", "--format", "html"]
    printed = subprocess.run(
        line, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    ).stdout
    assert b"?" not in printed.partition(b"\n")[2] and re.search(rb"Like for like +-\d", printed)
    assert printed.count(b"?") == 1  # the title's own


def test_strict_names_what_warns(project):
    homes().assign(price=lambda d: d.price + (d.area - 1500) ** 2 / 2000).to_csv("homes.csv", index=False)
    assert build("homes.yaml").exit_code == 0
    done = build("homes.yaml", "--strict")
    assert (done.exit_code, "curve" in done.stderr, "fan" in done.stderr) == (1, True, False)


def test_against_the_results_in_the_output_folder_itself(project):
    (project / "homes.yaml").write_text("data: homes.csv\nformula: price ~ area + rooms + zone\nfocus: area")
    build("homes.yaml")
    before = stored(project / "output" / "homes")
    homes(300, seed=1).assign(price=lambda d: d.price + 0.1 * d.area).to_csv("homes.csv", index=False)
    from_python = reportgen.analyze("homes.yaml", against="output/homes/results.json").to_dict()["since"]
    done = build("homes.yaml", "--against", "output/homes/results.json")
    since = stored(project / "output" / "homes")["since"]
    assert (done.exit_code, since, since["rows"], since["answer"]["changed"]) == (0, from_python, 200, True)
    assert since["answer"]["before"] == before["answer"]["effects"][0]
    assert "between the last report and this report" in " ".join(done.stdout.split())
    assert "Then and now" in (project / "output/homes/report.html").read_text("utf-8")


def test_against_results_of_format_1(project):
    reference = ROOT / "tests" / "reference"
    shutil.copy(reference / "synthetic.csv", ".")
    (project / "homes.yaml").write_text("data: synthetic.csv\nformula: y ~ x\nfocus: x")
    assert build("homes.yaml", "--against", reference / "results-format-1.json").exit_code == 0
    assert stored(project / "output" / "homes")["since"]["rows"] == 70


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--against", "absent.json"], "Check the path"),
        (["--against", "homes.csv"], "not a results.json"),
        (["other.yaml", "--against", "absent.json"], "one spec"),
    ],
)
def test_a_wrong_against_is_refused(project, args, words):
    done = build("homes.yaml", *args)
    assert (done.exit_code, words in done.stderr, (project / "output").exists()) == (2, True, False)


@posix
def test_a_full_disk_in_the_pdf_step(project):
    full = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (10_000,) * 2)"
    done = command("build", "homes.yaml", before=f"import sys; sys.dont_write_bytecode = True; {full}")
    assert (done.returncode, "TMPDIR" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    "args", [["build", "homes.yaml", "--format", "html"], ["predict", "homes.yaml", "new.csv"], ["schema"]]
)
def test_a_full_disk_on_standard_output(project, args):
    (project / "new.csv").write_text("area,rooms\n900,2")
    done = command(*args, before="import os; os.dup2(os.open('/dev/full', os.O_WRONLY), 1)")
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (2, 1, True)


def test_a_build_leaves_no_temporary_files(project, monkeypatch):
    (temporary := project / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    assert command("build", "homes.yaml").returncode == 0
    assert list(temporary.iterdir()) == []
