"""The axes of a chart, with their labels and units."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from reportgen.document import Axis
from reportgen.results import Variable
from reportgen.wording import numbers as show
from reportgen.wording.phrases import Phrases
from reportgen.wording.sentences import capital, say

FEWEST_YEARS = 5  # over fewer, whole numbers would be too few ticks


def axis_for(variable: Variable, label: str | None = None, difference: bool = False) -> Axis:
    label = capital(label or variable.label)
    unit = show.gap_unit(variable) if difference else variable.unit
    titled = say("phrases.axis.with_unit", label=label, unit=unit) if unit else label
    if variable.kind == "share":
        return Axis(titled, "percent", signed=True) if difference else Axis(label, "percent", "%")
    if variable.kind == "date" and not difference:
        return Axis(label, "date")
    if show.is_attached(unit):
        return Axis(label, unit=unit, signed=difference)
    like_years = show.could_be_a_year(variable) and variable.high - variable.low >= FEWEST_YEARS
    if (show.is_year(variable) or like_years) and not difference:
        return Axis(titled, "year")
    return Axis(titled, signed=difference)


def time_axis(words: Phrases, column: str, times: Sequence[float]) -> Axis:
    """A time that the model does not use has no figures of its own, which tell years from amounts."""
    time = words.results.variables[column]
    return axis_for(replace(time, low=min(times), high=max(times), whole=not any(at % 1 for at in times)))


def outcome_axis(words: Phrases, label: str | None = None) -> Axis:
    """With an empty label, the chart's subtitle says what is drawn, and the axis gives only a unit."""
    axis, unit = axis_for(words.measured, words.quantity), words.measured.unit
    if label is None:
        return axis
    needed = unit and not show.is_on_every_figure(unit)
    return replace(axis, label=say("phrases.axis.unit", unit=unit) if needed else "")


def effect_axis(words: Phrases) -> Axis:
    label = say("phrases.axis.difference", outcome=words.outcome)
    if words.in_percent:
        return Axis(label, "percent", "%", True)
    return axis_for(words.measured, label, difference=True)
