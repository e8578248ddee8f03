"""The rows that the spec asks to have named."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from reportgen.results.basics import Real, Variable

Pick = Literal["highest", "lowest", "below", "above"]


@dataclass(frozen=True, kw_only=True)
class ListedRow:
    row: int
    label: str | None  # its `data.id`
    actual: Real
    prediction: Real
    low: Real
    high: Real
    values: tuple[float | str | None, ...] = ()  # one for each of the shortlist's columns
    file: str | None = None  # where the data is in several
    unlike: bool = False  # a new row that is beyond the data, or like no row in it
    assumed: tuple[str, ...] = ()  # the predictors in which a new row took the typical value


@dataclass(frozen=True, kw_only=True)
class Shortlist:
    pick: Pick
    rows: tuple[ListedRow, ...]
    columns: tuple[Variable, ...]  # those of `show`
    id: str | None  # the label of the column that names the rows
    source: str | None  # the file of new rows; None for the fitted ones
    where: tuple[str, ...]  # the labels of the columns in that condition
    considered: int
    unjudged: int  # further rows, for which the model has no figure
    unjudged_names: tuple[str, ...]  # the first few, of new rows
    mean_prediction: Real  # of all those considered
    listed_mean: Real
    total_prediction: Real  # this and the next two are sums over the list
    total_gap: Real = math.nan  # between the actual value and the prediction
    total_beyond: Real = math.nan  # the part of it that lies beyond the range
    beyond: int | None = None  # of all those considered, how many lie beyond their range on that side
    by_chance: Real = math.nan  # how many would, if the ranges were right
    reference: str | None = None  # the focus's level at which every row is predicted

    @property
    def compares(self) -> bool:
        """Whether rows are picked by their actual value against the prediction."""
        return self.pick in ("below", "above")
