"""One synthetic study for each question and grade. `sign` is the planted direction: 1, -1, or 0 for none."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

import reportgen

N = 400


def _table(sign):
    random = np.random.default_rng(7)
    size = random.normal(50, 10, N).round(1)
    table = pd.DataFrame(
        {
            "size": size,
            "dose": (0.5 * size + random.normal(0, 6, N)).round(1),
            "plan": random.choice(["basic", "premium"], N),
            "zone": random.choice(["east", "north", "south", "west"], N),
            "arm": random.choice(["control", "course", "leaflet"], N),
            "union": random.integers(0, 2, N),
            "shop": np.arange(N) % 50,
            "week": np.arange(N) // 50 + 1,
            "fare": random.uniform(5, 15, N).round(2),
            "months": random.integers(200, 900, N),
            "noise": random.normal(0, 5, N),
            "draw": random.random(N),
        }
    )
    for column in ("height", "reach", "stride"):  # each all but repeats the size
        table[column] = (size + random.normal(0, 0.5, N)).round(1)
    table["site"] = np.where(table.shop < 20, "pilot", "other")
    table["launch"] = np.array([3, 5, 7, 20])[table.shop % 4]
    table["period"] = np.where(table.week > 4, "new", "old")  # which sort against their order in time
    table["premium"], table["sign"] = table.plan == "premium", sign
    return table


def _changed(t):
    return 100 + t.week + 4 * (t.site == "pilot") + 8 * t.sign * (t.site == "pilot") * (t.week > 4) + t.noise


def _rolled_out(t):
    return 100 + t.week + t.shop % 7 + 3 * t.sign * np.maximum(t.week - t.launch + 1, 0) + t.noise


def _capped(t):
    amount = 100 + t.sign * t.dose + t.noise
    return np.minimum(amount, amount.quantile(0.6))


def _counts(t):
    return np.random.default_rng(3).poisson(t.months * 0.01 * np.exp(0.4 * t.sign * t.premium))


def _successes(t):
    return np.random.default_rng(5).binomial(t.months, expit(-2 + 0.4 * t.sign * t.premium + t.noise / 25))


BY_DOSE = {"formula": "sales ~ dose + size", "focus": "dose"}
BY_PLAN = {"formula": "sales ~ plan + size", "focus": "plan"}
CHANGE = {"formula": "sales ~ 1", "change": {"group": 'site == "pilot"', "after": "week > 4"}}

# Each has its spec, its outcome, and the columns beside the formula's that its table holds.
STUDIES = {
    "number": (BY_DOSE, lambda t: 200 + t.sign * (t.dose + 2 * t["size"]) + t.noise, ""),
    "number alone": ({"formula": "sales ~ dose"}, lambda t: 100 + t.sign * t.dose + t.noise, ""),
    "percent": (
        {"formula": "log(sales) ~ log(dose) + size", "focus": "dose"},
        lambda t: 100 * t.dose ** (0.5 * t.sign) * np.exp(t.noise / 50),
        "",
    ),
    "two levels": (BY_PLAN, lambda t: 100 + 6 * t.sign * t.premium + t["size"] + t.noise, ""),
    "coded levels": (
        {"formula": "sales ~ union", "focus": "union"},
        lambda t: 100 + 6 * t.sign * t.union + t.noise,
        "",
    ),
    "many levels": (
        {"formula": "sales ~ zone + size", "focus": "zone"},
        lambda t: 100 + t.sign * t.zone.map({"east": 0, "north": 9, "south": 3, "west": -5}) + t.noise,
        "",
    ),
    "negligible": (BY_PLAN | {"matters": 5}, lambda t: 100 + 2 * t.sign * t.premium + t.noise, ""),
    "chance": (
        BY_PLAN | {"family": "logistic"},
        lambda t: (t.draw < expit(-0.5 + 1.2 * t.sign * t.premium)).astype(int),
        "",
    ),
    "successes": (BY_PLAN | {"family": "logistic", "trials": "months"}, _successes, "months"),
    "rate": (BY_PLAN | {"family": "poisson", "exposure": "months"}, _counts, "months"),
    "trial": (
        {"formula": "sales ~ arm", "focus": "arm", "randomised": True},
        lambda t: 100 + 6 * t.sign * (t.arm == "course") + t.noise,
        "",
    ),
    "outcomes": (
        BY_PLAN | {"outcomes": ["months", {"name": "union", "family": "logistic"}]},
        lambda t: 100 + 6 * t.sign * t.premium + t["size"] + t.noise,
        "months union",
    ),
    "price": (
        {"formula": "log(sales) ~ log(fare)", "focus": "fare", "revenue": True},
        lambda t: 900 * t.fare ** (-1 + 0.6 * t.sign) * np.exp(t.noise / 50),
        "",
    ),
    "gap": (
        {"formula": "sales ~ plan * union", "focus": "plan:union"},
        lambda t: 100 + 3 * t.premium + 8 * t.sign * t.premium * t.union + t.noise,
        "",
    ),
    "gap in time": (
        {"formula": "sales ~ site * period", "focus": "period:site", "data": {"time": "week"}},
        lambda t: _changed(t) - t.week,
        "week",
    ),
    "change": (CHANGE, _changed, "site week"),
    "roll-out": (
        {
            "formula": "sales ~ 1",
            "change": {"after": "week >= launch"},
            "data": {"subject": "shop", "time": "week"},
        },
        _rolled_out,
        "shop week launch",
    ),
    "drivers": (
        {"formula": "sales ~ size + plan + union"},
        lambda t: 200 + t.sign * (t["size"] + 6 * t.premium) + t.noise,
        "",
    ),
    "theme": (
        {"formula": "sales ~ height + reach + stride + plan"},
        lambda t: 200 + t.sign * (0.4 * t["size"] + 3 * t.premium) + t.noise,
        "",
    ),
    "prediction": (
        {"formula": "sales ~ size + plan", "validation": {"folds": 5}},
        lambda t: 200 + t.sign * (t["size"] + 6 * t.premium) + t.noise,
        "",
    ),
    "predicted chance": (
        {"formula": "sales ~ size + plan", "family": "logistic", "validation": {"folds": 5}},
        lambda t: (t.draw < expit(-1 + 0.12 * t.sign * (t["size"] - 50))).astype(int),
        "",
    ),
    "care": (
        BY_DOSE | {"filter": "shop < 15 and week == 1"},
        lambda t: 100 + t.sign * t.dose + t.noise,
        "shop week",
    ),
    "left out": (
        {"formula": "sales ~ dose", "focus": "dose"},
        lambda t: 200 + t.sign * (t.dose - 2 * t["size"]) + t.noise,
        "size",
    ),
    "unsafe": (BY_DOSE, _capped, ""),
}


def inputs(name, sign):
    spec, outcome, more = STUDIES[name]
    table = _table(sign)
    named = [
        column
        for column in table
        if column in f"{spec['formula']} {more}".replace("(", " ").replace(")", " ").split()
    ]
    return spec, table[named].assign(sales=np.round(outcome(table), 2))


@cache
def study(name, sign):
    return reportgen.analyze(*inputs(name, sign))
