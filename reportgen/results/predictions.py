"""Predictions, their accuracy, and what the what-if panel needs."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from reportgen.results.basics import Range, Real, Reals, Series

CLEARLY_BETTER = 0.03  # of the model's own error; a smaller gain comes and goes with the folds


@dataclass(frozen=True)
class Accuracy:
    """On rows that the fit did not see, in the outcome's units."""

    rmse: Real
    typical_miss: Real  # the median
    mean_miss: Real
    r2: Real
    auc: Real = math.nan  # this and the rest are for a yes/no outcome
    brier: Real = math.nan
    right: Real = math.nan  # the share of rows whose outcome was given a chance of over a half


@dataclass(frozen=True)
class Benchmark:
    name: str
    accuracy: Accuracy
    setting: Real  # the penalty, or the number of neighbours
    coefficients: dict[str, Real]


@dataclass(frozen=True)
class Tenth:
    """Of the unseen rows, in the order of their predicted chance."""

    rows: int
    predicted: Real
    actual: Real
    lift: Real  # its actual share over that of all the rows
    found: Real  # the share of all the events that are in this tenth or a likelier one


@dataclass(frozen=True)
class OddsRatio:
    term: str | None  # of its coefficient; a reference level has none, and no ratio
    ratio: Range | None
    variable: str | None = None  # where the term is a plain column, or one level of it
    level: str | None = None
    rows: int | None = None  # this and the next are for a level, among all the rows
    events: int | None = None


@dataclass(frozen=True)
class OddsRatios:
    rows: int
    events: int
    terms: tuple[OddsRatio, ...]
    joint: bool  # some variable has several terms, which cannot be read apart


@dataclass(frozen=True)
class Validation:
    folds: int
    split: Literal["random", "group", "time"]
    column: str | None
    held_out: Accuracy
    fitted: Accuracy
    guessing: Accuracy  # always the mean
    chart: Series  # predicted, actual
    benchmarks: tuple[Benchmark, ...] = ()
    benchmark_rows: int = 0
    coverage: Real = math.nan  # of the range that is printed
    mean: Real = math.nan  # of the outcome, in the rows that were tested
    tenths: tuple[Tenth, ...] = ()  # for a yes/no outcome, the likeliest first
    asked: bool = False  # the spec has `validation`

    def beats_a_guess(self, share: float = 1.0) -> bool:
        """Whether the average miss on unseen rows is under this share of a guess's."""
        return self.held_out.mean_miss < share * self.guessing.mean_miss

    @property
    def widest_gap(self) -> float:
        """Between the predicted and the actual chance of a tenth."""
        return max(abs(tenth.predicted - tenth.actual) for tenth in self.tenths)

    @property
    def better_method(self) -> Benchmark | None:
        """The best of the other methods, if it clearly beats the model."""

        def error(method: Benchmark) -> float:
            # The average miss of a chance rewards overconfidence, which the squared miss does not.
            return method.accuracy.rmse if method.accuracy.auc > 0 else method.accuracy.mean_miss

        best = min(self.benchmarks, key=error)
        return best if error(best) < (1 - CLEARLY_BETTER) * error(self.benchmarks[0]) else None


@dataclass(frozen=True)
class WorkedTerm:
    label: str
    value: Real
    coefficient: Real
    average: Real = 0.0  # the term's value in the average case, from which the sum starts

    @property
    def adds(self) -> float:
        return (self.value - self.average) * self.coefficient


@dataclass(frozen=True)
class Scenario:
    name: str
    prediction: Real
    low: Real
    high: Real
    values: dict[str, Real | str]
    assumed: tuple[str, ...]  # the variables that took a typical value
    outside: tuple[str, ...]
    terms: tuple[WorkedTerm, ...]
    start: Real = math.nan  # the average case, on the model's scale
    unlikely: bool = False  # no row is much like it
    impossible: bool = False  # the model's figure, or an end of its range, is one that cannot occur
    unprecedented: bool = False  # the prediction is above or below every outcome in the data
    rate: Range | None = None  # under an exposure, the prediction and its range per the round amount
    looked_up: tuple[str, ...] = ()  # the variables whose value comes from an earlier row of the data


@dataclass(frozen=True)
class Control:
    variable: str
    options: tuple[Real | str, ...]
    start: int
    smooth: bool = False  # a value between two options can be interpolated


@dataclass(frozen=True)
class Lookup:
    """Some design columns at every combination of some controls: for each, (column, value) pairs."""

    controls: tuple[int, ...]
    entries: tuple[tuple[tuple[int, Real], ...], ...]


@dataclass(frozen=True)
class Predictor:
    """The numbers that turn a row of the design into a prediction and its range."""

    coefficients: Reals
    root_covariance: tuple[Reals, ...]
    critical: Real
    smearing: Real
    spread_along: str | None  # a variable, or None for the fitted value
    spread_at: tuple[Real | str, ...]
    spread: Reals
    smearings: Reals = ()  # at each of `spread_at`, where one factor will not serve
    between: Real = 0.0  # the spread of absorbed effects, in results that have no `LevelTable`
    lows: Series | None = None  # under poisson, the ends of a new case's range along the linear predictor
    highs: Series | None = None
    whole: bool = False  # those ends are counts
    unseen: tuple[
        Reals, ...
    ] = ()  # a row is of a kind that the data lacks unless at right angles to all these
    usual_doubt: Real = math.nan  # the standard error of a prediction, past which a case is unlike the rest


@dataclass(frozen=True)
class LevelTable:
    """What the absorbed effects bring to a prediction, at every combination of some controls."""

    controls: tuple[int, ...]  # the absorbed columns that have a control; the others are averaged over
    effects: Reals
    smearings: Reals  # for the effects that are averaged over
    centres: tuple[Reals, ...]  # the levels' part in the design row, times `root_covariance`
    errors: Reals  # the standard error of each effect
    between: Reals  # the spread of the effects that are averaged over
    often_zero: tuple[bool, ...]  # so many of those levels have no events that the range starts at zero


@dataclass(frozen=True)
class WhatIf:
    controls: tuple[Control, ...]
    lookups: tuple[Lookup, ...]
    predictor: Predictor
    levels: LevelTable | None = None
