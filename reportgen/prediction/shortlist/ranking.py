"""The first rows by a pick's order. Parts are ranked apart and then joined, so memory stays bounded."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from reportgen.data.roles import Weights
from reportgen.data.rows import Rows
from reportgen.families.scales import Scale
from reportgen.prediction.shortlist.columns import Listed
from reportgen.results import ListedRow, Pick
from reportgen.tables import Column, label_of


class Entry(NamedTuple):
    order: tuple[float, float]  # the least comes first
    copies: float  # how many identical rows it stands for
    row: ListedRow


@dataclass(frozen=True)
class Ranked:
    entries: tuple[Entry, ...] = ()
    considered: int = 0
    unjudged: int = 0
    beyond: int = 0
    copies: float = 0.0
    predicted: float = 0.0  # the sum over all the copies


@dataclass(frozen=True, kw_only=True)
class Ranking:
    pick: Pick
    most: int
    listed: Listed
    weights: Weights
    scale: Scale
    whole: bool  # the ends of a range are whole numbers
    is_chance: bool

    @property
    def sign(self) -> int:
        return 1 if self.pick in ("highest", "above") else -1

    @property
    def compares(self) -> bool:
        return self.pick in ("below", "above")

    def rank(self, rows: Rows, actual: np.ndarray, figures: np.ndarray, file: str | None = None) -> Ranked:
        prediction, low, high = figures
        judged = np.isfinite(figures).all(axis=0)
        end = high if self.sign > 0 else low
        size = gap = self.sign * prediction
        candidates = judged
        if self.compares:
            judged = judged & np.isfinite(actual)
            gap = self.sign * (actual - prediction)
            size = self._distance(actual, figures)
            if self.weights.kind == "trials":  # or the rows with fewest trials would lead, by luck
                size = size * np.sqrt(self.weights.or_ones(rows))
            # A perfect fit misses by rounding noise alone.
            candidates = judged & (gap > 1e-9 * np.abs(actual))
        places = np.flatnonzero(candidates)
        first = places[np.lexsort((-gap[places], -size[places]))[: self.most]]
        counts = self.weights.counts(rows)
        copies = np.ones(len(rows)) if counts is None else counts
        entries = []
        for i in first:
            row = self._row(rows, i, float(actual[i]), figures[:, i].tolist())
            entries.append(Entry((-size[i], -gap[i]), float(copies[i]), replace(row, file=file)))
        return Ranked(
            entries=tuple(entries),
            considered=int(judged.sum()),
            unjudged=int(np.sum(~judged)),
            beyond=int(np.sum(candidates & (self.sign * (actual - end) > 0))),
            copies=float(copies[judged].sum()),
            predicted=float(copies[judged] @ prediction[judged]),
        )

    def joined(self, first: Ranked, second: Ranked) -> Ranked:
        """Rows that tie stay in the order of the data."""
        entries = sorted(first.entries + second.entries, key=lambda entry: entry.order)
        return Ranked(
            entries=tuple(entries[: self.most]),
            considered=first.considered + second.considered,
            unjudged=first.unjudged + second.unjudged,
            beyond=first.beyond + second.beyond,
            copies=first.copies + second.copies,
            predicted=first.predicted + second.predicted,
        )

    def _distance(self, actual: np.ndarray, figures: np.ndarray) -> np.ndarray:
        """How far out the actual value is, where 1 is the end of its range."""
        centre, low, high = figures
        if self.is_chance:  # the range is that of the chance, and says nothing of one yes or no
            return self.sign * (actual - centre)
        with np.errstate(divide="ignore", invalid="ignore"):
            if self.scale.name != "log link":  # on its own scale, a linear model's range is even
                actual, low, high = _straightened(self.scale, np.array([actual, low, high]))
                centre = (low + high) / 2
            end = high if self.sign > 0 else low
            width = np.maximum(self.sign * (end - centre) + 0.5 * self.whole, 0)
            return np.nan_to_num(self.sign * (actual - centre) / width)

    def _row(self, rows: Rows, i: int, actual: float, figures: list[float]) -> ListedRow:
        prediction, low, high = figures
        return ListedRow(
            row=int(rows.numbers[i]),
            label=self.label(rows, i),
            actual=actual,
            prediction=prediction,
            low=low,
            high=high,
            values=tuple(_cell(rows[column], i) for column in self.listed.show),
        )

    def label(self, rows: Rows, i: int) -> str | None:
        cell = _cell(rows[self.listed.id], i) if self.listed.id else None
        if cell is None:
            return None
        if self.listed.id_is_date:
            return str(pd.Timestamp(cell, unit="D").round("s")).removesuffix(" 00:00:00")
        return label_of(cell)


def _straightened(scale: Scale, values: np.ndarray) -> np.ndarray:
    forward = {"log": np.log, "log1p": np.log1p, "root": np.sqrt}.get(scale.name)
    return forward(values) if forward else values


def _cell(values: Column, i: int) -> float | str | None:
    value = values[i]
    if pd.isna(value):
        return None
    return str(value) if isinstance(value, str) else float(value)
