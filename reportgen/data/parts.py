"""The data as parts, and the one way to work on all the rows: run a task on each part."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from reportgen.data.levels import Levels
from reportgen.data.rollout import Treated
from reportgen.data.rows import Rows, stack
from reportgen.progress import Progress, during, silent
from reportgen.tables.packed import Packed

T = TypeVar("T")


class Exclusion(NamedTuple):
    """Why a row is left out, and the column at fault."""

    reason: Literal[
        "filter",
        "filter unknown",
        "blank",
        "zero weight",
        "no trials",
        "no earlier period",
        "no information",
        "small cell",
        "always treated",
        "all treated",
        "no comparison",
    ]
    column: str | None = None


@dataclass(frozen=True)
class Part:
    """The usable rows of one part of the data."""

    rows: Rows
    lost: Rows | None = None  # rows that lack only a predictor
    surveyed: Rows | None = None  # under survey weights, every row, before any is left out
    left_out: Counter[Exclusion] = field(default_factory=Counter)
    labels: dict[str, set[str]] = field(default_factory=dict)  # before the filter, of compared columns
    groups: Levels = field(default_factory=dict)  # of `by`, after the filter
    arms: Levels = field(default_factory=dict)  # of a randomised focus, before any row is lost to a blank
    uninformative: Rows | None = None  # under absorbed effects, the rows of levels with no events
    history: Rows | None = None  # under lags, every row of the file, used or not
    treated: Treated | None = None  # in a roll-out, whose `rows` are the untreated ones
    index: int = 0
    file: str | None = None  # where the data is in several

    @property
    def every_row(self) -> Rows:
        return stack([self.rows, self.treated.rows]) if self.treated else self.rows


class Parts(Protocol):
    """What an engine provides: a task's result for each part, in order."""

    def map(self, step: str, task: Callable[[Part], T], columns: Collection[str] | None = ()) -> Iterator[T]:
        """`columns` are wanted beside those that the spec names; None wants all, packed or not."""


@dataclass(frozen=True)
class InMemory:
    part: Part
    progress: Progress = silent

    def map(self, step: str, task: Callable[[Part], T], columns: Collection[str] | None = ()) -> Iterator[T]:
        with during(step, self.progress):
            result = task(self.part if columns is None else _unpacked(self.part, columns))
        yield result


def _unpacked(part: Part, columns: Collection[str]) -> Part:
    """Without the packed columns, other than these."""

    def narrowed(rows: Rows) -> Rows:
        kept = [name for name in rows.columns if name in columns or not isinstance(rows[name], Packed)]
        return unpacked(rows.only(kept))

    held: dict[str, Any] = {
        name: narrowed(rows) for name, rows in vars(part).items() if isinstance(rows, Rows)
    }
    return replace(part, **held)


def unpacked(rows: Rows, columns: Collection[str] | None = None) -> Rows:
    """With plain numbers in these columns, or in all."""
    packed = [name for name in rows.columns if isinstance(rows[name], Packed)]
    return rows.setting(
        {name: np.asarray(rows[name]) for name in packed if columns is None or name in columns}
    )
