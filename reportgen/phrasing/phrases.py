"""The pieces that sentences are made of: a change, its effect, a range, a miss."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from reportgen.currency import is_currency
from reportgen.phrasing import numbers as show
from reportgen.phrasing.grammar import capital, count, is_plural, listed, singular
from reportgen.results import Change, Effect, EffectReading, Range, Variable

_YES, _NO = {"1", "yes", "true", "y"}, {"0", "no", "false", "n"}
_PLURAL_AMOUNTS = ("sales", "earnings", "savings")
_A_STATE = re.compile(r"(ed|ive|male|urban|rural|white|black|hispanic|online|senior|member|citizen|smoker)$")


@dataclass(frozen=True, kw_only=True)
class Phrases:
    measured: Variable  # the outcome
    variables: Mapping[str, Variable]
    rows: str  # what they are, in the plural
    confidence: float
    reading: EffectReading
    log_base: float  # of the model's scale; NaN where that is no log
    is_rate: bool
    exact: bool
    sampled: bool  # refits use a sample

    @property
    def outcome(self) -> str:
        return f"chance of {self.measured.label}" if self.yes_or_no else self.measured.label

    @property
    def yes_or_no(self) -> bool:
        return self.measured.kind == "share"

    @property
    def event(self) -> str:
        """A yes/no outcome itself, and not its chance."""
        return self.outcome.removeprefix("chance of ")

    @property
    def the_outcome(self) -> str:
        """What an effect is on: 'price', but 'the chance of leaving' and 'the rate of claims'."""
        if self.is_rate:
            return f"the rate of {self.outcome}"
        return f"the {self.outcome}" if self.yes_or_no else self.outcome

    @property
    def per(self) -> str:
        """What follows a rate: ' per 100,000 residents'. Empty where amounts are not rates."""
        if not (exposure := self.measured.exposure):
            return ""
        name = "units of exposure"
        if exposure.variable:
            variable = self.variables[exposure.variable]
            name = variable.unit or variable.label
            if show.is_attached(name) or not is_plural(name):
                name = f"units of {variable.label}"
        if exposure.amount > 1:
            return f" per {exposure.amount:,.0f} {name}"
        return f" per {name.replace('units', 'unit', 1) if name.startswith('units') else singular(name)}"

    def mean(self, value: float) -> str:
        """An average outcome. A rate has digits of its own, whatever the spread of the counts."""
        if not self.per:
            return show.level(value, self.measured)
        return show.level(value, replace(self.measured, sd=math.nan, whole=False))

    def outcome_verb(self, one: str, several: str) -> str:
        """With its subject: 'price is', but 'sales are'."""
        plural = not (self.is_rate or self.yes_or_no) and (
            is_plural(self.outcome) or self.outcome in _PLURAL_AMOUNTS
        )
        return f"{self.the_outcome} {several if plural else one}"

    @property
    def row(self) -> str:
        return singular(self.rows)

    @property
    def in_percent(self) -> bool:
        return self.reading == "percent"

    @property
    def range_name(self) -> str:
        return f"{self.confidence * 100:g}% range"

    @property
    def on_sample(self) -> str:
        """For a refit's figure, which is not to be set against one from all the rows."""
        return " on a sample" if self.sampled else ""

    def count(self, n: int, adjective: str = "") -> str:
        """'3 unusual homes'."""
        return f"{n:,} {adjective} {self.row if n == 1 else self.rows}" if adjective else count(n, self.rows)

    def label(self, column: str | None) -> str:
        return self.variables[column].label if column else f"predicted {self.outcome}"

    def labels(self, columns: Iterable[str], most: int = 6) -> str:
        return listed([self.label(column) for column in columns], most, "other variables")

    def level(self, column: str | None, level: object) -> str:
        """As the reader knows it. A bare code is given its column's name."""
        variable, level = self.variables[str(column)], str(level)
        if level in variable.labels:
            return variable.labels[level]
        if level.lower() in _YES | _NO and _is_yes_or_no(variable):
            return variable.label if level.lower() in _YES else _negated(variable.label)
        return f"{variable.label} {level}" if len(level) < 3 or level.replace(".", "").isdigit() else level

    def value(self, column: str, value: float | str | None, exact: bool = False) -> str:
        if value is None or (not isinstance(value, str) and math.isnan(value)):
            return "blank"
        variable = self.variables[column]
        return variable.labels.get(value if isinstance(value, str) else f"{value:g}") or show.level(
            value, variable, exact=exact
        )

    def change(self, change: Change) -> str:
        """A noun phrase, such as 'one more bathroom'."""
        variable = self.variables[change.variable]
        if change.partner:
            return f"the change for {self.level(change.variable, change.level)}"
        if change.kind == "blank":
            return f"a blank for {variable.label}"
        if change.kind == "level":
            return self._level_change(change)
        lasting = "lasting " if change.together else ""
        if change.kind == "percent":
            return f"a {lasting}{change.size:g}% increase in {variable.label}"
        return _step(variable, change.size, lasting)

    def _level_change(self, change: Change) -> str:
        variable, level = self.variables[change.variable], str(change.level)
        if change.subject:
            return f"having {change.subject}" if level == "True" else f"{change.subject} of {level}"
        if not variable.labels and _is_yes_or_no(variable):
            state = _state(variable.label)
            return state if level.lower() in _YES else f"not {state}"
        ours, reference = (self.level(change.variable, each) for each in (level, change.reference))
        named = variable.labels or variable.label in ours
        return f"{ours} rather than {reference}" + ("" if named else f" ({variable.label})")

    def short_change(self, change: Change) -> str:
        """For a chart's row."""
        variable = self.variables[change.variable]
        if change.partner or change.subject or change.together:
            return capital(self.change(change))
        if change.kind == "level":
            ours, reference = (self.level(change.variable, each) for each in (change.level, change.reference))
            named = variable.labels or variable.label in ours
            return capital(f"{ours} vs {reference}" if named else f"{variable.label}: {ours} vs {reference}")
        if change.kind == "step" and variable.kind != "date":
            return f"{capital(variable.label)}, +{show.step(change.size, variable)}"
        return capital(
            f"{variable.label}, +{change.size:g}%" if change.kind == "percent" else self.change(change)
        )

    def measure(self, effect: Effect, as_percent: bool | None = None) -> Range:
        return effect.measure(self._in_percent(effect, as_percent))

    def _in_percent(self, effect: Effect, as_percent: bool | None) -> bool:
        return (self.in_percent if as_percent is None else as_percent) and effect.percent is not None

    def size(
        self,
        effect: Effect,
        as_percent: bool | None = None,
        *,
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
            return show.percent_change(value, measure)
        return show.estimate(value, measure, self.measured, unit)

    def span(self, effect: Effect, as_percent: bool | None = None, unit: bool = True) -> str:
        low = self.size(effect, as_percent, end="low", unit=False)
        return f"{low} to {self.size(effect, as_percent, end='high', unit=unit)}"

    def sized(self, effect: Effect, as_percent: bool | None = None) -> str:
        """'+$43 (+$30 to +$56)'."""
        return f"{self.size(effect, as_percent)} ({self.span(effect, as_percent, unit=False)})"

    def unsigned(self, effect: Effect, as_percent: bool | None = None, end: str = "estimate") -> str:
        return self.size(effect, as_percent, end=end).lstrip("+−")

    def way(self, sign: float, variable: Variable | None = None, counted: bool = True) -> str:
        """'higher' or 'later'; or, before a noun that is counted, 'more'."""
        counted &= bool(variable) or not self.is_rate
        variable = variable or self.measured
        if variable.kind == "date" or show.is_year(variable):
            return "later" if sign > 0 else "earlier"
        if counted and (_is_counted(variable) or (_is_per(variable) and is_plural(variable.label))):
            return "more" if sign > 0 else "fewer"
        return "higher" if sign > 0 else "lower"

    def between(self, effect: Effect, as_percent: bool | None = None) -> str:
        """'between $8,400 less and $2,400 more', for a range that includes zero."""
        down, up = ("less", "more") if is_currency(self.measured.unit or "") else (self.way(-1), self.way(1))
        per = self._per(effect, as_percent)
        low = self.size(effect, as_percent, end="low", unit=False).lstrip("+−")
        high = self.size(effect, as_percent, end="high", unit=not per).lstrip("+−")
        return f"between {low} {down} and {high} {up}{per}"

    def difference(self, effect: Effect, as_percent: bool | None = None) -> str:
        """'$43 higher price', or 'no clear difference in price'."""
        if not effect.direction:
            return f"no clear difference in {self.the_outcome}"
        per, way = self._per(effect, as_percent), self.way(effect.direction)
        size = self.size(effect, as_percent, unit=not per).lstrip("+−")
        if self.yes_or_no:
            return f"a {self.outcome} that is {size} {way}"
        if self.is_rate and self._in_percent(effect, as_percent):
            return f"a {size} {way} rate of {self.outcome}"
        if self.per:
            return f"a rate of {self.outcome} that is {way} by {self.unsigned(effect, False)}{self.per}"
        return f"{size} {way} {self.outcome}{per}"

    def _per(self, effect: Effect, as_percent: bool | None) -> str:
        """A unit such as 'per 100,000' follows the noun, and not the number."""
        return (
            f" {self.measured.unit}"
            if _is_per(self.measured) and not self._in_percent(effect, as_percent)
            else ""
        )

    def with_range(self, effect: Effect, as_percent: bool | None = None) -> str:
        difference = self.difference(effect, as_percent)
        if self.exact:
            return difference
        if not effect.direction:
            return f"{difference} ({self.between(effect, as_percent)})"
        return f"{difference} ({self.range_name}: {self.span(effect, as_percent)})"

    def in_units(self) -> str:
        """For the title of a table whose cells leave out a long unit."""
        if self.per:
            return f", with amounts{self.per}"
        unit = show.gap_unit(self.measured)
        return f", in {unit}" if unit and not show.is_attached(unit) else ""


def _is_yes_or_no(variable: Variable) -> bool:
    if variable.levels:
        return {level.lower() for level in variable.levels} <= _YES | _NO | {"(blank)"}
    return (variable.low, variable.high) == (0, 1)


def _state(label: str) -> str:
    """'being married' or 'having insurance'."""
    verb, _, rest = label.partition(" ")
    if rest and verb.lower() in ("is", "has"):
        return f"{'being' if verb.lower() == 'is' else 'having'} {rest}"
    if label.lower() in ("post", "after"):
        return "being after the change"
    return f"being {label}" if _A_STATE.search(label.lower()) else f"having {label}"


def _negated(label: str) -> str:
    if _state(label).startswith("being"):
        return f"not {label.removeprefix('is ')}"
    return f"no {re.sub('^(an?|the|has) ', '', label)}"


def _is_per(variable: Variable) -> bool:
    return (variable.unit or "").startswith("per ")


def _is_counted(variable: Variable) -> bool:
    return variable.whole and variable.low >= 0 and not variable.unit and is_plural(variable.label)


def _step(variable: Variable, size: float, lasting: str) -> str:
    amount, label = show.trimmed(show.number(size, 6)), variable.label
    if variable.kind == "date":
        return f"each further {({365.25: 'year', 1: 'day'}).get(size, f'{amount} days')} ({label})"
    if show.is_year(variable):
        span = "each further year" if size == 1 else f"each further {amount} years"
        return span if label.lower() == "year" else f"{span} ({label})"
    if _is_counted(variable) and not size % 1 and not lasting:
        return f"one more {singular(label)}" if size == 1 else f"a further {amount} {label}"
    increase = "a lasting increase" if lasting else "an increase"
    return f"{increase} of {show.step(size, variable)} in {label}"
