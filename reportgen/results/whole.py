"""The results of one build."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from reportgen.results.answers import Answer, Details
from reportgen.results.basics import Clause, Grade, Real, Series, Variable
from reportgen.results.diagnosis import Correlations, Cure, Diagnostics
from reportgen.results.effects import Alternative, Association, Effect, Rung, Share
from reportgen.results.models import Model
from reportgen.results.predictions import OddsRatios, Scenario, Validation, WhatIf
from reportgen.results.shortlist import Shortlist
from reportgen.results.verdict import Check, Verdict

FORMAT = 3


@dataclass(frozen=True)
class LeftOut:
    reason: str
    column: str | None
    rows: int


@dataclass(frozen=True)
class RowMarks:
    """With the fingerprint, what tells a later build whether it uses the same rows."""

    columns: tuple[str, ...]  # whose values the fingerprint sketches
    numbers: str  # a like sketch of the rows' numbers
    checksum: str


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
    weight_kind: str = "precision"
    set_aside: int = 0  # totals, notes and the like below the header, which are not among those read
    treated: int = 0  # a roll-out's rows under the change, with counts; no model is fitted to them
    announcements: tuple[str, ...] = ()  # the notes that the terminal prints
    fingerprint: str | None = None
    row_marks: RowMarks | None = None
    time: str | None = None
    selected: tuple[str, ...] = ()  # the columns that the filter reads
    scope: tuple[Clause, ...] = ()  # the filter, where it can be stated and singles nobody out
    span: tuple[Real, Real] = (math.nan, math.nan)  # the first and last of that time
    column_notes: tuple[str, ...] = ()  # those of the notes that may quote a column's labels


@dataclass(frozen=True)
class Style:
    author: str | None = None
    rows: str = "rows"
    paper: Literal["A4", "Letter"] = "A4"
    accent: Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")] = "#0b5cad"
    logo: Annotated[str, Field(pattern=r"^data:image/png;base64,[\w+/=]+$")] | None = None
    notes: dict[str, str] = field(default_factory=dict)
    length: Literal["full", "brief"] = "full"
    private: bool = False
    headline: str | None = None  # this and the next two may hold placeholders
    summary: str | None = None
    next_steps: tuple[str, ...] = ()
    date: str | None = None


@dataclass(frozen=True)
class Group:
    """One group of `by`: its own results, or why it has none."""

    label: str
    folder: Annotated[str, Field(pattern=r"^\d+(-[^\W_]+)*$")]  # or a damaged file could name any path
    rows: int
    results: Results | None
    reason: str | None


@dataclass(frozen=True)
class Outcome:
    """One of the spec's `outcomes`, fitted on its own complete rows."""

    name: str
    results: Results
    p_holm: Real


@dataclass(frozen=True)
class Movement:
    """One effect in an earlier build and in this one."""

    before: Effect
    after: Effect
    changed: bool  # by more than chance, were the two samples separate


@dataclass(frozen=True)
class Period:
    """What one build covers."""

    name: str | None  # the spec's `report.date`
    first: Real  # this and the next are of its time column
    last: Real
    mean: Real  # of the outcome; under an exposure, its rate per the later build's round amount


@dataclass(frozen=True)
class SinceLast:
    """What changed since the build that `--against` names."""

    samples: Literal["same", "overlapping", "separate", "unknown"]
    rows: int  # this and the next two are the earlier build's
    grade: Grade
    formula: str
    same_model: bool
    answer: Movement | None
    effects: tuple[Movement, ...]
    then: Period | None = None
    now: Period | None = None


@dataclass(frozen=True)
class Results:
    format: int
    title: str
    confidence: float
    errors: str
    errors_method: str  # in words, for whoever checks the figures
    primary: int
    outcome: Variable
    variables: dict[str, Variable]
    data: Data
    models: tuple[Model, ...]
    associations: tuple[Association, ...]
    shares: tuple[Share, ...]
    correlations: Correlations | None
    answer: Answer | None  # where the question is about one thing
    details: Details
    refits: tuple[Alternative, ...]  # the answer fitted in other ways, the reported model first
    ladder: tuple[Rung, ...]
    checks: tuple[Check, ...]
    verdict: Verdict
    relation: tuple[Series, Series] | None  # with one numeric predictor: the points, and the fitted line
    diagnostics: Diagnostics | None
    suggested: Cure | None
    validation: Validation | None
    scenarios: tuple[Scenario, ...]
    smearing: Real
    range_follows_spread: bool
    what_if: WhatIf | None
    style: Style
    spec: dict[str, Any]
    versions: dict[str, str]
    by: str | None = None
    groups: tuple[Group, ...] = ()
    groups_p_value: Real = math.nan  # Cochran's Q, that the answer is the same in all
    groups_differ: bool = False
    over_time: tuple[Series, Series] | None = None  # the actual and the fitted outcome
    since: SinceLast | None = None
    shortlist: Shortlist | None = None
    outcomes: tuple[Outcome, ...] = ()
    odds_ratios: OddsRatios | None = None

    @property
    def model(self) -> Model:
        """The reported model."""
        return self.models[self.primary]

    @property
    def n(self) -> int:
        """The rows behind the answer, with counts."""
        return self.model.n + self.data.treated

    @property
    def grade(self) -> Grade:
        """The worst of the verdicts on all the outcomes."""
        grades = [self.verdict.grade, *(each.results.verdict.grade for each in self.outcomes)]
        return max(grades, key=get_args(Grade).index)

    @property
    def warnings(self) -> list[str]:
        """The checks and patterns that say caution or problem, and the outcomes and groups that warn or
        could not be fitted.
        """
        statuses = {check.name: check.status for check in self.checks}
        statuses |= {name: pattern.status for name, pattern in self.model.patterns.items()}
        groups = [
            f"group {each.label}" for each in self.groups if each.results is None or each.results.warnings
        ]
        outcomes = [f"outcome {each.name}" for each in self.outcomes if each.results.warnings]
        own = [name for name, status in statuses.items() if status in ("caution", "problem")]
        return own + outcomes + groups

    def to_dict(self) -> dict[str, Any]:
        """What results.json holds."""
        return {each.name: plain(getattr(self, each.name)) for each in fields(Results)}


def plain(value: Any) -> Any:
    """Any record as JSON's own types."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, (tuple, list)):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if is_dataclass(value):
        record: type = type(value)
        return {name: plain(getattr(value, name)) for name in field_names(record)}
    return value


@cache
def field_names(record: type) -> tuple[str, ...]:
    return tuple(each.name for each in fields(record))
