"""What a reader is asked for, and the typed table that it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

from reportgen.messages import Message

# float64 with NaN for missing (a date is days since 1970, as in R), or a pandas.Categorical of str.
Column: TypeAlias = Any
Kind = Literal["number", "category", "date"]
# The two ways to read 1.200, and the two ways to read 01/02/2024.
Reading = Literal[".", ",", "day-first", "month-first"]


@dataclass(frozen=True)
class ColumnConvention:
    reading: Reading | None = None  # None: nothing in the file showed it
    unit: str | None = None
    labels: frozenset[str] = frozenset()  # those, such as NA, that elsewhere mean a missing value


@dataclass(frozen=True)
class Conventions:
    """What was settled for one file, by which to read another of its kind."""

    encoding: str | None = None
    sheet: str | None = None
    columns: Mapping[str, ColumnConvention] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    """The spec's `data` key, and what the rest of the spec needs of the columns."""

    path: Path | None = None
    table: str | None = None  # its name in a query, which may be its sheet's too
    sheet: str | int | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    header_row: int | None = None
    dates: Literal["day-first", "month-first"] | None = None
    missing: tuple[str | float, ...] = ()
    used: tuple[str, ...] = ()  # as the spec spells them; only a fault in these stops a build
    uses_all: bool = False  # the formula has `.`
    ignored: tuple[str, ...] = ()  # no part of `.`
    packs_unused: bool = False  # in a large file, an unused column of numbers may come back as `Packed`
    every_row: bool = False  # set none aside, for output that must line up with its input
    types: Mapping[str, Kind] = field(default_factory=dict)
    like: Conventions | None = None  # the fitted file's, which settle what this one leaves open


@dataclass(frozen=True)
class Header:
    """What the file says about one column."""

    kind: Kind
    label: str | None = None
    unit: str | None = None
    codes: Mapping[str, str] = field(default_factory=dict)  # a Stata or SPSS category's code -> its label
    levels: tuple[str, ...] = field(default=(), compare=False)  # a category's labels in order, if few


@dataclass(frozen=True)
class Note:
    """A guess that the reader made, about one column or (None) about the file."""

    text: Message
    column: str | None = None
    announce: bool = False  # the terminal must print it too


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, Column]
    headers: Mapping[str, Header]
    rows: np.ndarray  # the number that the user sees for each row in their own file
    notes: tuple[Note, ...] = ()
    set_aside: int = 0  # rows below the header that are neither empty nor data
    conventions: Conventions = Conventions()
