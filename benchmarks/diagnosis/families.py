"""Logistic and Poisson models: whether their ranges hold, and their patterns are found only when real."""

import numpy as np
import pandas as pd

import reportgen
from benchmarks.diagnosis.verdicts import study_of

SLOPE = 0.4
NEW_ROWS = 2_000
KINDS = ("logistic", "poisson", "overdispersed", "amounts with zeros")


def table(kind: str, n: int, seed: int, bend: float = 0.0, shift: float = 0.0) -> pd.DataFrame:
    rng = np.random.default_rng([seed, n, KINDS.index(kind)])
    data = pd.DataFrame({"x": rng.normal(size=n), "z": rng.uniform(0, 3, n), "g": rng.choice(list("abc"), n)})
    data["region"] = rng.choice(["north", "south"], n)
    linear = (
        SLOPE * data.x
        - 0.3 * data.z
        + 0.4 * (data.g == "b")
        - bend * data.x**2
        + shift * (data.region == "north")
    )
    mean = 3 * np.exp(linear)
    data["y"] = {
        "logistic": lambda: (linear + rng.logistic(size=n) > 0) * 1,
        "poisson": lambda: rng.poisson(mean),
        "overdispersed": lambda: rng.poisson(mean * rng.gamma(1.5, 1 / 1.5, n)),
        "amounts with zeros": lambda: (mean * rng.gamma(2, 20, n) * (rng.random(n) < 0.7)).round(2),
    }[kind]()
    return data


def outcomes(kind: str, n: int, seed: int) -> dict[str, float]:
    spec = {"formula": "y ~ x + z + g", "family": "logistic" if kind == "logistic" else "poisson"}

    def found(**fault: float) -> dict[str, str | None]:
        study = study_of(spec, table(kind, n, seed, **fault))
        return {name: each.variable for name, each in study.findings(study.formula).main.items()}

    data = table(kind, n + NEW_ROWS, seed)
    slope = reportgen.analyze(spec, data[:n]).model.coefficients[1]
    new = reportgen.predict(spec, data[n:], data[:n])
    return {
        "slope covered": slope.ci_low <= SLOPE <= slope.ci_high,
        "new case covered": np.nan if kind == "logistic" else new.y.between(new.low, new.high).mean(),
        "false pattern": bool(found()),
        "bend found": found(bend=0.35).get("curve") == "x",
        "group found": found(shift=0.9).get("clusters") == "region",
    }
