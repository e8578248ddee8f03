"""What the speed benchmarks share: the peers' folder, their synthetic table, and a timed command."""

import os
import runpy
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

import psutil

PEERS = Path(os.environ.get("PEERS", Path(__file__).resolve().parents[2] / "shared" / "peers"))
if not (PEERS / "make_table.py").exists():
    sys.exit("Set PEERS to the folder that holds make_table.py and by_hand.py.")
_TABLE = runpy.run_path(str(PEERS / "make_table.py"))
FORMULA, rentals = _TABLE["FORMULA"], _TABLE["rentals"]
REPORTGEN = [sys.executable, "-m", "reportgen"]
# Without compiled bytecode, imports take three times as long, for the peers too.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Cost(NamedTuple):
    seconds: float
    gigabytes: float


class PeakMemory:
    """The most that some processes and all their children hold at once."""

    def __init__(self, *pids):
        self.roots, self.gigabytes, self.done = [psutil.Process(pid) for pid in pids], 0.0, threading.Event()
        threading.Thread(target=self.watch, daemon=True).start()

    def watch(self):
        while not self.done.wait(0.1):
            try:
                family = [each for root in self.roots for each in (root, *root.children(recursive=True))]
                self.gigabytes = max(self.gigabytes, sum(each.memory_info().rss for each in family) / 1e9)
            except psutil.Error:
                continue


def once(command, cwd, status=0):
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    memory = PeakMemory(process.pid)
    errors = process.communicate()[1]
    seconds = time.perf_counter() - start
    memory.done.set()
    if process.returncode != status:
        sys.exit(f"{command} failed:\n{errors.decode()[-2000:]}")
    return Cost(seconds, memory.gigabytes)


def timed(command, cwd, runs=3, status=0):
    """The median of some runs; one run is enough for a slow command."""
    costs = [once(command, cwd, status)]
    costs += [once(command, cwd, status) for _ in range(runs - 1 if costs[0].seconds < 30 else 0)]
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def row(*cells, header=False):
    print("| " + " | ".join(map(str, cells)) + " |" + ("\n" + "|---" * len(cells) + "|") * header, flush=True)
