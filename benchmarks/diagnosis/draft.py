"""One synthetic regression: a sound model, which a family then alters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd


def unit(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()


def rank(values: np.ndarray) -> np.ndarray:
    return pd.Series(values).rank(pct=True).to_numpy()


class Draft:
    """Two to five correlated predictors of mixed shapes, a category `kind`, and three unused columns."""

    def __init__(self, rng: np.random.Generator, n: int, predictors: int | None = None) -> None:
        self.rng, self.n = rng, n
        self.data: dict[str, Any] = {}
        shared, together = rng.normal(size=n), rng.choice([0, 0.3, 0.6])
        for j in range(predictors or rng.integers(2, 6)):
            z = np.sqrt(together) * shared + np.sqrt(1 - together) * rng.normal(size=n)
            shapes = 50 + 10 * z, 1 + 9 * rank(z), np.exp(3 + 0.5 * z), np.clip(np.round(3 + 1.3 * z), 1, 7)
            self.data[f"x{j + 1}"] = shapes[rng.integers(4)]
        self.terms = [*self.data, "kind"]
        self.x = unit(self.data["x1"])
        self.mean = sum(self.sign() * rng.uniform(0.5, 1.5) * unit(x) for x in self.data.values())
        self.kind = self.groups([0.5, 0.3, 0.2])
        self.mean = self.mean + rng.normal(size=3)[self.kind]
        self.data["kind"] = np.array(["flat", "house", "villa"])[self.kind]
        self.data["region"] = rng.choice(["north", "south", "east", "west"], n)
        self.data["visits"] = rng.poisson(3, n)
        self.data["score"] = rng.normal(size=n)
        self.noise = rng.normal(size=n)
        self.outcome, self.options = "y", dict[str, Any]()
        self.must: dict[str, str | None] = {}  # pattern -> the column to blame, where only one is right
        self.may: set[str] = set()

    def sign(self) -> int:
        return int(self.rng.choice([-1, 1]))

    def groups(self, shares: list[float]) -> np.ndarray:
        return self.rng.permutation(np.searchsorted(np.cumsum(shares), (np.arange(self.n) + 0.5) / self.n))

    def bend(self, shape: np.ndarray, size: float = 1.0) -> None:
        """Add what a straight line in x1 misses of this shape."""
        missed = shape - np.polyval(np.polyfit(self.x, shape, 1), self.x)
        self.mean = self.mean + self.sign() * size * self.rng.uniform(0.7, 1.2) * unit(missed)
        self.must["curve"] = "x1"

    def fan(self, spread: np.ndarray, column: str | None = None) -> None:
        self.noise = self.noise * spread / np.sqrt(np.mean(spread**2))
        self.must["fan"] = column

    def segment(self, groups: np.ndarray, effect: np.ndarray) -> None:
        self.data["segment"] = np.array(list("abcdefghijklmnopqrst"))[groups]
        self.mean = self.mean + effect
        self.must["clusters"] = "segment"

    @property
    def y(self) -> np.ndarray:
        return self.data["y"] if "y" in self.data else 500 + 8 * (self.mean + self.noise)

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame({**self.data, "y": self.y})

    @property
    def spec(self) -> dict[str, Any]:
        return {"formula": f"{self.outcome} ~ {' + '.join(self.terms)}", **self.options}

    def is_right(self, found: set[str]) -> bool:
        return self.must.keys() <= found <= self.must.keys() | self.may


Family = Callable[[Draft], None]
