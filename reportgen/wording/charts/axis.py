"""The axis for a variable."""

from __future__ import annotations

from reportgen.document import Axis
from reportgen.phrasing import numbers as show
from reportgen.phrasing.grammar import capital
from reportgen.results import Variable


def axis_for(variable: Variable, label: str | None = None, difference: bool = False) -> Axis:
    label = capital(label or variable.label)
    if variable.kind == "share":
        return (
            Axis(f"{label} (percentage points)", "percent", signed=True)
            if difference
            else Axis(label, "percent", "%")
        )
    if variable.kind == "date" and not difference:
        return Axis(label, "date")
    unit = show.gap_unit(variable) if difference else variable.unit
    if show.is_attached(unit):
        return Axis(label, unit=unit, signed=difference)
    label = f"{label} ({unit})" if unit else label
    return (
        Axis(label, "year") if show.is_year(variable) and not difference else Axis(label, signed=difference)
    )
