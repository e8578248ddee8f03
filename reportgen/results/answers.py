"""The answer to the spec's question, and what each kind of question adds to it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from reportgen.results.basics import Clause, Range, Real, Series
from reportgen.results.effects import Effect, Shift

Conclusion = Literal["negligible", "higher", "lower", "inconclusive"]
MOST_NAMED = 3  # levels in a headline, beside the reference


@dataclass(frozen=True)
class Comparison:
    """One level of the focus against the reference, as `Answer.estimate` is given."""

    level: str
    estimate: Real
    ci_low: Real
    ci_high: Real


@dataclass(frozen=True, kw_only=True)
class PeriodEffect:
    """One period around a change, as `Answer.estimate` is given."""

    offset: int  # 0 is the first period under the change
    estimate: Real
    ci_low: Real
    ci_high: Real
    size: Range  # measured as the effect is worded
    rows: int  # that it rests on: at this offset, or in the smaller of two groups


@dataclass(frozen=True, kw_only=True)
class Answer:
    """What every question about one thing gives."""

    variable: str
    estimate: Real  # on the model's scale: per unit, per the spec's step, or per 10% of a logged predictor
    std_error: Real
    ci_low: Real
    ci_high: Real
    conclusion: Conclusion
    effects: tuple[Effect, ...]  # as they are worded: one, or each level against the reference
    clear: bool  # those effects together are more than chance
    matters: Real = math.nan  # the smallest difference that matters, measured as the effects are worded
    comparisons: tuple[Comparison, ...] = ()
    periods: tuple[PeriodEffect, ...] = ()  # in order
    p_holm: Real = math.nan  # with several outcomes; `clear` and `conclusion` then follow it
    text: str = ""

    @property
    def effect(self) -> Effect:
        """The one that differs most surely from zero."""
        return max(self.effects, key=lambda effect: effect.sureness)


@dataclass(frozen=True, kw_only=True)
class PlainGroup:
    """The rows at one level of a variable, or in one band of it: over `low`, and up to `high`."""

    level: str | None = None
    low: Real = math.nan
    high: Real = math.nan
    rows: int
    mean: Real  # of the outcome; under an exposure, its rate
    median: Real
    adjusted: Real  # the model's average outcome, were all the rows in this group
    trials: int | None = None  # what the mean is a share of, where the rows hold trials


@dataclass(frozen=True)
class PlainFigures:
    variable: str
    groups: tuple[PlainGroup, ...]
    hidden: int = 0  # groups with too few rows to show


@dataclass(frozen=True)
class QuotedGaps:
    """Of a variable with three levels or more, the gaps that page 1 gives and that the checks judge first."""

    kind: Literal["reference", "widest", "clearest"]  # the last, where the widest is too rough to lead
    gaps: tuple[Effect, ...]  # more than one only against a reference
    other: Effect | None = None  # beside those, a clear gap between two other levels

    @property
    def chief(self) -> Effect:
        return max(self.gaps, key=lambda gap: gap.sureness)

    @property
    def levels(self) -> set[str | None]:
        return {level for gap in self.gaps for level in (gap.change.level, gap.change.reference)}


@dataclass(frozen=True, kw_only=True)
class EffectDetails:
    question: Literal["effect"] = "effect"
    held_constant: tuple[str, ...]
    plain: PlainFigures | None
    alone: Effect | None  # at face value
    moved: bool  # from `alone`, by enough to matter
    shifts: tuple[Shift, ...]  # from `alone` to the answer, the largest first
    movers: tuple[str, ...]  # the few variables that account for most of that
    widest: Effect | None = None  # of several levels, the highest against the lowest
    leads: tuple[Effect, ...] = ()  # the highest against the next; the second lowest against the lowest
    quoted: QuotedGaps | None = None
    elasticity: Range | None = None


@dataclass(frozen=True, kw_only=True)
class PriceDetails(EffectDetails):
    question: Literal["price"] = "price"  # type: ignore[assignment]
    revenue: Range | None  # the change in price times quantity, as a share


@dataclass(frozen=True)
class Arm:
    level: str
    assigned: int
    used: int


@dataclass(frozen=True)
class Balance:
    """A variable's mean in each arm, or the share of one of its levels."""

    variable: str
    level: str | None
    means: tuple[Real, ...]
    rows: tuple[int, ...] = ()  # in each arm: those with a value, or those at the level


