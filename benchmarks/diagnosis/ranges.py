"""How often the 95% prediction range holds new cases."""

from __future__ import annotations

import numpy as np

import reportgen
from benchmarks.diagnosis import faulty, sound
from benchmarks.diagnosis.draft import Draft, Family, rank
from benchmarks.diagnosis.verdicts import draw

NEW_ROWS = 10_000


def mild_fan(d: Draft) -> None:
    d.fan(1 + 0.5 * rank(d.mean))


def proportional_fan(d: Draft) -> None:
    d.fan(np.exp(0.6 * d.mean / d.mean.std()))


def fan_by_code(d: Draft) -> None:
    d.data["store"] = store = d.rng.integers(8, size=d.n)
    d.mean = d.mean + store
    d.terms.append("C(store)")
    d.fan(1 + 2 * (store % 2))


def skewed_fan(d: Draft) -> None:
    d.noise = (d.rng.gamma(3, size=d.n) - 3) / 3**0.5
    faulty.widening(d)


def fan_under_log(d: Draft) -> None:
    faulty.narrowing(d)
    sound.log_outcome(d)


FAMILIES = (
    sound.plain, sound.log_outcome, mild_fan, faulty.widening, faulty.narrowing, proportional_fan,
    faulty.bow_tie, faulty.fan_by_category, fan_by_code, faulty.heavy_tailed_fan, skewed_fan, fan_under_log,
    faulty.multiplicative,
)  # fmt: skip


def coverage(family: Family, n: int, seed: int) -> np.ndarray:
    """In each fifth of the predictions, from a fit to `n` rows."""
    draft = draw(family, n + NEW_ROWS, seed)
    frame = draft.frame
    new = reportgen.predict(draft.spec, frame[n:], data=frame[:n]).sort_values("prediction")
    inside = new["y"].between(new["low"], new["high"]).to_numpy()
    return inside.reshape(5, -1).mean(axis=1)
