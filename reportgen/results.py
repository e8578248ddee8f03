"""What an analysis found, as plain frozen records: the content of results.json.

A figure that does not exist is NaN here and null in the file. Later releases only add fields,
each with a default, so that a stored file always opens.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

FORMAT = 1
Figure = Annotated[float, BeforeValidator(lambda value: math.nan if value is None else value)]
Figures = tuple[Figure, ...]
Status = Literal["fine", "unknown", "caution", "problem"]
PatternName = Literal["fan", "curve", "clusters"]
PATTERNS: tuple[PatternName, ...] = ("fan", "curve", "clusters")


@dataclass(frozen=True)
class Variable:
    name: str
    label: str
    unit: str | None
    kind: Literal["number", "category", "date", "share"]  # a share is a 0/1 outcome
    typical: Figure | str = math.nan
    mean: Figure = math.nan
    sd: Figure = math.nan
    low: Figure = math.nan
    high: Figure = math.nan
    whole: bool = False  # whole or half numbers only
    blanks: int = 0
    levels: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Range:
    estimate: Figure
    low: Figure
    high: Figure

    @property
    def direction(self) -> int:
        """1 or -1 where the whole range is on one side of zero, else 0."""
        return int(self.low > 0) - int(self.high < 0)


@dataclass(frozen=True)
class Change:
    """A comparison: `size` more, `size` percent more, `level` against `reference`, or blank against not."""

    variable: str
    kind: Literal["step", "percent", "level", "blank"]
    size: Figure = 1.0
    level: str | None = None
    reference: str | None = None
    subject: str | None = None  # what has the levels, where it is an expression such as hp > 100


@dataclass(frozen=True)
class Effect:
    """The average difference between two predictions. `estimate` is on the model's scale."""

    change: Change
    estimate: Figure
    std_error: Figure
    p_value: Figure
    ci_low: Figure
    ci_high: Figure
    amount: Range  # in the outcome's units
    percent: Range | None
    base: Figure  # the expected outcome that turns one into the other
    at: Figure | str | None = None  # the group or value at which it is taken


@dataclass(frozen=True)
class Series:
    name: str
    x: Figures
    y: Figures


@dataclass(frozen=True)
class Slopes:
    """How an effect varies with `by`: a variable that it interacts with, or itself for a curve."""

    by: str
    effects: tuple[Effect, ...]
    p_value: Figure
    lines: tuple[Series, ...]


@dataclass(frozen=True)
class Association:
    """One variable of the reported model. No effects means that it cannot be told apart from others."""

    variable: str
    effects: tuple[Effect, ...]
    p_value: Figure
    slopes: tuple[Slopes, ...] = ()
    blank: Effect | None = None
    blank_r2: Figure = math.nan  # what the was-blank indicator adds


@dataclass(frozen=True)
class Share:
    variables: tuple[str, ...]
    r2: Figure


@dataclass(frozen=True)
class Coefficient:
    term: str
    label: str
    estimate: Figure
    std_error: Figure
    std_error_classical: Figure
    t: Figure
    p_value: Figure
    ci_low: Figure
    ci_high: Figure
    standardised: Figure


@dataclass(frozen=True)
class NotEstimable:
    term: str
    label: str
    reason: str


@dataclass(frozen=True)
class Vif:
    term: str
    vif: Figure
    df: int


@dataclass(frozen=True)
class Test:
    name: str
    statistic: Figure
    df: tuple[int, ...]
    p_value: Figure


@dataclass(frozen=True)
class Scatter:
    """Residuals on the model's scale against a variable, or (None) the fitted value."""

    variable: str | None
    x: Figures
    y: Figures
    groups: tuple[int, ...] = ()  # positions in `labels`
    labels: tuple[str, ...] = ()  # of the groups, or of a category along x
    band_x: Figures = ()
    trend: Figures = ()
    band_low: Figures = ()
    band_high: Figures = ()
    logged: bool = False


@dataclass(frozen=True)
class Accuracy:
    """On rows that the fit did not see, in the outcome's units."""

    rmse: Figure
    typical_miss: Figure  # the median
    mean_miss: Figure
    r2: Figure