@dataclass(frozen=True, kw_only=True)
class TrialDetails(EffectDetails):
    question: Literal["trial"] = "trial"  # type: ignore[assignment]
    assigned: tuple[Arm, ...]
    balance: tuple[Balance, ...]


@dataclass(frozen=True)
class TwoMeans:
    """One group's plain outcome at the second variable's reference level, and then at its other one."""

    level: str
    means: tuple[Real, Real]  # under a transformed outcome, taken on that scale and turned back
    rows: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class GapDetails:
    question: Literal["gap"] = "gap"
    held_constant: tuple[str, ...]
    groups: tuple[TwoMeans, ...]  # the one that is compared, and then the reference
    gaps: tuple[
        Effect, ...
    ] = ()  # between those, at each level of the second variable, where they can be told


@dataclass(frozen=True)
class Condition:
    """As the spec states it, and as clauses, where it is that simple."""

    expression: str
    clauses: tuple[Clause, ...] = ()
    any_one: bool = False  # of the clauses is enough


@dataclass(frozen=True, kw_only=True)
class ChangeDetails(GapDetails):
    question: Literal["change"] = "change"  # type: ignore[assignment]
    changed: Condition | None  # who had the change; None where the spec says only which period is later
    after: Condition | None = None
    other_level: str | None = None  # where `changed` tests for one of a column's two levels, the other one
    label: str | None = None  # the spec's name for the change
    over_time: tuple[Series, ...] = ()  # each of `groups`
    start: Real = math.nan  # the time of the change
    otherwise: Real = math.nan  # the first group's later mean, less the estimate


@dataclass(frozen=True, kw_only=True)
class Driver:
    """One variable, some that interact, or a theme: correlated ones that cannot be told apart."""

    variables: tuple[str, ...]
    share: Range  # of the variation
    clear: bool
    effect: Effect | None  # of a theme, with the others moving in step with its first variable
    theme: bool = False
    p_value: Real = math.nan  # of a theme's joint test


@dataclass(frozen=True, kw_only=True)
class Stage:
    """A roll-out's rows before the change or after it, or those of subjects that it never reached."""

    name: str  # never, before or after
    subjects: int
    rows: int
    mean: Real  # of the outcome; under an exposure, its rate


@dataclass(frozen=True, kw_only=True)
class RolloutDetails:
    question: Literal["rollout"] = "rollout"
    subject: str
    after: Condition
    held_constant: tuple[str, ...]  # beside subject and time
    stages: tuple[Stage, ...]
    starts: int  # distinct ones
    periods_left_out: int  # for having no untreated row
    cluster: str
    df: Real  # of the answer's range


@dataclass(frozen=True, kw_only=True)
class DriversDetails:
    question: Literal["drivers"] = "drivers"
    drivers: tuple[Driver, ...] = ()  # the largest share first
    strongest: bool = False  # the first is clear, and its share exceeds each other by more than chance
    together: bool = False  # the whole model is more than chance
    plain: PlainFigures | None = None  # by the first clear driver, if it is a category or the only one

    @property
    def clear(self) -> tuple[Driver, ...]:
        return tuple(driver for driver in self.drivers if driver.clear)


@dataclass(frozen=True, kw_only=True)
class PredictionDetails:
    """The figures are in `Results.validation` and `Results.scenarios`, which any question may have."""

    question: Literal["prediction"] = "prediction"


Details: TypeAlias = Annotated[
    EffectDetails
    | PriceDetails
    | TrialDetails
    | GapDetails
    | ChangeDetails
    | RolloutDetails
    | DriversDetails
    | PredictionDetails,
    Field(discriminator="question"),
]
