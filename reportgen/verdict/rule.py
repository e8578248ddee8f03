"""The one rule for whether a refit moves the answer enough to matter."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import get_args

from reportgen.results import Harm, Range
from reportgen.verdict import thresholds


def gravity(harm: Harm) -> int:
    return get_args(Harm).index(harm)


def at_most(limit: Harm, harm: Harm) -> Harm:
    return min(limit, harm, key=gravity)


def at_least(floor: Harm, harm: Harm) -> Harm:
    return max(floor, harm, key=gravity)


@dataclass(frozen=True)
class Move:
    """From one estimate to another, measured as the answer is worded."""

    before: Range
    after: Range
    matters: float = math.nan  # the spec's smallest difference that matters
    sureness: float = math.inf  # the move over its own standard error, where that is known

    @property
    def size(self) -> float:
        return abs(self.after.estimate - self.before.estimate)

    @property
    def share(self) -> float:
        """Of the answer."""
        return self.size / (abs(self.before.estimate) or 1e-300)

    @property
    def margins(self) -> float:
        """Against the narrower range, since bad rows inflate the very range that would measure them."""
        return self.size / (min(_margin(self.before), _margin(self.after)) or 1e-300)

    @property
    def widening(self) -> float:
        return _margin(self.after) / (_margin(self.before) or 1e-300)

    @property
    def reverses(self) -> bool:
        return self.before.direction * self.after.direction < 0

    @property
    def changes_conclusion(self) -> bool:
        return self._conclusion(self.before) != self._conclusion(self.after)

    @property
    def is_large(self) -> bool:
        """By much of the answer and by more than `matters`, where either figure claims anything."""
        claims = bool(self.before.direction or self.after.direction) or self.changes_conclusion
        too_small = self.size < self.matters  # never, where that is not stated
        return claims and self.share > thresholds.MUCH and not too_small

    @property
    def harm(self) -> Harm:
        """Unsafe if the move is large, sure and outside the range. Care if it is nearly all three."""
        if self.sureness < thresholds.LIKELY or self.margins < thresholds.NEARLY_OUTSIDE:
            return "none"
        if self._is_negligible(self.before) and self._is_negligible(self.after):
            return "none"
        outside = self.margins > thresholds.OUTSIDE
        if self.is_large and outside and self.sureness > thresholds.SURE:
            return "unsafe"
        noticeable = self.share > thresholds.SOME if math.isnan(self.matters) else self.size > self.matters
        if self.is_large or (noticeable and outside) or self.changes_conclusion:
            return "care"
        return "none"

    @property
    def harm_to_range(self) -> Harm:
        """Where the estimate stays, and the refit gives the range that it should have."""
        if self.widening < thresholds.TOO_NARROW:
            return "none"
        if self.widening > thresholds.FAR_TOO_NARROW or self.changes_conclusion:
            return "unsafe"
        return "care"

    def _is_negligible(self, figure: Range) -> bool:
        return -self.matters <= figure.low and figure.high <= self.matters

    def _conclusion(self, figure: Range) -> int | None:
        return None if self._is_negligible(figure) else figure.direction


def _margin(figure: Range) -> float:
    return (figure.high - figure.low) / 2
