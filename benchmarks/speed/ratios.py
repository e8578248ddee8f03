"""The ratios that a release is held to: python -m benchmarks.speed.ratios [PART...] [--earlier FOLDER]

The parts are linear, unused, groups and families. The last two compare with an earlier release, of which
FOLDER is a checkout.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.speed.measure import SEED, by_hand, once, row, side_by_side, spec, table
from benchmarks.speed.tables import JOBS, purchases, rentals

MILLION = 1_000_000


def compare(name, first, second):
    seconds = f"{first.seconds:.2f} s / {second.seconds:.2f} s = {first.seconds / second.seconds:.2f}"
    cpu = f"{first.cpu:.1f} s / {second.cpu:.1f} s = {first.cpu / second.cpu:.2f}"
    memory = (
        f"{first.gigabytes:.2f} GB / {second.gigabytes:.2f} GB = {first.gigabytes / second.gigabytes:.2f}"
    )
    row(name, seconds, cpu, memory)


def in_release(checkout, command):
    """It writes to a folder of its own."""
    return ["env", f"PYTHONPATH={checkout}", *command, "--out", "earlier"]


def linear(folder, earlier):
    for rows in (3_000, 30_000, MILLION):
        commands = [by_hand(folder, rows), spec(folder, table(folder, rows))]
        compare(f"by_hand.py / reportgen, {rows:,} rows", *side_by_side(commands, folder))


def unused_columns(rows, count):
    """Seven in ten are measurements, two are counts and one is a category."""
    rng, columns = np.random.default_rng(SEED), {}
    for i in range(count):
        if i % 10 < 7:
            columns[f"x{i}"] = rng.normal(size=rows).round(2)
        elif i % 10 < 9:
            columns[f"x{i}"] = rng.integers(50, size=rows)
        else:
            columns[f"x{i}"] = pd.Categorical.from_codes(rng.integers(5, size=rows), list("abcde"))
    return pd.DataFrame(columns, copy=False)


def unused(folder, earlier):
    narrow = rentals(MILLION, SEED)
    for name, frame in (("wide", narrow.join(unused_columns(MILLION, 300))), ("narrow", narrow)):
        frame.to_parquet(folder / f"{name}.parquet")
        options = pyarrow.csv.WriteOptions(quoting_style="none")
        pyarrow.csv.write_csv(pa.Table.from_pandas(frame), folder / f"{name}.csv", options)
    for kind in ("csv", "parquet"):
        costs = [
            once(spec(folder, f"{name}.{kind}", focus="bedrooms"), folder) for name in ("wide", "narrow")
        ]
        compare(f"300 unused columns / none, {kind}", *costs)


def groups(folder, earlier):
    rentals(100_000, SEED).assign(office=np.arange(100_000) % 200).to_csv(folder / "offices.csv", index=False)
    command = [*spec(folder, "offices.csv", by="office"), "--format", "html"]
    compare("Now / earlier, 200 groups", once(command, folder), once(in_release(earlier, command), folder))


def families(folder, earlier):
    data = table(folder, MILLION, purchases)
    for name in ("logistic", "poisson"):
        family, formula = JOBS[name]
        command = spec(folder, data, family=family, formula=formula)
        costs = side_by_side([command, in_release(earlier, command)], folder, runs=3)
        compare(f"Now / earlier, {name}, a million rows", *costs)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (linear, unused, groups, families)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--earlier", type=lambda path: Path(path).resolve(strict=True), metavar="FOLDER")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(parts):
        parser.error(f"there is no part '{min(unknown)}'")
    if not asked.earlier and {"groups", "families"} & set(asked.parts):
        parser.error("groups and families need --earlier")
    row("Job", "Time", "CPU", "Memory", header=True)
    with tempfile.TemporaryDirectory() as scratch:
        for name in asked.parts:
            parts[name](Path(scratch), asked.earlier)
