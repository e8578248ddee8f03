"""What a format is given: the document, and its charts, drawn once for all formats."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from reportgen.document import Chart, Document, Width
from reportgen.render.assets import legible

# By a chart's place in the document, so that another process can use them.
Pictures = dict[tuple[int, str, Width], bytes]


@dataclass(frozen=True)
class Job:
    document: Document
    templates: Path | None
    drawn: Pictures = field(default_factory=dict)

    @property
    def accent(self) -> str:
        return legible(self.document.style.accent)

    def picture(self, chart: Chart, kind: Literal["svg", "png"] = "svg", width: Width | None = None) -> bytes:
        """At the chart's own width, unless another is given."""
        place = next(i for i, each in enumerate(self.document.charts()) if each is chart)
        key = place, kind, width or chart.width
        if key not in self.drawn:
            from reportgen.render.charts import draw

            self.drawn[key] = draw(replace(chart, width=key[2]), self.accent, kind)
        return self.drawn[key]
