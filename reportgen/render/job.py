"""What a format is given: the document, and its charts, drawn once for all formats."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from reportgen.document import Chart, Document
from reportgen.render.assets import legible


@dataclass(frozen=True)
class Job:
    document: Document
    templates: Path | None
    _drawn: dict[tuple[int, str], bytes] = field(default_factory=dict)

    @property
    def accent(self) -> str:
        return legible(self.document.style.accent)

    def picture(self, chart: Chart, kind: Literal["svg", "png"] = "svg") -> bytes:
        from reportgen.render.charts import draw

        if (id(chart), kind) not in self._drawn:
            self._drawn[id(chart), kind] = draw(chart, self.accent, kind)
        return self._drawn[id(chart), kind]
