"""The small records that all the others are made of."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BeforeValidator

Real = Annotated[float, BeforeValidator(lambda value: math.nan if value is None else value)]
Reals = tuple[Real, ...]
Status = Literal["fine", "unknown", "caution", "problem"]
Grade = Literal["solid", "care", "open", "unsafe"]
ScaleName = Literal["level", "log", "log1p", "root", "logit", "log link"]
EffectReading = Literal["amount", "percent"]
PatternName = Literal["fan", "curve", "clusters"]
PATTERNS: tuple[PatternName, ...] = ("fan", "curve", "clusters")
BLANK = "(blank)"  # the label of a blank cell, where it counts as a level or a group
SMALLEST_GROUP = 10  # rows, of a group that is summed up where its rows may not be shown


@dataclass(frozen=True)
class Exposure:
    """What a count is out of. Effects' amounts and bases, and plain means, are rates per `amount` of it."""

    variable: str | None  # None where the offset is not simply the log of a column
    amount: Real
    rate: Real  # over all the rows


@dataclass(frozen=True)
class Trials:
    """What successes are out of, and the totals of both over the rows used."""

    variable: str
    total: int
    successes: int


@dataclass(frozen=True)
class Variable:
    name: str
    label: str
    unit: str | None
    kind: Literal["number", "category", "date", "share"]  # a share is a 0/1 outcome, or one of trials
    typical: Real | str = math.nan
    mean: Real = math.nan
    sd: Real = math.nan
    low: Real = math.nan
    high: Real = math.nan
    whole: bool = False  # whole or half numbers only
    blanks: int = 0
    levels: dict[str, int] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # what the reader sees for a level
    exposure: Exposure | None = None  # of an outcome that is a count out of one
    trials: Trials | None = None  # of an outcome that is successes out of them
    # The tenth lowest and tenth highest values, rounded. Unlike the extremes, they are no one row's.
    inner_low: Real = math.nan
    inner_high: Real = math.nan
    bare: bool = False  # its label is only its column's name, which may be any part of speech


@dataclass(frozen=True)
class Range:
    estimate: Real
    low: Real
    high: Real

    @property
    def direction(self) -> int:
        """1 or -1 where the whole range is on one side of zero, else 0."""
        return int(self.low > 0) - int(self.high < 0)


@dataclass(frozen=True)
class RowGroup:
    """Some rows of a chart: at a level of each grouping column, or over `low` and up to `high` in one.

    With neither, they are all the rows that the chart's other groups leave.
    """

    levels: tuple[str, ...] = ()
    low: Real = math.nan
    high: Real = math.nan


@dataclass(frozen=True)
class Series:
    name: str
    x: Reals
    y: Reals
    averages: Series | None = None  # where a point may be one row: the same in bins of ten rows or more
    group: RowGroup | None = None  # where it is one of several, each for some of the rows


@dataclass(frozen=True)
class Test:
    name: str
    statistic: Real
    df: tuple[int | float, ...]
    p_value: Real


@dataclass(frozen=True)
class Clause:
    """A column set against some values, or against another column."""

    variable: str
    relation: Literal["==", "!=", "<", "<=", ">", ">=", "known"]
    values: tuple[str, ...] = ()  # any of these levels
    other: str | None = None
