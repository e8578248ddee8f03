"""What every engine gives the pipeline."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from reportgen.data.parts import Parts
from reportgen.data.plan import Plan
from reportgen.tables import Conventions, Header, Note


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    sha256: str | None
    headers: Mapping[str, Header]
    notes: tuple[Note, ...]
    set_aside: int
    conventions: Conventions
    parts: Callable[[Plan], Parts]
