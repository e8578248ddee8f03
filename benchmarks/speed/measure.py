"""What the speed benchmarks share: a spec, a table and a timed command."""

import json
import os
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.speed.tables import FORMULA, rentals

PEERS = Path(__file__).resolve().parent / "peers"
SEED = 7
REPORTGEN = [sys.executable, "-m", "reportgen"]
# Without compiled bytecode, imports take three times as long, for the peers too.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    cpu: float  # seconds, of all its processes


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


def _cpu_of_children():
    times = os.times()
    return times.children_user + times.children_system


def once(command, cwd, status=0):
    cpu = _cpu_of_children()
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
    return Cost(seconds, memory.gigabytes, _cpu_of_children() - cpu)


def timed(command, cwd, runs=3, status=0):
    """The median of some runs; one run is enough for a slow command."""
    costs = [once(command, cwd, status)]
    costs += [once(command, cwd, status) for _ in range(runs - 1 if costs[0].seconds < 30 else 0)]
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def row(*cells, header=False):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    if header:
        print("|---" * len(cells) + "|")


def spec(folder, data, **keys):
    """Write the spec, and give the command that builds it."""
    keys = {"data": data, **({} if "models" in keys else {"formula": FORMULA}), **keys}
    (folder / "spec.yaml").write_text(json.dumps(keys))
    return [*REPORTGEN, "build", "spec.yaml"]


def table(folder, rows, make=rentals):
    if not (path := folder / f"{make.__name__}-{rows}.csv").exists():
        make(rows, SEED).to_csv(path, index=False)
    return path.name


def by_hand(folder, rows):
    return [sys.executable, PEERS / "by_hand.py", table(folder, rows), FORMULA, "by_hand"]


def side_by_side(commands, cwd, runs=5):
    """Median costs, with the commands taking turns so that a busy moment falls on all alike."""
    costs = [[once(command, cwd)] for command in commands]
    for _ in range(runs - 1):
        for command, own in zip(commands, costs, strict=True):
            if own[0].seconds < 30:
                own.append(once(command, cwd))
    return [Cost(*map(statistics.median, zip(*own, strict=True))) for own in costs]
