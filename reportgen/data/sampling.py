"""A bounded sample that is the same whatever the row order, the units or the partitioning.

A row is chosen by a hash of its values, each scaled to its column's range. The sample comes out in
hash order, so its first rows are a random sample too, and folds can be dealt from it in turn.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from reportgen.data.parts import Part, unpacked
from reportgen.data.plan import Plan
from reportgen.data.profile import Profile
from reportgen.data.rows import Rows, combined_hash, label_hashes, stack
from reportgen.formulas.evaluation import is_category
from reportgen.formulas.nodes import name
from reportgen.tables import Column

SAMPLE_ROWS = 50_000
FILE = "\0file"  # the column that holds each sampled row's file, where there are several
LEAST_SUBJECTS = 200


class Drawn(NamedTuple):
    by_subject: Rows
    by_value: Rows
    by_position: Rows
    lost: Rows


def sample_size(width: int) -> int:
    """Fewer rows for a wide model, whose refits cost more."""
    return int(np.clip(2_000_000 // width, max(5_000, 4 * width), SAMPLE_ROWS))


def _digest(values: Column, span: tuple[float, float] | None = None) -> np.ndarray:
    if is_category(values):
        return label_hashes(values)
    low, high = span or (np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf))
    if not low < high:
        return np.isnan(values)
    # The odd offset keeps round numbers off the grid's edges, where a change of units could tip them.
    return np.fmax((values - low) * (1e6 / (high - low)) + 1.318309886, 0).astype(np.int64)


@dataclass(frozen=True)
class Sampler:
    plan: Plan
    profile: Profile
    size: int
    subject: str | None = None  # whose rows are drawn together, so that they can be compared

    @property
    def share(self) -> float:
        return self.size / self.profile.rows

    def keys(self, rows: Rows) -> np.ndarray:
        """From the reported model's columns alone, so that an unrelated column changes nothing."""
        formula, spans = self.plan.formula, {n: (m.low, m.high) for n, m in self.profile.moments.items()}
        outcome = _digest(rows.evaluator(False).numbers(formula.level), spans[formula.level])
        predictors = (
            _digest(rows[c], spans.get(name(c))) for c in self.plan.in_file_order(formula.predictors)
        )
        return combined_hash([outcome], len(rows)) ^ combined_hash(predictors, len(rows))

    def draw(self, part: Part) -> Drawn:
        rows, none = part.rows, part.rows.take(slice(0))
        lost = part.lost or none
        if self.share >= 1:
            lost_share = self.size / max(self.profile.lost_outcome.n, 1)
            drawn = Drawn(none, rows, none, self._chosen(lost, self.keys(lost), lost_share))
        else:
            # By its place among all usable rows, which no partitioning changes.
            places = np.arange(len(rows)) + sum(self.profile.sizes[: part.index])
            drawn = Drawn(
                by_subject=self._chosen(rows, self._subjects(rows), self.share) if self.subject else none,
                by_value=self._chosen(rows, self.keys(rows), self.share),
                by_position=self._chosen(rows, places, self.share),
                lost=self._chosen(lost, self.keys(lost), self.share),
            )
        return Drawn(*(each.setting({FILE: part.file}) for each in drawn)) if part.file else drawn

    def _chosen(self, rows: Rows, keys: np.ndarray, share: float) -> Rows:
        if share >= 1:
            return rows
        return rows.take(np.flatnonzero(pd.util.hash_array(keys) < share * 2.0**64)[: 2 * self.size])

    def finish(self, drawn: Sequence[Drawn]) -> tuple[Rows, Rows]:
        """The sample, and the lost rows' sample. A row with a count is repeated, and then has none."""
        by_subject, by_value, by_position, lost = (stack(each) for each in zip(*drawn, strict=True))
        if self.share >= 1:
            sample = by_value
        elif self.subject and self._has_many_subjects(by_subject) and len(by_subject) < 2 * self.size:
            sample = by_subject
        else:
            # Equal rows are all in or all out when chosen by value, which skews data that is mostly repeats.
            varied = len(pd.unique(self.keys(by_value))) > 0.9 * len(by_value)
            sample = by_value if varied and 0.9 < len(by_value) / self.size < 1.1 else by_position
        sample = self._shuffled(sample)
        if self.subject and self._has_many_subjects(sample):  # so that its first rows are whole subjects too
            sample = sample.take(np.argsort(self._subjects(sample), kind="stable"))
        return unpacked(sample), unpacked(self._shuffled(lost))

    def _subjects(self, rows: Rows) -> np.ndarray:
        columns = [str(self.subject)]
        return unpacked(rows.only(columns)).keys(columns)

    def _has_many_subjects(self, rows: Rows) -> bool:
        return len(pd.unique(self._subjects(rows))) >= LEAST_SUBJECTS

    def _shuffled(self, rows: Rows) -> Rows:
        keys = self.keys(rows)
        repeated = pd.Series(keys).duplicated(keep=False).to_numpy()
        ties = np.zeros(len(rows), np.uint64)
        if repeated.any():  # the other columns settle the order of rows that the model sees as equal
            equal = unpacked(rows.where(repeated))
            digests = (_digest(equal[column]) for column in self.plan.in_file_order(rows.columns))
            ties[repeated] = combined_hash(digests, int(repeated.sum()))
        order = np.lexsort((ties, keys))
        if (counts := self.plan.weights.counts(rows)) is not None:
            total = counts[order].cumsum()
            step = max(1.0, total[-1] / self.size) if len(rows) else 1.0
            order = order[np.searchsorted(total, np.arange(step / 2, counts.sum(), step))]
            rows = rows.setting({str(self.plan.weights.column): 1.0})
        nth = np.arange(len(order)) - np.searchsorted(keys[order], keys[order])
        return rows.take(order[np.argsort(combined_hash([keys[order], nth], len(order)))])
