"""Every feature, through the command and through Python.

Some of them: python -m benchmarks.speed.features [jobs] [model_jobs] [question_jobs] [file_jobs]
"""

import json
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import rdata

from benchmarks.speed.measure import REPORTGEN, SEED, by_hand, row, spec, table, timed
from benchmarks.speed.tables import FORMULA, JOBS, purchases, rentals


def warm(folder, statement, runs=3):
    """Seconds for a statement, in a process that has run it before."""
    setup = "import reportgen; results = reportgen.analyze('spec.yaml')"
    code = (
        f"import statistics, timeit; print(statistics.median(timeit.repeat({statement!r}, {setup!r}, "
        f"number=1, repeat={runs})))"
    )
    return float(
        subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, check=True).stdout
    )


def rebuild(folder, key, values):
    """Seconds from saving the spec with each new value of a key to the new HTML, under --watch."""
    path = folder / "spec.yaml"
    keys = json.loads(path.read_text())
    command = [*REPORTGEN, "build", "spec.yaml", "--watch", "--format", "html"]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as watcher:
        next(line for line in watcher.stdout if "Watching" in line)
        seconds = []
        for value in values:
            start = time.perf_counter()
            path.write_text(json.dumps(keys | {key: value}))
            next(line for line in watcher.stdout if "results.json" in line)
            seconds.append(time.perf_counter() - start)
            time.sleep(1)
        watcher.send_signal(signal.SIGTERM)
    return statistics.median(seconds)


def jobs(folder, rows):
    """Each feature's name and its seconds."""
    rng, data, frame = np.random.default_rng(SEED), table(folder, rows), rentals(rows, SEED)
    runs = runs_at(rows)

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
    yield "Rebuild under `--watch`, HTML", rebuild(folder, "confidence", (0.9, 0.8, 0.95))
    yield "The same, after a change of title", rebuild(folder, "title", "ABC")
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
    if rows < 10_000:
        wide = frame.assign(district=[f"d{i}" for i in np.arange(rows) % 1_900])
        yield (
            "1,900 columns",
            build(pd.concat([wide, rentals(2 * rows, 1).assign(district=np.tile(wide.district, 2))])),
        )
    yield "A brief report", build(report={"length": "brief"})
    yield "`--against`", build(None, "--against", "output/spec/results.json")
    yield "`by`, 50 groups", build(frame.assign(office=rng.integers(50, size=rows)), by="office")


def model_jobs(folder, rows):
    frame = purchases(rows, SEED).drop_duplicates(["customer", "week"])
    frame = frame.assign(
        treated=frame.customer % 2, after=(frame.week > 100) * 1, weight=1 + frame.tenure % 9
    )
    frame.to_csv(folder / "panel.csv", index=False)
    plain, panel = (
        "spend ~ price + discount + basket",
        {"path": "panel.csv", "time": "week", "subject": "customer"},
    )
    specs = {
        name.capitalize(): {"family": family, "formula": formula} for name, (family, formula) in JOBS.items()
    }
    specs["Absorbed Poisson"] = {"family": "poisson", "formula": "units ~ price + discount | customer + week"}
    specs["Subjects found unasked"] = {"formula": plain, "focus": "price"}
    specs["Two-way clusters"] = {"formula": plain, "errors": {"cluster": ["customer", "week"]}}
    specs["A survey"] = {"formula": plain, "weights": {"survey": "weight", "strata": "region"}}
    specs["A trial"] = {"formula": f"{plain} + channel", "focus": "channel", "randomised": True}
    specs["Before and after"] = {
        "formula": "spend ~ treated * after",
        "focus": "treated:after",
        "data": panel,
    }
    specs["Lags"] = {"formula": "spend ~ price + lag(price, 1)", "focus": "price", "data": panel}
    for name, keys in specs.items():
        yield from both_ways(name, folder, rows, **{"data": "panel.csv"} | keys)