@dataclass(frozen=True)
class Cure:
    description: str
    formula: str
    spec_lines: str
    clears: bool
    eases: bool  # the pattern is no longer flagged, if only just
    works: bool  # it clears the finding and predicts no worse
    before: Accuracy | None
    after: Accuracy | None


@dataclass(frozen=True)
class Pattern:
    detected: bool = False
    variable: str | None = None
    judged: bool = True  # false with too few rows to tell, or a perfect fit
    shape: str | None = None
    partner: str | None = None  # the other of an interacting pair
    strength: Figure = math.nan  # a fan's ratio of spreads, else the share of squared error
    p_value: Figure = math.nan
    sizes: Figures = ()  # on the model's scale; docs/diagnosis.md says what they are for each shape
    places: tuple[str, ...] = ()  # where those are
    chart: Scatter | None = None
    cures: tuple[Cure, ...] = ()
    cured_chart: Scatter | None = None

    @property
    def cure(self) -> Cure | None:
        return next((cure for cure in self.cures if cure.works), None)


@dataclass(frozen=True)
class ScaleForm:
    name: Literal["level-level", "log-level", "level-log", "log-log"]
    formula: str
    aic: Figure  # with the Jacobian, so that all forms compare
    accuracy: Accuracy
    coverage: Figures  # of the 95% range, in each fifth of the predictions
    patterns: tuple[PatternName, ...]
    effects: tuple[Effect, ...]
    chart: Scatter | None


@dataclass(frozen=True)
class LogVsLevel:
    recommendation: Literal["log", "level", "either"] | None
    reason: str | None = None
    votes: dict[str, Literal["log", "level", "either"]] = field(default_factory=dict)
    forms: tuple[ScaleForm, ...] = ()
    multiplier: tuple[Effect, ...] = ()  # one percentage, as an amount in each group
    multiplier_by: str | None = None


@dataclass(frozen=True)
class Model:
    name: str
    formula: str
    outcome: str
    logged: bool
    log_base: Figure
    intercept: bool
    n: int
    df_residual: int
    r2: Figure
    r2_centred: Figure
    adj_r2: Figure
    rmse: Figure
    sigma: Figure
    f: Test  # classical, as R's summary gives it
    wald: Test  # the same question under the chosen errors
    log_likelihood: Figure
    aic: Figure
    bic: Figure
    coefficients: tuple[Coefficient, ...]
    not_estimable: tuple[NotEstimable, ...]
    vif: tuple[Vif, ...]
    patterns: dict[PatternName, Pattern] = field(default_factory=dict)
    log_vs_level: LogVsLevel | None = None


@dataclass(frozen=True)
class Shift:
    """The part of a change in the focus's effect that a variable accounts for; its own is from new terms."""

    variable: str
    estimate: Figure
    share: Figure
    travels: Figure  # how much this variable differs with the focus's change, if it is a number


@dataclass(frozen=True)
class Rung:
    name: str
    reported: bool
    logged: bool
    added: tuple[str, ...]
    effect: Effect | None
    r2: Figure
    adj_r2: Figure
    held_out_r2: Figure
    test: Test | None  # against the rung above, where that is nested in this
    shifts: tuple[Shift, ...]


@dataclass(frozen=True)
class Alternative:
    kind: Literal["reported", "scale", "influence", "cure", "restored", "column"]
    description: str
    formula: str
    effect: Effect


@dataclass(frozen=True)
class Answer:
    variable: str
    estimate: Figure  # on the model's scale: per unit, per the spec's step, or per 10% of a logged predictor
    std_error: Figure
    ci_low: Figure
    ci_high: Figure
    effect: Effect  # as the text words it
    held_constant: tuple[str, ...]
    alone: Effect | None
    shifts: tuple[Shift, ...]  # from `alone` to the reported model
    alternatives: tuple[Alternative, ...]
    text: str = ""


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    title: str
    text: str
    advice: str | None = None
    figures: dict[str, Figure] = field(default_factory=dict)


