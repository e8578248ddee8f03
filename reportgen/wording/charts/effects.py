"""Charts of effects: estimates with their ranges, how a link varies, and what each variable explains."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from reportgen.document import Axis, Bar, Bars, Width
from reportgen.results import Effect, Range
from reportgen.wording.charts.axis import axis_for
from reportgen.wording.words import Words

ROOMY = 21.0  # points from one bar to the next, where there are few


def pitch_for(height: float | None, bars: int) -> float | None:
    """The spacing at which so many bars fill a chart's height."""
    return min((height - 27) / bars, 36) if height else None


def effect_bars(
    words: Words,
    rows: Iterable[tuple[str, Effect]],
    *,
    strong: int | None = None,
    width: Width = "full",
    height: float | None = None,
    limits: tuple[float, float] | None = None,
) -> Bars:
    """Effects of one variable, so that they are in the same units.

    Without `strong`, the clear ones stand out.
    """
    bars = tuple(
        Bar(
            label,
            words.measure(e),
            words.size(e, unit=False),
            bool(e.direction) if strong is None else i == strong,
        )
        for i, (label, e) in enumerate(rows)
    )
    label = f"Difference in {words.the_outcome}"
    axis = (
        Axis(label, "percent", "%", True)
        if words.in_percent
        else axis_for(words.measured, label, difference=True)
    )
    return Bars(replace(axis, limits=limits), bars, width=width, pitch=pitch_for(height, len(bars)))


def solid(label: str, value: float, text: str, strong: bool = True) -> Bar:
    return Bar(label, Range(value, math.nan, math.nan), text, strong)


def bars_caption(words: Words) -> str:
    if words.exact:
        return "The fit is exact, so there are no ranges."
    return (
        f"Dots are estimates and lines their {words.range_name}s. "
        "A line that crosses zero means no clear difference."
    )
