"""Print the rates on the synthetic families: python -m benchmarks.diagnosis [--seed 0] [--repeats 10]"""

from __future__ import annotations

import argparse

import numpy as np
import pandas as pd

from benchmarks.diagnosis import families, faulty, ranges, scales, sound
from benchmarks.diagnosis.verdicts import draw, study_of, textbook


def patterns(sizes: list[int], seeds: range) -> pd.DataFrame:
    """The share of cases with every true pattern reported, and no other."""
    cases = []
    for family in (*sound.FAMILIES, *faulty.FAMILIES):
        for n in sizes:
            for seed in seeds:
                draft = draw(family, n, seed)
                study = study_of(draft.spec, draft.frame)
                found = study.findings(study.formula).main
                blamed = {name: (each.variable, each.partner) for name, each in found.items()}
                named = [column in blamed.get(name, ()) for name, column in draft.must.items() if column]
                cases.append(
                    {
                        "family": family.__name__,
                        "model": "ALL FAULTY" if draft.must else "ALL SOUND",
                        "rows": n,
                        "reportgen": draft.is_right(set(found)),
                        "textbook": draft.is_right(textbook(study)),
                        "culprit": all(named) if named else np.nan,
                    }
                )
    table = pd.DataFrame(cases).astype({"culprit": float})
    both = pd.concat([table, table.assign(family=table["model"])])
    return both.pivot_table(["reportgen", "textbook", "culprit"], "family", "rows", sort=False)


def scale(sizes: list[int], seeds: range) -> pd.DataFrame:
    """The share of cases given the right scale."""
    right = {
        family.__name__: [
            np.mean([scales.recommendation(family, n, s) == truth for s in seeds]) for n in sizes
        ]
        for family, truth in scales.TRUTHS.items()
    }
    return pd.DataFrame(right, index=sizes).T


def coverage(sizes: list[int], seeds: range) -> pd.DataFrame:
    """The mean coverage of the 95% range, in the worst and the best fifth of the predictions."""
    found: dict[str, dict[tuple[int, str], float]] = {family.__name__: {} for family in ranges.FAMILIES}
    for family in ranges.FAMILIES:
        for n in sizes:
            fifths = np.mean([ranges.coverage(family, n, seed) for seed in seeds], axis=0)
            found[family.__name__] |= {(n, "lowest"): fifths.min(), (n, "highest"): fifths.max()}
    return pd.DataFrame(found).T


def generalised(sizes: list[int], seeds: range) -> pd.DataFrame:
    """For logistic and Poisson models, the share of cases."""
    found = {
        (kind, n): pd.DataFrame(families.outcomes(kind, n, seed) for seed in seeds).mean()
        for kind in families.KINDS
        for n in sizes
    }
    return pd.DataFrame(found).T


PARTS = {
    "families": (generalised, [200, 2_000]),
    "patterns": (patterns, [30, 100, 300, 2_000]),
    "scale": (scale, [100, 1_000]),
    "ranges": (coverage, [150, 600, 3_000]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--repeats", type=int, default=10, help="cases for each family and size")
    parser.add_argument("--rows", type=int, nargs="+", help="sizes, in place of each part's own")
    parser.add_argument("--only", choices=PARTS)
    args = parser.parse_args()
    for title, (measure, rows) in PARTS.items():
        if args.only in (None, title):
            rates = measure(args.rows or rows, range(args.seed, args.seed + args.repeats))
            print(f"\n{measure.__doc__}\n{rates.to_string(float_format='{:.1%}'.format, na_rep='')}")
