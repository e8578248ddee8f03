"""Small synthetic studies. tests/reference/format-2/ holds what release 0.2.0 wrote for each."""

import numpy as np
import pandas as pd
from scipy.special import expit

N = 120
BEFORE_AND_AFTER = {"formula": "sales ~ treated * post", "focus": "treated:post"}

# Each has its spec, its outcome, and the columns of its table.
STUDIES = {
    "trial": (
        {"formula": "sales ~ arm + size", "focus": "arm", "randomised": True},
        lambda t: 100 + 6 * (t.arm == "course") + 0.3 * t["size"] + t.noise,
        "arm size",
    ),
    "two-periods": (BEFORE_AND_AFTER, lambda t: 100 + 9 * t.treated * t.post + t.noise, "treated post"),
    "over-time": (
        BEFORE_AND_AFTER | {"data": {"time": "week", "subject": "shop"}},
        lambda t: 100 + 9 * t.treated * t.post + t.shop % 3 + t.noise,
        "treated post week shop",
    ),
    "price": (
        {"formula": "log(sales) ~ log(price)", "focus": "price"},
        lambda t: 9000 * t.price**-1.6 * np.exp(t.noise / 50),
        "price",
    ),
    "logistic": (
        {"formula": "sales ~ size + plan", "family": "logistic"},
        lambda t: (t.draw < expit(0.1 * (t["size"] - 50))).astype(int),
        "size plan",
    ),
    "by": (
        {"formula": "sales ~ size", "focus": "size", "by": "zone"},
        lambda t: 100 + t["size"] * (1 + (t.zone == "east")) + t.noise,
        "size zone",
    ),
    "unsafe": (
        {"formula": "sales ~ dose", "focus": "dose"},
        lambda t: 200 + t.dose - 2 * t["size"] + t.noise,
        "dose size",
    ),
}


def inputs(name, seed=1):
    random = np.random.default_rng(seed)
    size = random.normal(50, 10, N).round(1)
    table = pd.DataFrame(
        {
            "size": size,
            "dose": (0.5 * size + random.normal(0, 4, N)).round(1),
            "arm": random.choice(["control", "course"], N),
            "plan": random.choice(["basic", "premium"], N),
            "zone": ["west", *random.choice(["east", "north"], N - 1)],  # one group is too small to fit
            "price": random.uniform(5, 15, N).round(2),
            "shop": np.arange(N) % 20,
            "week": np.arange(N) // 20 + 1,
            "noise": random.normal(0, 5, N),
            "draw": random.random(N),
        }
    )
    table["treated"] = (table.shop < 10).astype(int)
    table["post"] = (table.week > 3).astype(int)
    spec, outcome, columns = STUDIES[name]
    return spec, table[columns.split()].assign(sales=np.round(outcome(table), 2))
