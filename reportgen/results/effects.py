"""What goes with the outcome, and the answer to the question."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from reportgen.results.basics import Range, Real, Series, Test

AlternativeKind = Literal[
    "reported",
    "scale",
    "influence",
    "cure",
    "restored",
    "column",
    "curve",
    "within",
    "trend",
    "changes",
    "family",
    "errors",
    "untreated",
    "main_effects",
]


@dataclass(frozen=True)
class Change:
    """A comparison: `size` more, `size` percent more, `level` against `reference`, or blank against not."""

    variable: str
    kind: Literal["step", "percent", "level", "blank", "rollout"]  # the last: with the change or without
    size: Real = 1.0
    level: str | None = None
    reference: str | None = None
    subject: str | None = None  # what has the levels, where it is an expression such as hp > 100
    partner: Change | None = None  # for a difference in differences: how much more this adds with that
    together: tuple[str, ...] = ()  # the variable's lags, which change with it

    @property
    def is_one_result(self) -> bool:
        """A difference in differences, which is quoted without naming its two sides."""
        return self.partner is not None or self.kind == "rollout"


@dataclass(frozen=True)
class Effect:
    """The average difference between two predictions. `estimate` is on the model's scale."""

    change: Change
    estimate: Real
    std_error: Real
    p_value: Real
    ci_low: Real
    ci_high: Real
    amount: Range  # in the outcome's units
    percent: Range | None
    base: Real  # the expected outcome that turns one into the other
    at: Real | str | None = None  # the group or value at which it is taken

    @property
    def direction(self) -> int:
        return Range(self.estimate, self.ci_low, self.ci_high).direction

    @property
    def margin(self) -> float:
        return (self.ci_high - self.ci_low) / 2

    @property
    def sureness(self) -> float:
        """Its distance from zero, in standard errors."""
        return abs(self.estimate) / (self.std_error or 1e-300)

    @property
    def reached(self) -> float:
        """The expected outcome with the change made."""
        return self.base + self.amount.estimate

    def measure(self, as_percent: bool) -> Range:
        """In amounts where it has no percentage."""
        if as_percent and self.percent and math.isfinite(self.percent.estimate):
            return self.percent
        return self.amount


@dataclass(frozen=True)
class Slopes:
    """How an effect varies with `by`: a variable that it interacts with, or itself for a curve."""

    by: str
    effects: tuple[Effect, ...]
    p_value: Real
    lines: tuple[Series, ...]
    clear: bool  # it varies by more than chance


@dataclass(frozen=True)
class Association:
    """One variable of the reported model. No effects means that it cannot be told apart from others."""

    variable: str
    effects: tuple[Effect, ...]
    p_value: Real
    clear: bool  # its effects together are more than chance
    stands_out: bool  # and still so beside all the other variables that were tried
    slopes: tuple[Slopes, ...] = ()
    blank: Effect | None = None
    blank_r2: Real = math.nan  # what the was-blank indicator adds
    total: Effect | None = None  # over the variable and its lags

    @property
    def surest(self) -> Effect:
        """For a category, the level that differs most surely from the reference."""
        return max(self.effects, key=lambda effect: effect.sureness)


@dataclass(frozen=True)
class Share:
    variables: tuple[str, ...]
    r2: Real
    low: Real = math.nan
    high: Real = math.nan


@dataclass(frozen=True)
class Shift:
    """The part of a change in the focus's effect that a variable accounts for; its own is from new terms."""

    variable: str
    estimate: Real
    share: Real
    travels: Real  # how much this variable differs with the focus's change, if it is a number
    size: Real = math.nan  # measured as the effect is worded


@dataclass(frozen=True)
class Rung:
    name: str
    reported: bool
    logged: bool
    added: tuple[str, ...]
    effect: Effect | None
    r2: Real
    adj_r2: Real
    held_out_r2: Real
    test: Test | None  # against the rung above, where that is nested in this
    shifts: tuple[Shift, ...]
    named: bool  # by the spec, and not just numbered
    moved: bool  # from the rung above, by enough to matter
    held_out_miss: Real = math.nan  # the average


@dataclass(frozen=True, kw_only=True)
class Alternative:
    """The answer from a refit."""

    kind: AlternativeKind
    variant: str = ""  # of its kind: which scale, family or cure
    variable: str | None = None
    formula: str
    effect: Effect
    before: Effect | None = None  # the reported model on the same rows, which may be a sample
    matters: bool = False  # a finding rests on it
    inside: bool = False  # its estimate lies within the range of `before`
    description: str = ""
