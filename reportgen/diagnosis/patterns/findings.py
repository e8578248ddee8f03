"""What the search for patterns passes on to the cures, the ranges and the report."""

from __future__ import annotations

from dataclasses import dataclass, field

from reportgen.results import PatternName


@dataclass(frozen=True)
class Finding:
    """See results.Pattern for the fields, and docs/diagnosis.md for the shapes."""

    pattern: PatternName
    variable: str | None
    shape: str
    strength: float
    p_value: float
    sizes: tuple[float, ...]
    places: tuple[str, ...] = ()
    partner: str | None = None
    overall: bool = False  # a curve that the fitted value shows better than any one predictor


@dataclass(frozen=True)
class Findings:
    judged: bool = False  # there are rows enough to call a pattern absent; a plain one shows with fewer
    main: dict[PatternName, Finding] = field(default_factory=dict)  # the strongest of each pattern
    structure: tuple[Finding, ...] = ()  # every curve and cluster, the strongest first
    near: frozenset[PatternName] = frozenset()  # just too small, so that another sample might show them
    spread: Finding | None = None  # a change in spread that ranges follow, even one too small for a fan
    slight: Finding | None = None  # any real change in spread, where there is no fan
