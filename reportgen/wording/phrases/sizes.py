"""Effects, ranges and figures, as text and as cells."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

from reportgen.document import Number
from reportgen.results import Effect, Range
from reportgen.wording import numbers as show
from reportgen.wording.phrases.facts import Facts
from reportgen.wording.sentences import say

THOUSANDS = Range(9, 2, math.inf)  # of percent
SMALL_GAP = 0.1  # between two chances, which rounding each of them could put out by a tenth


def largest(effects: Iterable[Effect]) -> Effect:
    """The one whose rounding the others take, where they are to be compared."""
    return max(effects, key=lambda effect: abs(effect.estimate))


class Sizes(Facts):
    """`as_percent` overrides the model's own reading."""

    def measure(self, effect: Effect, as_percent: bool | None = None) -> Range:
        return effect.measure(self.in_percent if as_percent is None else as_percent)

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
        measure = self.measure(effect, as_percent)
        known = self.measure(like or self._rounded_like(effect), as_percent)
        if measure is effect.percent:
            return show.share_within(getattr(measure, end), known)
        value = getattr(measure, end)
        if self.yes_or_no and effect.change.kind == "level" and not effect.change.partner:
            value = min(max(value, -1), 1)  # a symmetric range can pass what two chances can differ by
        return show.estimate(value, known, self.measured, unit)

    def _rounded_like(self, effect: Effect) -> Effect:
        """A recalculation takes the answer's own rounding, unless one of them is far more precise."""
        own = self.leading_effect
        if not own or own.change != effect.change or bool(own.percent) != bool(effect.percent):
            return effect
        margins = [self.measure(each).high - self.measure(each).low for each in (own, effect)]
        return own if effect.at is None and max(margins) < 2 * min(margins) else effect

    def span(
        self, effect: Effect, as_percent: bool | None = None, unit: bool = True, like: Effect | None = None
    ) -> str:
        """'+$30 to +$56'."""
        low = self.size(effect, as_percent, end="low", unit=False, like=like)
        high = self.size(effect, as_percent, end="high", unit=unit, like=like)
        return say("phrases.range.span", low=low, high=high)

    def sized(self, effect: Effect, as_percent: bool | None = None, like: Effect | None = None) -> str:
        """'+$43 (+$30 to +$56)'."""
        span = self.span(effect, as_percent, unit=False, like=like)
        return say("phrases.range.sized", size=self.size(effect, as_percent, like=like), span=span)

    def difference(self, effect: Effect, as_percent: bool | None = None, like: Effect | None = None) -> str:
        """'$43 higher'."""
        if times := self.times(effect, as_percent):
            return say("phrases.difference.times_higher", times=times[0])
        way = self.way(self.measure(effect, as_percent).estimate)
        return say(f"phrases.difference.{way}", size=show.unsigned(self.size(effect, as_percent, like=like)))

    def between(self, effect: Effect, as_percent: bool | None = None) -> str:
        """'between $30 and $56 higher', or 'between $8 lower and $2 higher'."""

        def end(which: str, unit: bool) -> str:
            return show.unsigned(self.size(effect, as_percent, end=which, unit=unit))

        if times := self.times(effect, as_percent):
            return say("phrases.between.times_higher", near=times[1], far=times[2])
        if not effect.direction:
            ways = f"{self.way(-1)}_or_{self.way(1)}"
            unit = self.has_short_unit
            return say(f"phrases.between.{ways}", low=end("low", unit), high=end("high", unit))
        near, far = ("low", "high") if effect.direction > 0 else ("high", "low")
        return say(f"phrases.between.{self.way(effect.direction)}", near=end(near, False), far=end(far, True))

    @property
    def has_short_unit(self) -> bool:
        """A long one is not repeated at each end of a range."""
        return len((self.measured.unit or "").split()) <= 2

    def ends(self, effect: Effect) -> dict[str, str]:
        """The blanks {near} and {far}: the sizes of the range's ends, with no direction."""
        known = self.measure(effect)
        near, far = ("low", "high") if abs(known.low) < abs(known.high) else ("high", "low")
        return {
            "near": show.unsigned(self.size(effect, end=near, unit=False)),
            "far": show.unsigned(self.size(effect, end=far)),
        }

    def times(self, effect: Effect, as_percent: bool | None = None, least: Range = THOUSANDS) -> list[str]:
        """The estimate and its ends as multiples, where as percentages they reach `least`."""
        measure = self.measure(effect, as_percent)
        if measure is not effect.percent or not (
            measure.estimate >= least.estimate and measure.low >= least.low
        ):
            return []
        return [show.trimmed(show.number(1 + end, 2)) for end in vars(measure).values()]

    def way(self, sign: float) -> str:
        if show.is_time(self.measured):
            return "later" if sign > 0 else "earlier"
        return "higher" if sign > 0 else "lower"

    @property
    def range_name(self) -> str:
        return say("phrases.range.name", confidence=self.confidence)

    @property
    def confidence(self) -> str:
        return f"{self.results.confidence * 100:g}"

    # Cells of a table

    def cell(
        self,
        effect: Effect,
        as_percent: bool | None = None,
        *,
        end: str = "estimate",
        like: Effect | None = None,
    ) -> Number:
        measure = self.measure(effect, as_percent)
        text = self.size(effect, as_percent, end=end, unit=False, like=like)
        return Number(getattr(measure, end), text, percent=self.yes_or_no or measure is effect.percent)

    def cells(self, effect: Effect | None, as_percent: bool | None = None) -> tuple[Number | str, ...]:
        """The estimate and the two ends of its range."""
        if effect is None:
            return "", "", ""
        return tuple(self.cell(effect, as_percent, end=end) for end in ("estimate", "low", "high"))

    def figure(self, value: float, unit: bool = True) -> Number:
        """A value of the outcome, or a mean or a rate of it."""
        outcome, answer = self.measured, self.results.answer
        gap = answer.effect.amount if answer and self.yes_or_no else None
        is_fine = gap and (show.places_within(gap, 100) > 0 or abs(gap.estimate) < SMALL_GAP)
        if is_fine and 0.1 <= value < 0.99:
            # With a decimal, so that a reader's subtraction comes out.
            return Number(value, show.with_unit(show.number(100 * value, places=1), "%"), percent=True)
        if outcome.exposure:  # a rate has digits of its own, whatever the spread of the counts
            outcome = replace(outcome, sd=math.nan, whole=False)
        return Number(value, show.level(value, outcome, unit), percent=self.yes_or_no)

    def amount(self, size: float, unit: bool = True) -> Number:
        """A miss in the outcome's units, with digits enough to compare two."""
        return Number(size, show.gap(size, self.measured, unit=unit, digits=3), percent=self.yes_or_no)
