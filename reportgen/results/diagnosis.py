"""Patterns in the misses, and their cures."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Literal

from reportgen.results.basics import PatternName, Real, Reals, RowGroup, Series, Status, Test
from reportgen.results.effects import Effect
from reportgen.results.predictions import Accuracy


@dataclass(frozen=True)
class Outline:
    """One group's misses, in bins of ten rows or more: their middle, and their 10th and 90th percentiles."""

    group: RowGroup
    x: Reals
    low: Reals
    middle: Reals
    high: Reals
    label: str = ""  # the group in words


@dataclass(frozen=True)
class Scatter:
    """Residuals on the model's scale against a variable, or (None) the fitted value."""

    variable: str | None
    x: Reals
    y: Reals
    labels: tuple[str, ...] = ()  # the levels of a category along x
    by: tuple[str, ...] = ()  # the columns that make the groups
    row_groups: tuple[RowGroup, ...] = ()
    groups: tuple[int, ...] = ()  # each point's position in `row_groups`
    band_x: Reals = ()
    trend: Reals = ()
    band_low: Reals = ()
    band_high: Reals = ()
    logged: bool = False
    outlines: tuple[Outline, ...] = ()  # in place of points, for the groups of a column outside the spec
    binned: bool = False  # each point is the mean of many rows, and the band is what chance would give
    in_outline: Scatter | None = None  # where the points are in groups: the same groups with no points


@dataclass(frozen=True)
class CureStep:
    """One change to a formula. wording/cures.py describes a run of them."""

    kind: Literal[
        "add",
        "slopes",  # of the first variable, for each group of the second
        "interaction",
        "log_outcome",  # and of any variables
        "level_outcome",
        "log",
        "level",
        "square",
        "spline",
        "richer_spline",
        "category",
    ]
    variables: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cure:
    steps: tuple[CureStep, ...]
    formula: str
    spec_lines: str
    clears: bool
    eases: bool  # the pattern is no longer flagged, if only just
    works: bool  # it clears the finding and predicts no worse
    before: Accuracy | None
    after: Accuracy | None
    variables: tuple[str, ...] = ()  # that it adds to the model
    description: str = ""  # the steps in words


@dataclass(frozen=True)
class Pattern:
    status: Status = "fine"
    detected: bool = False
    variable: str | None = None
    judged: bool = True  # false with too few rows to tell, or a perfect fit
    shape: str | None = None
    partner: str | None = None  # the other of an interacting pair
    strength: Real = math.nan  # a fan's ratio of spreads, else the share of squared error
    p_value: Real = math.nan
    sizes: Reals = ()  # on the model's scale; docs/diagnosis.md says what they are for each shape
    places: tuple[str, ...] = ()  # where those are
    chart: Scatter | None = None
    cures: tuple[Cure, ...] = ()
    cured_chart: Scatter | None = None
    slight: bool = False  # a fan that is real, but too small to count as one
    applies: bool = True  # false for a fan, where the spread of the outcome follows from its average
    not_applicable: str | None = None  # that in words

    @property
    def cure(self) -> Cure | None:
        return next((cure for cure in self.cures if cure.works), None)


@dataclass(frozen=True)
class ScaleForm:
    name: Literal["level-level", "log-level", "level-log", "log-log"]
    formula: str
    aic: Real  # with the Jacobian, so that all forms compare
    accuracy: Accuracy
    coverage: Reals  # of the 95% range, in each fifth of the predictions
    patterns: tuple[PatternName, ...]
    effects: tuple[Effect, ...]
    chart: Scatter | None = None  # only in earlier formats


NotCompared = Literal["exact", "yes_or_no", "date", "rating", "offset", "transformed", "negative", "few_rows"]


@dataclass(frozen=True)
class LogVsLevel:
    recommendation: Literal["log", "level", "either"] | None
    # Why there is no recommendation, or what it rests on beyond the votes.
    code: NotCompared | Literal["poisson", "other_forms"] | None = None
    reason: str | None = None  # the code in words
    spec_lines: str | None = None  # for the other scale, where that is recommended
    rescaled: tuple[str, ...] = ()  # the predictors that the last two of four forms put on their other scale
    votes: dict[str, Literal["log", "level", "either"]] = field(default_factory=dict)
    forms: tuple[ScaleForm, ...] = ()
    multiplier: tuple[Effect, ...] = ()  # one percentage, as an amount in each group
    multiplier_by: str | None = None  # with none, they are at the "lowest fifth" and "highest fifth"


@dataclass(frozen=True)
class NamedRow:
    row: int
    file: str | None
    label: str | None
    actual: Real
    expected: Real
    leverage: Real
    standardised: Real
    cooks_distance: Real
    unusual: bool


@dataclass(frozen=True)
class Diagnostics:
    fitted: Scatter
    predictors: tuple[Scatter, ...]
    quantiles: Series
    leverage: Series
    influential: tuple[NamedRow, ...]
    without_unusual: tuple[tuple[Effect, Effect], ...]  # with, and without
    tests: tuple[Test, ...]
    histogram: Series | None = None  # of the misses: the middles of equal bins, and the rows in each
    unusual_rows: int = 0  # in all; at most ten are named
    repeated_value: Real = math.nan  # what looks like a code for "unknown" in those rows


@dataclass(frozen=True)
class Correlations:
    variables: tuple[str, ...]
    values: tuple[Reals, ...]
