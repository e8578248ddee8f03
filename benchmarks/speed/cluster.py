"""The Dask engine on up to 100 million synthetic rows, with each worker held to one core and 2 GB (Linux).

python -m benchmarks.speed.cluster [MILLIONS]
"""

import json
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil
from distributed import Client, LocalCluster

from benchmarks.speed.measure import REPORTGEN, PeakMemory, once, row
from benchmarks.speed.tables import FORMULA, rentals


def write_million(path):
    rentals(1_000_000, int(path.stem)).to_parquet(path)


def build(folder, millions, workers):
    data = folder / f"{millions} million, {workers}"
    data.mkdir()
    for path in sorted(folder.glob("*.parquet"))[:millions]:
        os.link(path, data / path.name)
    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "threads_per_worker": 1,
        "memory_limit": "2GB",
    }
    with LocalCluster(n_workers=workers, **options) as cluster, Client(cluster) as client:
        keys = {"data": data.name, "formula": FORMULA, "engine": {"dask": cluster.scheduler.address}}
        (folder / "spec.yaml").write_text(json.dumps(keys))
        pids = list(client.run(os.getpid).values())
        # One core each, or a lone worker's threads would use them all and hide what a second one adds.
        for pid, core in zip(pids, os.sched_getaffinity(0), strict=False):
            for thread in psutil.Process(pid).threads():
                os.sched_setaffinity(thread.id, {core})
        watchers = list(map(PeakMemory, pids))
        cost = once([*REPORTGEN, "build", "spec.yaml"], folder)
        for watcher in watchers:
            watcher.done.set()
    assert (
        json.loads((folder / "output/spec/results.json").read_bytes())["models"][0]["n"]
        == millions * 1_000_000
    )
    worker = max(watcher.gigabytes for watcher in watchers)
    row(
        f"{millions} million",
        workers,
        f"{cost.seconds:.0f} s",
        f"{worker:.2f} GB",
        f"{cost.gigabytes:.2f} GB",
    )


if __name__ == "__main__":
    most = int(sys.argv[1]) if sys.argv[1:] else 100
    with tempfile.TemporaryDirectory() as scratch:
        with ProcessPoolExecutor() as pool:
            list(pool.map(write_million, [Path(scratch, f"{i:04}.parquet") for i in range(most)]))
        row("Rows", "Workers", "Time", "Peak of one worker", "Peak of the command", header=True)
        for millions, workers in ((most // 4, 2), (most // 2, 2), (most, 2), (most, 1)):
            build(Path(scratch), millions, workers)
