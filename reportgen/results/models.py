"""A model as R's summary gives it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from reportgen.results.basics import EffectReading, PatternName, Real, ScaleName, Test
from reportgen.results.diagnosis import LogVsLevel, Pattern


@dataclass(frozen=True)
class Coefficient:
    term: str
    label: str
    estimate: Real
    std_error: Real
    std_error_classical: Real
    t: Real
    p_value: Real
    ci_low: Real
    ci_high: Real
    standardised: Real
    place: int = 0  # in a table, where levels are in their natural order; the records are in R's


@dataclass(frozen=True)
class NotEstimable:
    term: str
    label: str
    reason: str


@dataclass(frozen=True)
class Vif:
    term: str
    vif: Real
    df: int


@dataclass(frozen=True)
class AbsorbedColumn:
    variable: str
    levels: int


@dataclass(frozen=True)
class Model:
    name: str
    formula: str
    outcome: str
    scale: ScaleName
    reading: EffectReading
    logged: bool
    log_base: Real
    intercept: bool
    n: int
    df_residual: int
    r2: Real
    r2_centred: Real
    adj_r2: Real
    rmse: Real
    sigma: Real
    f: Test  # classical, as R's summary gives it
    wald: Test  # the same question under the chosen errors
    log_likelihood: Real
    aic: Real
    bic: Real
    coefficients: tuple[Coefficient, ...]
    not_estimable: tuple[NotEstimable, ...]
    vif: tuple[Vif, ...]
    patterns: dict[PatternName, Pattern] = field(default_factory=dict)
    log_vs_level: LogVsLevel | None = None
    family: str = "linear"
    is_rate: bool = False  # a count out of an exposure
    absorbed: tuple[AbsorbedColumn, ...] = ()
    within_r2: Real = math.nan
    deviance: Real = math.nan
    null_deviance: Real = math.nan
    deviance_explained: Real = math.nan
    dispersion: Real = math.nan  # Pearson's
    errors_df: int | None = None  # None where tests are z tests
    ranges_widened: bool = False  # those of effects, beyond the coefficients', which are as in R
    fits_theta: bool = False  # the variance is the mean plus its square over theta
    theta: float | None = None  # None too where the counts show no extra spread, so that it is infinite

    @property
    def least_squares(self) -> bool:
        """Any other model has a link for its scale."""
        return self.scale in ("level", "log", "log1p", "root")

    @property
    def other_scale_fits_better(self) -> bool:
        other = "level" if self.reading == "percent" else "log"
        return self.log_vs_level is not None and self.log_vs_level.recommendation == other
