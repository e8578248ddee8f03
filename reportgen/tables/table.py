"""What a reader is asked for, and the typed table that it gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

# float64 with NaN for missing (a date is days since 1970, as in R), or a pandas.Categorical of str.
Column: TypeAlias = Any
Kind = Literal["number", "category", "date"]


@dataclass(frozen=True)
class Request:
    """The spec's `data` key, and what the rest of the spec needs of the columns."""

    path: Path | None = None
    sheet: str | int | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    header_row: int | None = None
    dates: Literal["day-first", "month-first"] | None = None
    missing: tuple[str | float, ...] = ()
    used: tuple[str, ...] = ()  # as the spec spells them; only a fault in these stops a build
    uses_all: bool = False  # the formula has `.`
    every_row: bool = False  # set none aside, for output that must line up with its input
    types: Mapping[str, Kind] = field(default_factory=dict)


@dataclass(frozen=True)
class Header:
    """What the file says about one column."""

    kind: Kind
    label: str | None = None
    unit: str | None = None


@dataclass(frozen=True)
class Note:
    """A guess that the reader made, about one column or (None) about the file."""

    text: str
    column: str | None = None


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, Column]
    headers: Mapping[str, Header]
    rows: np.ndarray  # the number that the user sees for each row in their own file
    notes: tuple[Note, ...] = ()
