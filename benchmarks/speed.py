"""reportgen beside its peers, and every feature through every interface, as Markdown tables.

python benchmarks/speed.py [peers] [features] [growth]

The R peers run if Rscript is on the PATH. All the data is synthetic.
"""

import json
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from measure import FORMULA, PEERS, REPORTGEN, rentals, row, timed

SEED = 7


def spec(folder, data, **keys):
    keys = {"data": data, **({} if "models" in keys else {"formula": FORMULA}), **keys}
    (folder / "spec.yaml").write_text(json.dumps(keys))
    return [*REPORTGEN, "build", "spec.yaml"]


def table(folder, rows):
    if not (folder / f"{rows}.csv").exists():
        rentals(rows, SEED).to_csv(folder / f"{rows}.csv", index=False)
    return f"{rows}.csv"


def by_hand(folder, rows):
    return timed([sys.executable, PEERS / "by_hand.py", table(folder, rows), FORMULA, "by_hand"], folder)


def peers(folder):
    row("Rows", "reportgen", "by_hand.py", "easystats", "fixest, two bare fits", header=True)
    for rows in (3_000, 30_000, 1_000_000):
        data = table(folder, rows)
        ours, others = timed(spec(folder, data), folder, runs=5), [by_hand(folder, rows), None, None]
        if shutil.which("Rscript"):
            shutil.copy(PEERS / "easystats.Rmd", folder)
            render = (
                f"rmarkdown::render('easystats.Rmd', params = list(data = '{data}', formula = '{FORMULA}'))"
            )
            others[1] = timed(["Rscript", "-e", render], folder) if rows <= 30_000 else None
            others[2] = timed(["Rscript", PEERS / "bare_fits.R", data, FORMULA], folder)
        cells = [
            f"{c.seconds:.1f} s, {c.gigabytes:.2f} GB ({c.seconds / ours.seconds:.2f}×)" if c else "not run"
            for c in others
        ]
        row(f"{rows:,}", f"{ours.seconds:.1f} s, {ours.gigabytes:.2f} GB", *cells)


def warm(folder, statement):
    """Seconds for a statement, in a process that has run it before."""
    setup = "import reportgen; results = reportgen.analyze('spec.yaml')"
    code = (
        f"import statistics, timeit; print(statistics.median(timeit.repeat({statement!r}, {setup!r}, "
        "number=1, repeat=5)))"
    )
    return float(
        subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, check=True).stdout
    )


def rebuild(folder):
    """Seconds from saving the spec to the new HTML, under --watch."""
    command = [*REPORTGEN, "build", "spec.yaml", "--watch", "--format", "html"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watcher:
        next(line for line in watcher.stdout if "Watching" in line)
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            (folder / "spec.yaml").write_text((folder / "spec.yaml").read_text() + "\n")
            next(line for line in watcher.stdout if "results.json" in line)
            seconds.append(time.perf_counter() - start)
            time.sleep(1)
        watcher.send_signal(signal.SIGTERM)
    return statistics.median(seconds)


def jobs(folder, rows):
    """Each feature's name and its seconds."""
    rng, data, frame = np.random.default_rng(SEED), table(folder, rows), rentals(rows, SEED)
    runs = 3 if rows < 10_000 else 1

    def command(*words, status=0):
        return timed(words, folder, runs, status).seconds

    def build(changed=None, *options, **keys):
        if changed is not None:
            changed.to_csv(folder / "changed.csv", index=False)
        return command(
            *spec(folder, keys.pop("data", data if changed is None else "changed.csv"), **keys), *options
        )

    yield "`--help`", command(*REPORTGEN, "--help")
    yield "A spec error", command(*spec(folder, data, titel="x"), status=2)
    yield "Build, HTML and PDF", build()
    yield "`analyze`, warm", warm(folder, "reportgen.analyze('spec.yaml')")
    yield "`save`, warm", warm(folder, "results.save('saved')")
    yield (
        "`analyze` and `save` in a new script",
        command(sys.executable, "-c", "import reportgen; reportgen.analyze('spec.yaml').save('saved')"),
    )
    yield "Rebuild under `--watch`, HTML", rebuild(folder)
    yield "`predict`, as many new rows", command(*REPORTGEN, "predict", "spec.yaml", data)
    yield "`init`", timed([*REPORTGEN, "init", data], folder, runs=1).seconds
    for name in ("html", "docx", "xlsx"):
        yield f"Build, {name} alone", build(None, "--format", name)
    frame.to_parquet(folder / "data.parquet")
    yield "From Parquet", build(data="data.parquet")
    frame.to_excel(folder / "data.xlsx", index=False)
    yield "From Excel", build(data="data.xlsx")
    messy = frame.assign(price=frame.price.map("{:.2f} €".format).str.replace(".", ","))
    (folder / "messy.csv").write_text(
        "Rentals\n\n" + messy.to_csv(index=False, sep=";", decimal=","), "cp1252"
    )
    yield "From a messy CSV", build(data="messy.csv")
    yield "Ridge, lasso and neighbours", build(validation={"benchmarks": ["ridge", "lasso", "knn"]})
    terms = [*FORMULA.split(" ~ ")[1].split(" + "), "host_type", "reviews", "area:room_type"]
    yield (
        "A ten-rung ladder",
        build(focus="bedrooms", models=["price ~ bedrooms", *({"add": t} for t in terms[1:])]),
    )
    noise = pd.DataFrame(rng.normal(size=(rows, 500)).round(2)).add_prefix("x")
    yield (
        "200 predictors",
        build(frame.join(noise.iloc[:, :193]), formula=FORMULA + "".join(f" + x{i}" for i in range(193))),
    )
    yield (
        "A 500-level category",
        build(frame.assign(district=[f"d{i}" for i in rng.integers(500, size=rows)])),
    )
    yield (
        "500 unused columns",
        build(frame.join(noise.iloc[:, :400]).join(noise.iloc[:, 400:].round()), focus="bedrooms"),
    )
    yield "`by`, 50 groups", build(frame.assign(office=rng.integers(50, size=rows)), by="office")


def features(folder):
    sizes = (3_000, 100_000)
    peer = [by_hand(folder, rows).seconds for rows in sizes]
    found = [dict(jobs(folder, rows)) for rows in sizes]
    row("Task", *(f"{rows:,} rows" for rows in sizes), header=True)
    row("by_hand.py", *(f"{seconds:.2f} s" for seconds in peer))
    for name in found[0]:
        row(
            name,
            *(
                f"{each[name]:.2f} s ({each[name] / seconds:.2f})"
                for each, seconds in zip(found, peer, strict=True)
            ),
        )


def growth(folder):
    row("Rows", "Time", "Memory", "HTML", "PDF", header=True)
    for rows in (1_000_000, 10_000_000):
        cost = timed(spec(folder, table(folder, rows)), folder)
        sizes = ((folder / "output" / "spec" / f"report.{kind}").stat().st_size for kind in ("html", "pdf"))
        row(
            f"{rows:,}",
            f"{cost.seconds:.1f} s",
            f"{cost.gigabytes:.2f} GB",
            *(f"{size / 1e3:.0f} kB" for size in sizes),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for part in (peers, features, growth):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(Path(scratch))
                print()
