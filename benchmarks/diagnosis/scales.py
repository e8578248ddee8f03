"""Outcomes that are additive, multiplicative, or too nearly both to tell."""

from __future__ import annotations

import numpy as np

from benchmarks.diagnosis.draft import Draft, Family, unit
from benchmarks.diagnosis.verdicts import draw, study_of
from reportgen.diagnosis.log_or_level import log_vs_level


def additive(d: Draft) -> None:
    y = unit(d.mean) + d.rng.uniform(0.25, 0.7) * d.noise
    d.data["y"] = y - y.min() + d.rng.uniform(0.2, 1)


def additive_heavy_tails(d: Draft) -> None:
    d.noise = d.rng.standard_t(5, d.n) / 1.3
    additive(d)


def additive_in_a_log(d: Draft) -> None:
    _add_size(d)
    additive(d)


def multiplicative(d: Draft) -> None:
    d.data["y"] = np.exp(d.rng.uniform(0.4, 0.9) * unit(d.mean) + d.rng.uniform(0.15, 0.5) * d.noise)


def multiplicative_gamma(d: Draft) -> None:
    d.data["y"] = np.exp(d.rng.uniform(0.4, 0.9) * unit(d.mean)) * d.rng.gamma(10, size=d.n)


def power_law(d: Draft) -> None:
    _add_size(d)
    multiplicative(d)


def close(d: Draft) -> None:
    d.data["y"] = 100 + unit(d.mean) + d.noise


def _add_size(d: Draft) -> None:
    d.data["size"] = d.rng.lognormal(3, 0.9, d.n)
    d.mean = unit(d.mean) + 2 * np.log(d.data["size"])
    d.terms.append("size")


TRUTHS = {
    additive: "level", additive_heavy_tails: "level", additive_in_a_log: "level",
    multiplicative: "log", multiplicative_gamma: "log", power_law: "log", close: "either",
}  # fmt: skip


def recommendation(family: Family, n: int, seed: int) -> str | None:
    """In random units, and from a spec that starts on a random scale."""
    draft = draw(family, n, seed)
    draft.data["y"] = draft.y * 10.0 ** draft.rng.integers(-4, 7)
    draft.outcome = str(draft.rng.choice(["y", "log(y)", "log10(y)"]))
    return log_vs_level(study_of(draft.spec, draft.frame), []).recommendation
