"""All that a chart is made of. Lengths are in points, from the top left."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Stroke:
    points: np.ndarray  # a row of NaN lifts the pen
    colour: str
    width: float
    alpha: float
    dashes: tuple[float, ...]  # on and off, in widths


@dataclass(frozen=True)
class Area:
    points: np.ndarray
    colour: Any
    alpha: float


@dataclass(frozen=True)
class Dots:
    points: np.ndarray
    colour: str
    size: float
    marker: str  # as matplotlib names them
    alpha: float = 1.0


@dataclass(frozen=True)
class Label:
    x: float
    y: float  # of the baseline
    text: str
    align: str
    colour: str
    size: float
    bold: bool
    upright: bool


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    clouds: list[Dots] = field(default_factory=list)  # of data, under all else
    shapes: list[Stroke | Area | Dots | Label] = field(default_factory=list)  # in the order of drawing
