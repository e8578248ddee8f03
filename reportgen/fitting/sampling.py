"""A bounded sample that is the same whatever the row order, the units or the partitioning.

A row is chosen by a hash of its values, each scaled to its column's range. The sample comes out in
hash order, so its first rows are a random sample too, and folds can be dealt from it in turn.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reportgen.fitting.plan import Plan
from reportgen.fitting.rows import Rows, stack
from reportgen.fitting.selection import Part, counts_of
from reportgen.fitting.survey import Survey
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import name
from reportgen.tables import Column

SAMPLE_ROWS = 50_000
Drawn = tuple[Rows, Rows, Rows]  # by value, by position, and of the lost rows


def sample_size(width: int) -> int:
    """Fewer rows for a wide model, whose refits cost more."""
    return int(np.clip(2_000_000 // width, max(5_000, 4 * width), SAMPLE_ROWS))


def _mix(keys: np.ndarray, more: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(keys * np.uint64(0x9E3779B97F4A7C15) + more.astype(np.uint64))


def _digest(values: Column, span: tuple[float, float] | None = None) -> np.ndarray:
    if is_category(values):
        labels = np.array([*values.categories.tolist(), ""], object)
        return pd.util.hash_array(labels, categorize=False)[values.codes]
    low, high = span or (np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf))
    if not low < high:
        return np.isnan(values)
    # The odd offset keeps round numbers off the grid's edges, where a change of units could tip them.
    return np.fmax((values - low) * (1e6 / (high - low)) + 1.318309886, 0).astype(np.int64)


def _hashes(digests: Iterable[np.ndarray], length: int) -> np.ndarray:
    keys = np.zeros(length, np.uint64)
    for digest in digests:
        keys *= np.uint64(0x9E3779B97F4A7C15)
        keys += digest.astype(np.uint64)
    return pd.util.hash_array(keys)


@dataclass(frozen=True)
class Sampler:
    plan: Plan
    survey: Survey
    size: int

    def keys(self, rows: Rows) -> np.ndarray:
        """From the reported model's columns alone, so that an unrelated column changes nothing."""
        formula, spans = self.plan.formula, {node: (m.low, m.high) for node, m in self.survey.moments.items()}
        outcome = _digest(rows.evaluator(False).numbers(formula.level), spans[formula.level])
        predictors = (_digest(rows[c], spans.get(name(c))) for c in sorted(formula.predictors))
        return _hashes([outcome], len(rows)) ^ _hashes(predictors, len(rows))

    def draw(self, part: Part) -> Drawn:
        # Numbered by their place among all usable rows, which no partitioning changes.
        places = np.arange(len(part.rows)) + sum(self.survey.sizes[: part.index])
        rows, lost = Rows(part.rows.columns, places), part.lost or part.rows.take(slice(0))
        if self.survey.rows <= self.size:
            return (
                rows,
                rows.take(slice(0)),
                self._by_value(lost, self.size / max(self.survey.lost_outcome.n, 1)),
            )
        share = self.size / self.survey.rows
        by_position = rows.take(np.flatnonzero(pd.util.hash_array(places) < share * 2.0**64))
        return self._by_value(rows, share), by_position, self._by_value(lost, share)

    def _by_value(self, rows: Rows, share: float) -> Rows:
        if share >= 1:
            return rows
        return rows.take(
            np.flatnonzero(pd.util.hash_array(self.keys(rows)) < share * 2.0**64)[: 2 * self.size]
        )

    def finish(self, drawn: Sequence[Drawn]) -> tuple[Rows, Rows]:
        """The sample, and the lost rows' sample. A row with a count is repeated, and then has none."""
        by_value, by_position, lost = (stack(each) for each in zip(*drawn, strict=True))
        # Equal rows are all in or all out when chosen by value, which skews data that is mostly repeats.
        fair = self.survey.rows <= self.size or 0.9 * self.size < len(by_value) < 1.1 * self.size
        fair = fair and (not len(by_position) or len(pd.unique(self.keys(by_value))) > 0.9 * len(by_value))
        return self._shuffled(by_value if fair else by_position), self._shuffled(lost)

    def _shuffled(self, rows: Rows) -> Rows:
        keys = self.keys(rows)
        repeated = pd.Series(keys).duplicated(keep=False).to_numpy()
        ties = np.zeros(len(rows), np.uint64)
        if repeated.any():  # the other columns settle the order of rows that the model sees as equal
            digests = (_digest(rows[column][repeated]) for column in sorted(rows.columns))
            ties[repeated] = _hashes(digests, int(repeated.sum()))
        order = np.lexsort((ties, keys))
        if (counts := counts_of(rows, self.plan)) is not None:
            total = counts[order].cumsum()
            step = max(1.0, total[-1] / self.size) if len(rows) else 1.0
            order = order[np.searchsorted(total, np.arange(step / 2, counts.sum(), step))]
            rows = rows.setting({self.plan.roles["counts"]: 1.0})
        nth = np.arange(len(order)) - np.searchsorted(keys[order], keys[order])
        return rows.take(order[np.argsort(_mix(keys[order], nth))])