def question_jobs(folder, rows):
    rng, frame = np.random.default_rng(SEED), shops(rows)
    frame["sent"] = rng.integers(5, 60, len(frame))
    frame["opened"] = rng.binomial(frame.sent, 0.3 + 0.05 * frame.policy)
    frame["visits"] = rng.negative_binomial(2, 2 / (2 + frame.staff))
    frame["complaint"] = rng.binomial(1, 0.2, len(frame))
    frame.to_csv(folder / "shops.csv", index=False)
    panel = {"path": "shops.csv", "subject": "shop", "time": "month"}
    change = {"group": "start <= 8", "after": "month >= 8"}
    outcomes = ["visits", {"name": "complaint", "family": "logistic"}]
    specs = {
        "Trials": {"formula": "opened ~ policy + staff", "family": "logistic", "trials": "sent"},
        "Negative binomial, in a panel": {
            "formula": "visits ~ policy + staff",
            "family": "negative_binomial",
        },
        "`change`": {"formula": "sales ~ staff", "change": change},
        "A roll-out": {"formula": "sales ~ staff", "change": {"after": "policy == 1"}},
        "Three outcomes": {"formula": "sales ~ policy + staff", "focus": "policy", "outcomes": outcomes},
        "A shortlist": {"formula": "sales ~ policy + staff", "shortlist": {"pick": "below", "rows": 50}},
    }
    for name, keys in specs.items():
        yield from both_ways(name, folder, rows, panel, **keys)


def shops(rows):
    """Twelve months of each. A quarter never take up the policy."""
    rng = np.random.default_rng(SEED)
    shop, month = np.divmod(np.arange(rows // 12 * 12), 12)
    start = rng.choice([6, 8, 10, 99], rows // 12)[shop]
    frame = pd.DataFrame({"shop": shop, "month": month + 1, "start": start})
    frame["policy"] = (frame.month >= start) * 1
    frame["staff"] = 1 + rng.poisson(4, len(frame))
    level = 50 + 10 * rng.normal(size=rows // 12)[shop] + month
    frame["sales"] = (level + 2 * frame.staff + 3 * frame.policy + rng.normal(0, 5, len(frame))).round(2)
    return frame


def file_jobs(folder, rows):
    frame = rentals(rows, SEED)
    listings = frame.assign(code=frame.district.str.removeprefix("District ").astype(int))
    listings.drop(columns="district").to_csv(folder / "listings.csv", index=False)
    listings[["code", "district"]].drop_duplicates().to_csv(folder / "areas.csv", index=False)
    tables = {"listings": "listings.csv", "areas": "areas.csv"}
    query = "select * exclude (code) from listings join areas using (code)"
    yield from both_ways("From a query", folder, rows, {"tables": tables, "query": query})
    factors = dict.fromkeys(("room_type", "district", "host_type"), "category")
    rdata.write_rds(folder / "data.rds", frame.astype(factors))
    yield from both_ways("From an R file", folder, rows, "data.rds")
    slides = [*spec(folder, table(folder, rows)), "--format", "pptx"]
    yield "Build, pptx alone", timed(slides, folder, runs_at(rows)).seconds
    yield "`save` as pptx, warm", warm(folder, "results.save('saved', 'pptx')", runs_at(rows))
    statement = "reportgen.to_statsmodels('spec.yaml')"
    yield "`to_statsmodels`, warm", warm(folder, statement, runs_at(rows))


def runs_at(rows):
    return 3 if rows < 10_000 else 1


def both_ways(name, folder, rows, data, **keys):
    yield name, timed(spec(folder, data, **keys), folder, runs_at(rows)).seconds
    yield f"{name}: `analyze`, warm", warm(folder, "reportgen.analyze('spec.yaml')", runs_at(rows))


KINDS = (jobs, model_jobs, question_jobs, file_jobs)


def features(folder, kinds=KINDS):
    sizes = (3_000, 100_000)
    peer = [timed(by_hand(folder, rows), folder).seconds for rows in sizes]
    found = [dict(job for kind in kinds for job in kind(folder, rows)) for rows in sizes]
    row("Task", *(f"{rows:,} rows" for rows in sizes), header=True)
    row("by_hand.py", *(f"{seconds:.2f} s" for seconds in peer))
    for name in found[0]:
        cells = zip((each.get(name) for each in found), peer, strict=True)
        row(name, *(f"{ours:.2f} s ({ours / theirs:.2f})" if ours else "" for ours, theirs in cells))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        features(Path(scratch), [kind for kind in KINDS if kind.__name__ in sys.argv[1:]] or KINDS)
