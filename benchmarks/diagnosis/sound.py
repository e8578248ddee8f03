"""Families with no fan, curve or clusters, each with something that could pass for one."""

from __future__ import annotations

import numpy as np
from scipy import signal

from benchmarks.diagnosis.draft import Draft, rank, unit


def plain(d: Draft) -> None:
    pass


def heavy_tails(d: Draft) -> None:
    d.noise = d.rng.standard_t(3, d.n)


def skewed_errors(d: Draft) -> None:
    d.noise = unit(d.rng.lognormal(0, 0.7, d.n))


def flat_errors(d: Draft) -> None:
    d.noise = d.rng.uniform(-1.7, 1.7, d.n)


def outliers(d: Draft) -> None:
    d.noise[: max(1, d.n // 50)] += 8


def remote_outliers(d: Draft) -> None:
    rows, x = slice(min(1 + d.n // 100, 5)), d.data["x1"]
    x[rows] = x.mean() + x.std() * d.rng.uniform(7, 10, len(x[rows]))
    d.noise[rows] += 6 * d.sign()


def very_skewed_predictor(d: Draft) -> None:
    d.data["income"] = d.rng.lognormal(10, 1.3, d.n)
    d.mean = d.mean + unit(d.data["income"])
    d.terms.append("income")


def rounded_outcome(d: Draft) -> None:
    d.data["y"] = np.round((d.mean + d.noise) / 1.5)


def stripes(d: Draft) -> None:
    d.terms = ["kind"]
    d.data["y"] = np.round(d.kind + 1.6 * d.noise)


def capped_outcome(d: Draft) -> None:
    d.data["y"] = np.minimum(d.y, np.quantile(d.y, 0.95))
    d.may = {"curve"}  # the cap does flatten the top


def log_outcome(d: Draft) -> None:
    d.data["y"], d.outcome = np.exp(5 + 0.3 * (d.mean + d.noise)), "log(y)"


def transformed_terms(d: Draft) -> None:
    d.data["size"] = d.rng.lognormal(3, 1, d.n)
    d.mean = d.mean + 2 * np.log(d.data["size"]) + d.x**2 + d.x * d.kind
    d.terms += ["log(size)", "I(x1 ** 2)", "x1:kind"]


def precision_weights(d: Draft) -> None:
    d.data["w"] = 1 / (1 + 5 * rank(d.x)) ** 2
    d.noise = d.noise / np.sqrt(d.data["w"]) / 3
    d.options["weights"] = "w"


def clustered_errors(d: Draft) -> None:
    firms = int(np.clip(d.n // 8, 8, 40))
    d.data["firm"] = firm = np.arange(d.n) % firms
    d.data["assets"] = d.rng.normal(size=firms)[firm]
    d.data["sector"] = np.array(list("abc"))[firm % 3]
    d.noise = d.noise + d.rng.normal(0, 1.2, firms)[firm]
    d.terms.append("assets")
    d.options["errors"] = {"cluster": "firm"}


def serial_errors(d: Draft) -> None:
    d.data["day"] = np.arange(d.n)
    d.noise = signal.lfilter([0.6], [1, -0.8], d.noise)
    d.terms.append("day")
    d.options["errors"] = {"hac": 6, "time": "day"}


def made_from_outcome(d: Draft) -> None:
    d.data["id"] = np.argsort(np.argsort(d.y))
    d.data["code"] = [f"R{i}" for i in range(d.n)]
    d.data["tier"] = np.array(["low", "middle", "high"])[np.searchsorted([0.3, 0.8], rank(d.y))]
    d.data["dear"] = (d.y > np.median(d.y)).astype(int)
    d.data["per_x1"] = d.y / d.data["x1"]
    d.data["per_x1_band"] = np.ceil(4 * rank(d.data["per_x1"]))


def blanks(d: Draft) -> None:
    d.data["x1"] = np.where(gaps := d.rng.random(d.n) < 0.15, np.nan, d.data["x1"])
    d.mean = np.where(gaps, d.rng.normal(), d.x) + d.kind
    d.data["region"] = np.where(d.rng.random(d.n) < 0.2, None, d.data["region"])
    d.options["variables"] = {"x1": {"missing": "indicator"}}


def many_columns(d: Draft) -> None:
    for j in range(min(d.n // 8, 40)):
        d.data[f"z{j}"], d.data[f"u{j}"] = d.rng.normal(size=d.n), d.rng.integers(2 + j % 9, size=d.n)
        d.mean = d.mean + 0.3 * d.data[f"z{j}"]
        d.terms.append(f"z{j}")


def missing_predictor(d: Draft) -> None:
    d.data["age"] = np.clip(np.round(d.rng.normal(30, 4, d.n)), 20, 40)
    d.mean = d.mean + 0.7 * unit(d.data["age"])


def negligible(d: Draft) -> None:
    d.noise = d.noise * (1 + 0.15 * rank(d.mean))
    d.mean = d.mean + 0.06 * unit(d.x**2) + 0.15 * (d.data["region"] == "east")


FAMILIES = (
    plain, heavy_tails, skewed_errors, flat_errors, outliers, remote_outliers, very_skewed_predictor,
    rounded_outcome, stripes, capped_outcome, log_outcome, transformed_terms, precision_weights,
    clustered_errors, serial_errors, made_from_outcome, blanks, many_columns, missing_predictor, negligible,
)  # fmt: skip
