"""Two hard models on a million rows: weakly linked absorbed effects, and 1,600 columns."""

import os
import shutil
import timeit

import numpy as np
from scipy.linalg.blas import dtrsm
from threadpoolctl import threadpool_limits

from benchmarks.speed.measure import PEERS, row, spec, table, timed
from benchmarks.speed.tables import careers, districts

ROWS = 1_000_000
COLUMNS = 1_600
BLOCK = 10_000


def absorbed(folder):
    data, formula = table(folder, ROWS, careers), "y ~ x | person + firm"
    ours = timed(spec(folder, data, formula=formula), folder)
    row("Careers, a million rows", "Time", "Over the whole report's", header=True)
    row("The whole report", f"{ours.seconds:.1f} s, {ours.gigabytes:.2f} GB", "")
    others = {"The same without firms": timed(spec(folder, data, formula="y ~ x | person"), folder)}
    if shutil.which("Rscript"):
        fixest = ["Rscript", PEERS / "bare_model.R", data, "linear", formula]
        others["fixest, a bare fit"] = timed(fixest, folder, runs=1)
    for name, cost in others.items():
        row(name, f"{cost.seconds:.1f} s", f"{cost.seconds / ours.seconds:.2f}×")


def bare_products():
    """Seconds on all the cores for the products that no dense fit with HC3 errors can do without.

    They are X'X, Q = X R⁻¹ for the leverages, and the sandwich's Q'WQ for the outcome and for its log.
    Every block of rows costs the same, so the quickest of ten is scaled up.
    """
    block = np.asfortranarray(np.random.default_rng(0).normal(size=(BLOCK, COLUMNS)))
    r = np.asfortranarray(np.linalg.cholesky(block.T @ block).T)

    def products():
        basis = dtrsm(1.0, r, block, side=1)
        return block.T @ block, basis.T @ basis, basis.T @ basis

    with threadpool_limits(os.cpu_count(), "blas"):
        return min(timeit.repeat(products, number=1, repeat=10)) * ROWS / BLOCK


def wide(folder):
    ours = timed(spec(folder, table(folder, ROWS, districts)), folder, runs=1)
    bare = bare_products()
    row("A million rows", "The whole report", "Its bare matrix products", "Ratio", header=True)
    row(
        f"{COLUMNS:,} columns",
        f"{ours.seconds:.0f} s, {ours.gigabytes:.2f} GB",
        f"{bare:.0f} s",
        f"{ours.seconds / bare:.2f}×",
    )
