"""Print Markdown tables: python -m benchmarks.speed [peers] [models] [growth] [features] [absorbed] [wide]

Each peer runs if it is installed.
"""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.features import features
from benchmarks.speed.hard_models import absorbed, wide
from benchmarks.speed.measure import PEERS, by_hand, row, side_by_side, spec, table, timed
from benchmarks.speed.tables import FORMULA, JOBS, purchases, rentals


def in_r(package):
    command = ["Rscript", "-e", f"library({package})"]
    return bool(shutil.which("Rscript")) and not subprocess.run(command, capture_output=True).returncode


def compare(name, ours, peers, folder):
    """A peer of None is not run."""
    own, *costs = side_by_side([ours, *filter(None, peers)], folder)
    costs = [costs.pop(0) if peer else None for peer in peers]
    cells = [f"{c.seconds:.1f} s ({c.seconds / own.seconds:.2f}×)" if c else "" for c in costs]
    row(name, f"{own.seconds:.1f} s, {own.gigabytes:.2f} GB", *cells)


def peers(folder):
    row("Rows", "reportgen", "by_hand.py", "easystats", "fixest, two bare fits", header=True)
    shutil.copy(PEERS / "easystats.Rmd", folder)
    for rows in (3_000, 30_000, 1_000_000):
        data = table(folder, rows)
        knit = f"rmarkdown::render('easystats.Rmd', params = list(data = '{data}', formula = '{FORMULA}'))"
        easystats = ["Rscript", "-e", knit] if rows <= 30_000 and in_r("easystats") else None
        fixest = ["Rscript", PEERS / "bare_fits.R", data, FORMULA] if in_r("fixest") else None
        compare(f"{rows:,}", spec(folder, data), [by_hand(folder, rows), easystats, fixest], folder)


def models(folder):
    row(
        "A million rows",
        "reportgen",
        "statsmodels or pyfixest, a bare fit",
        "fixest, a bare fit",
        header=True,
    )
    data = table(folder, 1_000_000, purchases)
    for name, (family, formula) in JOBS.items():
        runs = "|" not in formula or importlib.util.find_spec("pyfixest")
        python = [sys.executable, PEERS / "bare_model.py", data, family, formula] if runs else None
        fixest = ["Rscript", PEERS / "bare_model.R", data, family, formula] if in_r("fixest") else None
        compare(
            name.capitalize(), spec(folder, data, family=family, formula=formula), [python, fixest], folder
        )
    plain = JOBS["absorbed"][1].partition(" |")[0]
    compare("The same, not absorbed", spec(folder, data, formula=plain), [None, None], folder)


def growth(folder):
    row("Model", "1,000,000 rows", "10,000,000 rows", header=True)
    for name, (family, formula) in ({"linear": ("linear", FORMULA)} | JOBS).items():
        files = [table(folder, rows, rentals if name == "linear" else purchases) for rows in (10**6, 10**7)]
        costs = [timed(spec(folder, data, family=family, formula=formula), folder, runs=1) for data in files]
        row(name.capitalize(), *(f"{cost.seconds:.1f} s, {cost.gigabytes:.2f} GB" for cost in costs))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (peers, models, growth, features, absorbed, wide):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(Path(scratch))
                print()
