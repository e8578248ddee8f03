"""What a check gives: facts, which wording/findings.py turns into sentences."""

from __future__ import annotations

from dataclasses import dataclass, field

from reportgen.checks.refits import Refit
from reportgen.results import Effect, Harm, OpenQuestion, Series


@dataclass(frozen=True)
class Finding:
    """Its sentences are under [code.kind] in wording/sentences/findings.toml."""

    code: str  # the name of the check
    kind: str
    harm: Harm  # the question may limit it further
    variable: str | None = None
    facts: dict[str, float] = field(default_factory=dict)  # each fills the blank of its name
    refit: Refit | None = None  # the answer once this is dealt with
    others: tuple[str, ...] = ()  # further columns that it is about
    levels: tuple[str, ...] = ()  # of the variable
    effects: tuple[Effect, ...] = ()
    picture: tuple[Series, ...] = ()
    spec_lines: str | None = None
    featured: bool = False  # the analyst should know of it, though nothing is wrong
    questions: tuple[OpenQuestion, ...] = ()
