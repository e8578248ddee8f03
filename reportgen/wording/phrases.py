"""The pieces that sentences are made of: a change, its effect, a range, a miss."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from reportgen import formatting as show
from reportgen.document import Number
from reportgen.results import Change, Effect, Range, Results, Variable

_FLAGS = ("yes", "no", "true", "false")


@dataclass(frozen=True)
class Words:
    results: Results

    @property
    def outcome(self) -> str:
        return self.results.outcome.label

    @property
    def rows(self) -> str:
        return self.results.style.rows

    @property
    def row(self) -> str:
        return show.singular(self.rows)

    @property
    def logged(self) -> bool:
        return self.results.model.logged

    @property
    def exact(self) -> bool:
        return self.results.model.sigma == 0

    @property
    def range_name(self) -> str:
        return f"{self.results.confidence * 100:g}% range"

    def is_clear(self, p_value: float) -> bool:
        """Where there is no test, as in an exact fit, what is seen is taken as it stands."""
        return not p_value >= 1 - self.results.confidence

    def label(self, column: str | None) -> str:
        return self.results.variables[column].label if column else f"predicted {self.outcome}"

    def labels(self, columns: Iterable[str], most: int = 6) -> str:
        return show.listed([self.label(column) for column in columns], most, "other variables")

    def value(self, column: str, value: float | str | None, exact: bool = False) -> str:
        if value is None or (not isinstance(value, str) and math.isnan(value)):
            return "blank"
        return show.level(value, self.results.variables[column], exact=exact)

    def change(self, change: Change) -> str:
        """A noun phrase, such as 'one more bathroom'."""
        variable, size = self.results.variables[change.variable], change.size
        label, unit = variable.label, show.gap_unit(variable)
        if change.kind == "blank":
            return f"a blank for {label}"
        if change.kind == "percent":
            return f"a {size:g}% increase in {label}"
        if change.kind == "level":
            level, reference = str(change.level), str(change.reference)
            if change.subject and level == "True":
                return f"having {change.subject}"
            label = change.subject or label
            if len(level) < 3 or level.lower() in _FLAGS or not level[0].isalpha():
                return f"{label} ({level} rather than {reference})"
            return f"{level} rather than {reference} ({label})"
        amount = show.trimmed(show.number(size, 6))
        if variable.kind == "date":
            span = {365.25: "year", 1: "day"}.get(size, f"{amount} days")
            return f"each further {span} ({label})"
        if show.is_year(variable):
            span = "year" if size == 1 else f"{amount} years"
            return f"each further {span}" + f" ({label})" * (label.lower() != "year")
        counted = variable.whole and variable.low >= 0 and not size % 1 and show.singular(label) != label
        if counted and not unit and not re.search(r"\b(of|per|in|no|n)\b|[^a-z ]", label.lower()):
            return f"one more {show.singular(label)}" if size == 1 else f"a further {amount} {label}"
        return f"an increase of {show.with_unit(amount, unit)} in {label}"

    def short_change(self, change: Change) -> str:
        """For a chart's row."""
        variable = self.results.variables[change.variable]
        if change.kind == "level":
            levels = (
                "" if change.subject and change.level == "True" else f": {change.level} vs {change.reference}"
            )
            return show.capital(change.subject or variable.label) + levels
        if change.kind == "step" and variable.kind != "date":
            step = show.with_unit("+" + show.trimmed(show.number(change.size, 6)), show.gap_unit(variable))
            return f"{show.capital(variable.label)}, {step}"
        return show.capital(
            f"{variable.label}, +{change.size:g}%" if change.kind == "percent" else self.change(change)
        )

    def measure(self, effect: Effect, as_percent: bool | None = None) -> Range:
        """A log model speaks in percent, and a level model in amounts."""
        return effect.percent if effect.percent and self._in_percent(effect, as_percent) else effect.amount

    def _in_percent(self, effect: Effect, as_percent: bool | None) -> bool:
        return (self.logged if as_percent is None else as_percent) and effect.percent is not None

    def size(
        self,
        effect: Effect,
        as_percent: bool | None = None,
        end: str = "estimate",
        unit: bool = True,
        like: Effect | None = None,
    ) -> str:
        """With its sign: +$43 or +12%. It is rounded to suit its own range, or that of `like`."""
        value, measure = (
            getattr(self.measure(effect, as_percent), end),
            self.measure(like or effect, as_percent),
        )
        if self._in_percent(effect, as_percent):
            return show.with_unit(show.within(100 * value, measure, 100), "%")
        return show.estimate(value, measure, self.results.outcome, unit)

    def span(self, effect: Effect, as_percent: bool | None = None, unit: bool = True) -> str:
        return (
            f"{self.size(effect, as_percent, 'low', False)} to {self.size(effect, as_percent, 'high', unit)}"
        )

    def cells(self, effect: Effect | None, as_percent: bool | None = None) -> tuple[Number | str, ...]:
        """The estimate and the two ends of its range."""
        if effect is None:
            return "", "", ""
        measure, ends = self.measure(effect, as_percent), ("estimate", "low", "high")
        return tuple(Number(getattr(measure, end), self.size(effect, as_percent, end, False)) for end in ends)

    def difference(self, effect: Effect, as_percent: bool | None = None) -> str:
        """'$43 higher price', or 'no clear difference in price'."""
        if not effect.amount.direction:
            return f"no clear difference in {self.outcome}"
        way = direction_word(self.results.outcome, effect.amount.direction)
        return f"{self.size(effect, as_percent).lstrip('+−')} {way} {self.outcome}"

    def with_range(self, effect: Effect, as_percent: bool | None = None) -> str:
        difference = self.difference(effect, as_percent)
        return (
            difference if self.exact else f"{difference} ({self.range_name}: {self.span(effect, as_percent)})"
        )

    def miss(self, size: float, signed: bool = False) -> str:
        """A residual on the model's scale."""
        if not self.logged:
            return show.gap(size, self.results.outcome, signed=signed)
        return show.percent(math.expm1(min(size * math.log(self.results.model.log_base), 50)), signed)

    def amount(self, size: float, unit: bool = True) -> Number:
        """An error in the outcome's units, with digits enough to compare two."""
        return Number(size, show.gap(size, self.results.outcome, unit=unit, digits=3))

    @property
    def on_sample(self) -> str:
        """For a refit's figure, which is not to be set against one from all the rows."""
        return " on a sample" * (self.results.data.sampled < self.results.model.n)

    def in_units(self) -> str:
        """For the title of a table whose cells leave out a long unit."""
        unit = show.gap_unit(self.results.outcome)
        return f", in {unit}" if unit and not show.is_attached(unit) else ""


def direction_word(variable: Variable, sign: float) -> str:
    words = ("earlier", "later") if variable.kind == "date" or show.is_year(variable) else ("lower", "higher")
    return words[sign > 0]


def ratio(value: float, places: int = 3) -> Number:
    return Number(value, show.fixed(value, places))


def figure(value: float, digits: int = 4) -> Number:
    return Number(value, show.figure(value, digits))


def whole(value: int) -> Number:
    return Number(value, f"{value:,}")


def chance(p_value: float) -> Number:
    return Number(p_value, show.p_value(p_value))
