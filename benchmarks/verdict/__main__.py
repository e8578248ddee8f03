"""Print the verdict's rates: python -m benchmarks.verdict [--seed 0] [--repeats 40]

A reader is misled when the 95% range misses the truth and the verdict is neither open nor unsafe, which a
perfect report does 5% of the time. Wide ranges would hide that, so `width` is the range over what the
errors call for.
"""

import argparse
import re
import zlib
from typing import Any

import numpy as np
import pandas as pd

import reportgen
from benchmarks.verdict.designs import Known, Maker
from benchmarks.verdict.kinds import KINDS

WARNED = ("open", "unsafe")


def draw(make: Maker, seed: int) -> Known:
    return make(np.random.default_rng([seed, zlib.crc32(make.__name__.encode())]))


def outcome(known: Known) -> dict[str, Any]:
    results = reportgen.analyze(known.spec, known.data)
    answer, grade = results.answer, results.verdict.grade
    assert answer is not None
    covered = answer.ci_low <= known.truth <= answer.ci_high
    said = " ".join(line for line in repr(results).splitlines() if "● fine" not in line)
    return {
        "covered": covered,
        "misled": not covered and grade not in WARNED,
        "solid": grade == "solid",
        "warned": grade in WARNED,
        "named": bool(re.search(known.cause, said, re.IGNORECASE)),
        "error": abs(answer.estimate - known.truth) / (answer.ci_high - answer.ci_low),
    }


def rates(seeds: range) -> pd.DataFrame:
    cases = pd.DataFrame(
        {"group": group, "kind": make.__name__, **outcome(draw(make, seed))}
        for group, kinds in KINDS.items()
        for make in kinds
        for seed in seeds
    )
    grouped = pd.concat([cases, cases.assign(kind="ALL")]).groupby(["group", "kind"], sort=False)
    # For normal errors, the median error is 0.6745 standard errors, and the range 3.92 of them.
    return grouped.mean().drop(columns="error").assign(width=0.6745 / 3.92 / grouped["error"].median())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=40, help="studies of each kind")
    args = parser.parse_args()
    print(rates(range(args.seed, args.seed + args.repeats)).to_string(float_format="{:.3f}".format))
