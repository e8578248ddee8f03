"""On a real local cluster, with worker processes."""

import os
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest
from distributed import Client, LocalCluster

import reportgen
from benchmarks.verdict import kinds
from benchmarks.verdict.__main__ import draw
from reportgen.pipeline import run
from reportgen.spec import load_spec
from tests.samples import differences, homes

KEYS = {
    "models": ["price ~ rooms", {"add": "bs(area, df=5) + zone + center(age) + lot"}],
    "focus": "rooms",
    "filter": "area < 2350",
    "derive": {"age": "2024 - built"},
    "variables": {"lot": {"missing": "indicator"}},
    "scenarios": [{"name": "one", "values": {"area": 1000}}],
}


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def table(n):
    rng = np.random.default_rng(1)
    data = homes(n).assign(
        built=rng.integers(1900, 2020, n), w=rng.integers(1, 4, n), firm=rng.integers(60, size=n)
    )
    data = data.assign(lot=rng.uniform(1, 9, n).round(2), id=np.arange(n))
    data.loc[::17, "lot"] = data.loc[::41, "rooms"] = np.nan
    return data.sort_values("zone", kind="stable", ignore_index=True)  # so that a file lacks a level


def write(data, folder, cuts, kind):
    folder.mkdir()
    for i, (start, end) in enumerate(zip([0, *cuts], [*cuts, len(data)], strict=True)):
        getattr(data[start:end], f"to_{kind}")(folder / f"{i:02}.{kind}", index=False)
    return folder


def on(cluster, path, **keys):
    return KEYS | {"data": {"path": path, "id": "id"}, "engine": {"dask": cluster.scheduler.address}, **keys}


def assert_same(found, data, **keys):
    expected = reportgen.analyze(KEYS | {"data": {"id": "id"}, **keys}, data)
    # Rows are named by their own file, and so by other numbers.
    apart = (".spec", ".data.name", ".data.notes", ".row:", ".file:", ".numbers:", ".checksum:")
    assert [
        d for d in differences(found.to_dict(), expected.to_dict(), 1e-8) if not any(a in d for a in apart)
    ] == []


@pytest.mark.parametrize(
    ("n", "cuts", "kind", "keys"),
    [
        (900, [], "parquet", {}),
        (900, [1, 200, 200, 850], "csv", {"weights": "w", "errors": {"cluster": "firm"}}),
        (900, [300, 300], "parquet", {"weights": {"counts": "w"}, "errors": {"hac": 2, "time": "built"}}),
        (900, [450], "csv", {"by": "zone"}),
        (900, [300], "parquet", {"family": "poisson", "errors": {"cluster": ["firm", "built"]}}),
        (900, [300], "parquet", {"weights": {"survey": "w", "strata": "zone"}}),
        (
            900,
            [100, 500],
            "parquet",
            {"weights": {"survey": "w", "strata": "zone"}, "errors": {"cluster": "firm"}, "by": "w"},
        ),
        (
            900,
            [300],
            "csv",
            {"family": "logistic", "models": ["I(price > 230) ~ rooms + lot + zone + age"], "scenarios": []},
        ),
        (
            900,
            [300],
            "csv",
            {
                "family": "logistic",
                "models": ["I(price > 230) ~ rooms + lot + cheap"],
                "derive": {"cheap": "where(area < 700, 1, 0)"},  # none of these is over 230
                "variables": {},
                "scenarios": [],
            },
        ),
        (
            900,
            [1, 300],
            "parquet",
            {
                "family": "logistic",
                "models": ["floor(price / 100) ~ rooms + lot + zone"],
                "derive": {"tries": "w + 8"},
                "trials": "tries",
                "scenarios": [{"name": "one", "values": {"rooms": 3}}],
                "errors": {"cluster": "firm"},
            },
        ),
        (900, list(range(20, 900, 20)), "parquet", {}),
        (70_000, [10, 30_000, 31_000], "parquet", {}),
    ],
)
def test_results_equal_the_ordinary_engines(cluster, tmp_path, n, cuts, kind, keys):
    data = table(n)
    assert_same(
        reportgen.analyze(on(cluster, write(data, tmp_path / "data", cuts, kind), **keys)), data, **keys
    )


@pytest.mark.parametrize(
    "make", kinds.KINDS["linked"] + kinds.KINDS["broken"], ids=lambda make: make.__name__
)
def test_both_engines_give_the_same_verdict(cluster, tmp_path, make):
    known = draw(make, 0)
    folder = write(known.data, tmp_path / "data", [len(known.data) // 3], "parquet")
    found = reportgen.analyze(known.spec | {"engine": {"dask": cluster.scheduler.address}}, folder)
    expected = reportgen.analyze(known.spec, known.data)
    assert (found.verdict, found.answer.ci_low) == (expected.verdict, pytest.approx(expected.answer.ci_low))


def test_both_engines_give_the_same_shortlist(cluster, tmp_path):
    data = table(300).assign(note=[f"note {i}" for i in range(300)])
    keys = {"shortlist": {"pick": "below", "rows": 25, "show": "note", "where": "rooms > 2"}}
    found = reportgen.analyze(on(cluster, write(data, tmp_path / "data", [100, 101], "csv"), **keys))
    assert len({row.file for row in found.shortlist.rows}) > 1
    assert_same(found, data, **keys)


def test_absorbed_effects_are_refused_by_name(cluster, tmp_path):
    with pytest.raises(reportgen.ReportgenError, match="absorbed"):
        reportgen.analyze(
            on(cluster, write(table(60), tmp_path / "data", [], "csv"), models=["price ~ rooms | firm"])
        )


def test_a_worker_that_dies_midway_changes_no_number(cluster, tmp_path):
    data, killed = table(3000), []

    def kill_one(step):
        if step.startswith("Fitting: part 3 "):
            killed.append(next(iter(cluster.run(os.getpid).values())))
            os.kill(killed[0], signal.SIGTERM if os.name == "nt" else signal.SIGKILL)

    spec = load_spec(on(cluster, write(data, tmp_path / "data", list(range(200, 3000, 200)), "parquet")))
    found = run(spec, None, kill_one)
    assert killed
    assert_same(found, data)


def test_a_corrupt_file_and_a_bad_cell_are_named(cluster, tmp_path):
    folder = write(table(600), tmp_path / "data", [300], "parquet")
    with pytest.raises(reportgen.ReportgenError, match=r"00\.parquet.*undefined"):
        reportgen.analyze(on(cluster, folder, models=["price ~ rooms + log(w - 1)"], scenarios=[]))
    (folder / "01.parquet").write_bytes((folder / "01.parquet").read_bytes()[:-50])
    with pytest.raises(reportgen.ReportgenError, match=r"01\.parquet"):
        reportgen.analyze(on(cluster, folder / "*.parquet"))


def test_an_unreachable_scheduler_is_named(project, monkeypatch):
    monkeypatch.setattr("reportgen.data.engines.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(reportgen.ReportgenError, match=address):
            reportgen.analyze({"data": "homes.csv", "formula": "price ~ area", "engine": {"dask": address}})


def test_its_own_cluster_starts_from_a_script_with_no_main_guard(project):
    spec = {"data": "homes*.csv", "formula": "price ~ area", "engine": "dask"}
    (project / "script.py").write_text(f"import reportgen\nprint(reportgen.analyze({spec}).model.n)")
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=200)
    assert (done.stdout, done.stderr) == ("200\n", "")


def test_the_ordinary_engine_points_here(project):
    with pytest.raises(reportgen.ReportgenError, match="engine: dask"):
        reportgen.analyze({"data": ".", "formula": "price ~ area"})
