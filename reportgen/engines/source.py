"""What every engine gives the pipeline."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from reportgen.fitting.plan import Plan
from reportgen.fitting.selection import Parts
from reportgen.tables import Header, Note


@dataclass(frozen=True)
class Source:
    name: str
    sha256: str | None
    headers: Mapping[str, Header]
    notes: tuple[Note, ...]
    parts: Callable[[Plan], Parts]
