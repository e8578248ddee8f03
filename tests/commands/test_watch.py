import json
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import reportgen.pipeline
from reportgen.commands import build
from reportgen.commands.watch import Inputs
from tests.commands.running import invoke
from tests.samples import homes


def formula_built():
    return json.loads(Path("output/homes/results.json").read_bytes())["models"][0]["formula"]


def notices(inputs):
    return inputs.changed() or inputs.changed()


def watching(path):
    (inputs := Inputs()).add([path])
    return inputs


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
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
        assert formula_built() == "price ~ rooms"
        homes(90).to_csv("homes.csv", index=False)
        wait_for("All 90 rows")
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) == 0
    finally:
        watcher.kill()


@pytest.mark.parametrize("name", ["homes.yaml", "homes.csv"])
def test_a_save_during_the_first_build_is_built(project, monkeypatch, name):
    real, builds = reportgen.pipeline.run, []

    def saving_meanwhile(*args):
        builds.append(real(*args))
        Path(name).write_text(Path(name).read_text() + "\n")
        return builds[-1]

    monkeypatch.setattr(reportgen.pipeline, "run", saving_meanwhile)
    monkeypatch.setattr(build, "changes", lambda inputs: [spec for spec in inputs if notices(inputs[spec])])
    assert invoke("build", "homes.yaml", "--watch", "--format", "html").exit_code == 0
    assert len(builds) == 2


def test_a_new_file_counts_if_it_matches_the_pattern(tmp_path):
    (folder := tmp_path / "sales [old]" / "2024").mkdir(parents=True)
    inputs = watching(folder.parent / "*" / "part-*.csv")
    (folder / "notes.txt").write_text("a")
    assert not notices(inputs)
    (folder / "part-1.csv").write_text("a")
    assert notices(inputs)


def test_a_folder_that_is_made_again_is_still_watched(tmp_path):
    (folder := tmp_path / "data").mkdir()
    (folder / "a.csv").write_text("a")
    inputs = watching(folder)
    shutil.rmtree(folder)
    assert notices(inputs)
    inputs = watching(folder)
    (folder / "inner").mkdir(parents=True)
    (folder / "inner" / "a.csv").write_text("b")
    assert notices(inputs)


def test_a_file_that_is_still_being_written_waits(tmp_path):
    inputs = watching(file := tmp_path / "a.csv")
    for text in ("a", "ab", "abc"):
        file.write_text(text)
        assert not inputs.changed()
    assert inputs.changed()


def test_a_builds_own_output_is_no_change(project):
    inputs = watching(project)
    assert invoke("build", "homes.yaml", "--format", "html").exit_code == 0
    assert not notices(inputs)


WORDING = "title: Prices\nreport: {date: May, rows: homes, next_steps: [Sell.], accent: '#123456'}\n"


@pytest.mark.parametrize(
    ("asked", "edit", "refits"),
    [
        ("", WORDING, False),
        ("by: half\n", WORDING, False),
        ("outcomes: [half]\n", WORDING, False),
        ("", "report: {private: true}\n", True),
        ("", "confidence: 0.9\n", True),
        ("", None, True),
    ],
)
def test_only_a_change_of_wording_is_built_without_a_refit(project, monkeypatch, asked, edit, refits):
    homes(120).assign(half=[0, 1] * 60).to_csv("homes.csv", index=False)
    spec = f"data: homes.csv\nformula: price ~ rooms\nfocus: rooms\n{asked}"
    Path("homes.yaml").write_text(spec)
    real, fits = reportgen.pipeline.fit_models, []

    def one_change(inputs):
        monkeypatch.setattr(reportgen.pipeline, "fit_models", lambda *args: fits.append(args) or real(*args))
        if edit:
            Path("homes.yaml").write_text(spec + edit)
        else:
            homes(90).to_csv("homes.csv", index=False)
        return list(inputs)

    monkeypatch.setattr(build, "changes", one_change)
    assert invoke("build", "homes.yaml", "--watch", "--format", "html").exit_code == 0
    assert bool(fits) == refits
    assert invoke("build", "homes.yaml", "--out", "afresh", "--format", "html").exit_code == 0
    for name in ("results.json", "report.html"):
        assert Path("output/homes", name).read_bytes() == Path("afresh", name).read_bytes()