@dataclass(frozen=True)
class NamedRow:
    row: int
    file: str | None
    label: str | None
    actual: Figure
    expected: Figure
    leverage: Figure
    standardised: Figure
    cooks_distance: Figure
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


@dataclass(frozen=True)
class Correlations:
    variables: tuple[str, ...]
    values: tuple[Figures, ...]


@dataclass(frozen=True)
class Benchmark:
    name: str
    accuracy: Accuracy
    setting: Figure  # the penalty, or the number of neighbours
    coefficients: dict[str, Figure]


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


@dataclass(frozen=True)
class WorkedTerm:
    label: str
    value: Figure
    coefficient: Figure


@dataclass(frozen=True)
class Scenario:
    name: str
    prediction: Figure
    low: Figure
    high: Figure
    values: dict[str, Figure | str]
    assumed: tuple[str, ...]  # the variables that took a typical value
    outside: tuple[str, ...]
    terms: tuple[WorkedTerm, ...]


@dataclass(frozen=True)
class Control:
    variable: str
    options: tuple[Figure | str, ...]
    start: int


@dataclass(frozen=True)
class Lookup:
    """Some design columns at every combination of some controls: for each, (column, value) pairs."""

    controls: tuple[int, ...]
    entries: tuple[tuple[tuple[int, Figure], ...], ...]


@dataclass(frozen=True)
class Predictor:
    """The numbers that turn a row of the design into a prediction and its range."""

    coefficients: Figures
    root_covariance: tuple[Figures, ...]
    critical: Figure
    smearing: Figure
    spread_along: str | None  # a variable, or None for the fitted value
    spread_at: tuple[Figure | str, ...]
    spread: Figures


@dataclass(frozen=True)
class WhatIf:
    controls: tuple[Control, ...]
    lookups: tuple[Lookup, ...]
    predictor: Predictor


@dataclass(frozen=True)
class LeftOut:
    reason: str
    column: str | None
    rows: int


@dataclass(frozen=True)
class Data:
    name: str
    sha256: str | None
    read: int
    used: int
    sampled: int  # rows behind refits and held-out accuracy
    searched: int  # rows behind the search for patterns
    left_out: tuple[LeftOut, ...]
    notes: tuple[str, ...]
    weights: str | None


@dataclass(frozen=True)
class Style:
    author: str | None = None
    rows: str = "rows"
    paper: str = "A4"
    accent: str = "#0b5cad"
    logo: str | None = None  # a data URI
    notes: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Group:
    """One group of `by`: its own results, or why it has none."""

    label: str
    folder: str
    rows: int
    results: Results | None
    reason: str | None


@dataclass(frozen=True)
class Results:
    format: int
    title: str
    confidence: float
    errors: str
    primary: int
    outcome: Variable
    variables: dict[str, Variable]
    data: Data
    models: tuple[Model, ...]
    associations: tuple[Association, ...]
    shares: tuple[Share, ...]
    correlations: Correlations | None
    answer: Answer | None
    ladder: tuple[Rung, ...]
    checks: tuple[Check, ...]
    relation: tuple[Series, Series] | None  # with one numeric predictor: the points, and the fitted line
    diagnostics: Diagnostics | None
    suggested: Cure | None
    validation: Validation | None
    scenarios: tuple[Scenario, ...]
    smearing: Figure
    range_follows_spread: bool
    what_if: WhatIf | None
    style: Style
    spec: dict[str, Any]
    versions: dict[str, str]
    by: str | None = None
    groups: tuple[Group, ...] = ()
    groups_p_value: Figure = math.nan  # Cochran's Q, that the answer is the same in all

    @property
    def model(self) -> Model:
        """The reported model."""
        return self.models[self.primary]

    def to_dict(self) -> dict[str, Any]:
        """What results.json holds."""
        return {each.name: plain(getattr(self, each.name)) for each in fields(Results)}


def plain(value: Any) -> Any:
    """Any record as JSON's own types."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, tuple | list):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value)}
    return value
