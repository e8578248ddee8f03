"""Numbers for the analyst's tables."""

from __future__ import annotations

from reportgen.document import Number
from reportgen.wording import numbers as show
from reportgen.wording.sentences import say


def headings(*names: str) -> tuple[str, ...]:
    return tuple(say(f"appendix.column.{name}") for name in names)


def ratio(value: float, places: int = 3) -> Number:
    return Number(value, show.fixed(value, places), places)


def figure(value: float, digits: int = 4) -> Number:
    return Number(value, show.figure(value, digits))


def whole(value: int) -> Number:
    return Number(value, f"{value:,}", 0)


def share(value: float) -> Number:
    return Number(value, show.percent(value), percent=True)


def chance(p_value: float) -> Number:
    return Number(p_value, show.p_value(p_value), 3 if p_value >= 0.001 else None)
