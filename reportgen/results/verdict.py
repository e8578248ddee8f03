"""What the checks found, and the verdict that follows from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from reportgen.results.basics import Grade, PatternName, Real, Series, Status
from reportgen.results.effects import Alternative, Effect

# What a finding does to the answer. One that is noted is a fault, but leaves the answer standing.
Harm = Literal["none", "noted", "care", "open", "unsafe"]


@dataclass(frozen=True, kw_only=True)
class Check:
    name: str
    kind: str = ""  # which of its findings the check made; empty in formats 1 and 2, which hold only texts
    status: Status
    harm: Harm
    featured: bool = False  # the analyst's notes name it, though nothing is wrong
    variable: str | None = None
    others: tuple[str, ...] = ()  # further columns that it is about
    levels: tuple[str, ...] = ()  # of `variable`
    figures: dict[str, Real] = field(default_factory=dict)
    effects: tuple[Effect, ...] = ()
    cured: Alternative | None = None  # the figure once it is dealt with
    picture: tuple[Series, ...] = ()  # wording/evidence_charts.py says what the series are
    spec_lines: str | None = None
    title: str = ""
    text: str = ""
    advice: str | None = None  # for the reader
    note: str | None = None  # for the analyst
    caveat: str | None = None  # format 2 had this clause for the headline

    @property
    def limits_answer(self) -> bool:
        return self.harm not in ("none", "noted")


@dataclass(frozen=True)
class Reason:
    code: str  # the name of a check
    variable: str | None
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class OpenQuestion:
    """An unused column that moves the answer. Only the analyst knows whether it is a cause or a result."""

    variable: str
    estimate: Real  # with the column held constant, and as `Answer.estimate` is given
    ci_low: Real
    ci_high: Real
    hold_lines: str  # for the spec, if it came first
    spelled: str  # its name, as a spec must write it


@dataclass(frozen=True, kw_only=True)
class Verdict:
    grade: Grade
    text: str = ""
    reasons: tuple[Reason, ...] = ()  # the chief one first
    patterns: tuple[PatternName, ...] = ()  # those that limit the answer; the rest leave it standing
    questions: tuple[OpenQuestion, ...] = ()
    ignored: dict[str, str] = field(default_factory=dict)  # the spec's reason for leaving out each column


def corrected(effect: Effect, checks: Iterable[Check]) -> Effect:
    """The same effect with a wider range, where a check finds the model's own too narrow."""
    refits = [check.cured for check in checks if check.limits_answer and check.cured]
    wider = (each.effect for each in refits if each.kind == "errors" and each.effect.change == effect.change)
    return next(wider, effect)
