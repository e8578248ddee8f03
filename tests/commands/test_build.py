import json
import os
import queue
import signal
import subprocess
import sys
import threading

import pytest
from click.testing import CliRunner

from reportgen.cli import commands
from tests.samples import command, homes

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def build(*args):
    return CliRunner().invoke(commands, ["build", *args, "--format", "html"], catch_exceptions=False)


def stored(folder):
    return json.loads((folder / "results.json").read_bytes())


def test_build_prints_the_answer_and_is_silent_otherwise(project):
    done = subprocess.run(
        [sys.executable, "-m", "reportgen", "build", "homes.yaml", "--strict"],
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert all(words in done.stdout for words in ("goes with", "fine", "report.pdf"))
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


@posix
def test_watch_rebuilds_and_survives_a_broken_spec(project):
    line = [sys.executable, "-m", "reportgen", "build", "homes.yaml", "--watch", "--format", "html"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    watcher = subprocess.Popen(line, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes)
    lines = queue.Queue()
    threading.Thread(target=lambda: list(map(lines.put, watcher.stdout)), daemon=True).start()

    def wait_for(words):
        while words not in lines.get(timeout=120):
            pass

    try:
        wait_for("Watching")
        (project / "homes.yaml").write_text("data: homes.csv\nformula: price ~ (")
        wait_for("Error")
        (project / "homes.yaml").write_text("data: homes.csv\nformula: price ~ rooms")
        wait_for("results.json")
        assert stored(project / "output" / "homes")["models"][0]["formula"] == "price ~ rooms"
        homes(90).to_csv("homes.csv", index=False)
        wait_for("All 90 rows")
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) == 0
    finally:
        watcher.kill()


def test_a_loss_keeps_its_minus_on_a_console_without_the_sign(project):
    (project / "homes.yaml").write_text("data: homes.csv\nformula: I(-price) ~ area\nfocus: area")
    line = [sys.executable, "-m", "reportgen", "build", "homes.yaml", "--format", "html"]
    printed = subprocess.run(
        line, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    ).stdout
    assert b"range: -" in b" ".join(printed.split())
    assert printed.count(b"?") == 1  # the title's own
