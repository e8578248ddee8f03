"""A synthetic study whose true answer is known, and the few designs that the kinds start from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy import signal

Rng = np.random.Generator


@dataclass
class Known:
    data: pd.DataFrame
    formula: str
    focus: str
    truth: float  # as `answer.estimate` gives it, for one more unit of the focus
    cause: str = ""  # a pattern that page 1 should show
    keys: dict[str, Any] = field(default_factory=dict)

    @property
    def spec(self) -> dict[str, Any]:
        return {
            "formula": self.formula,
            "focus": self.focus,
            "variables": {self.focus: {"step": 1}},
            **self.keys,
        }


Maker = Callable[[Rng], Known]


def rows(rng: Rng) -> int:
    return int(rng.choice([150, 400, 1_200, 3_000]))


def wages(rng: Rng, n: int, noise: np.ndarray | None = None) -> Known:
    """Each further week of training adds 30 to pay."""
    experience = rng.gamma(6, 2, n).round(1)
    data = pd.DataFrame(
        {"experience": experience, "training": np.clip(rng.normal(4 + experience / 6, 2), 0, None).round()}
    )
    data["hours"], data["shift"] = rng.normal(38, 5, n).round(), rng.choice(["early", "late", "night"], n)
    noise = rng.normal(size=n) if noise is None else noise
    data["pay"] = (1_200 + 30 * data.training + 25 * experience + 20 * data.hours + 140 * noise).round()
    return Known(data, "pay ~ training + experience + hours", "training", 30)


def pupils(rng: Rng, classes: int, size: int, shared: float) -> Known:
    """A scheme that is given by class adds 3 marks. `shared` of the noise is the class's."""
    which = np.repeat(np.arange(classes), rng.integers(max(size // 2, 2), size * 3 // 2 + 1, classes))
    n = len(which)
    noise = shared**0.5 * rng.normal(size=classes)[which] + (1 - shared) ** 0.5 * rng.normal(size=n)
    data = pd.DataFrame(
        {"unit": rng.permutation(np.arange(100, 100 + 7 * classes, 7))[which], "scheme": which % 2}
    )
    data["earlier"] = rng.normal(50, 10, n).round()
    data["mark"] = (20 + 3 * data.scheme + 0.6 * data.earlier + 9 * noise).round(1)
    return Known(
        data.sample(frac=1, random_state=rng, ignore_index=True),
        "mark ~ scheme + earlier",
        "scheme",
        3,
        "unit",
    )


def with_memory(rng: Rng, n: int, memory: float) -> np.ndarray:
    return signal.lfilter([1], [1, -memory], rng.normal(size=n + 80))[80:]


def weather(rng: Rng, memory: float, clock: str) -> Known:
    """Each degree adds 2 to demand."""
    n = int(rng.choice([70, 150, 365]))
    data = pd.DataFrame({"heat": (15 + 2 * with_memory(rng, n, memory)).round(1)})
    data["demand"] = (400 + 2 * data.heat + 9 * with_memory(rng, n, memory)).round(1)
    data[clock] = {"day": pd.date_range("2021-03-01", periods=n), "year": np.arange(2020 - n, 2020)}.get(
        clock, np.arange(n)
    )
    return Known(
        data.sample(frac=1, random_state=rng, ignore_index=True),
        "demand ~ heat",
        "heat",
        2,
        "streak|drift|trend",
    )


def spoiled(known: Known, rng: Rng, share: float, cause: str, **changes: Callable[[pd.Series], Any]) -> Known:
    which = rng.choice(len(known.data), max(2, round(share * len(known.data))), replace=False)
    for column, change in changes.items():
        known.data[column] = known.data[column].astype(float)
        known.data.loc[which, column] = change(known.data.loc[which, column])
    known.cause = cause
    return known
