"""A report as plain blocks of text, numbers and chart data. Every output format is one loop over these."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from reportgen.results import Range, ScaleName, Status, Style, Variable, WhatIf

Width = Literal["full", "phone", "half", "third"]
Standing: TypeAlias = Status | Literal["noted"]  # what is noted leaves the answer standing
STATUS_SIGNS = {"fine": "●", "unknown": "○", "noted": "◆", "caution": "▲", "problem": "■"}


@dataclass(frozen=True)
class Axis:
    label: str = ""
    # "ratio" holds natural logs and shows percent changes; "log" holds natural logs and shows the values.
    scale: Literal["plain", "percent", "ratio", "log", "date", "year"] = "plain"
    unit: str | None = None  # a sign that goes on each number
    signed: bool = False
    names: tuple[str, ...] = ()  # for a category, at 0, 1, 2, ...
    limits: tuple[float, float] | None = None  # to share with another chart
    numbered: bool = True  # false where only the shape matters, as up the side of a histogram


@dataclass(frozen=True)
class Mark:
    # Points are rows, and marked points the rows that a finding is about. Dots are means.
    # Columns are a histogram: x holds the middles of equal bins, and y their heights.
    kind: Literal["points", "marked", "edge", "dots", "line", "band", "ranges", "guide", "columns"]
    x: Sequence[float]
    y: Sequence[float]
    y2: Sequence[float] = ()  # the upper edge of a band or of ranges
    series: int | None = None  # picks a colour and a shape
    label: str = ""  # at the end of a line or a guide; in a legend for other marks


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    title: str = ""
    width: Width = "half"
    zero: bool = True  # a rule along y = 0
    height: float | None = None  # in points


@dataclass(frozen=True)
class Bar:
    label: str
    value: Range  # NaN ends draw a solid bar from zero
    text: str
    strong: bool = True
    heading: str = ""  # starts a new set of rows, and stands above it
    aside: str = ""  # a second figure, in a column at the right


@dataclass(frozen=True)
class Bars:
    x: Axis
    bars: tuple[Bar, ...]
    title: str = ""
    width: Width = "full"
    pitch: float | None = None  # points from one row to the next
    columns: tuple[str, str] = ("", "")  # the headings over the bars and over their asides


@dataclass(frozen=True)
class Step:
    label: str
    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Waterfall:
    """From one figure to another, by steps that add up to the gap between them."""

    x: Axis
    first: Bar
    steps: tuple[Step, ...]
    last: Bar
    title: str = ""
    width: Width = "full"


@dataclass(frozen=True)
class Heatmap:
    labels: tuple[str, ...]
    values: tuple[tuple[float, ...], ...]
    title: str = ""
    width: Width = "full"


Chart: TypeAlias = Plot | Bars | Waterfall | Heatmap


def alt_text(finding: str, chart: Chart) -> str:
    """For a reader who cannot see the chart."""
    rows: Sequence[Bar | Step] = ()
    if isinstance(chart, Bars):
        rows = chart.bars[:8]
    elif isinstance(chart, Waterfall):
        rows = (chart.first, *chart.steps, chart.last)
    name = chart.title
    if isinstance(chart, Plot) and not name:
        name = chart.x.label
    values = "; ".join(f"{row.label}: {row.text}" for row in rows)
    return ". ".join(filter(None, [finding.removesuffix("."), name, values]))


@dataclass(frozen=True)
class Figure:
    title: str  # states the finding, and so is the alt text too
    charts: tuple[Chart, ...]
    caption: str = ""
    continued: bool = False  # a further row of the figure above, under its title
    subtitle: str = ""  # what is drawn, between the title and the charts
    anchor: str = ""  # by which a remark links to it
    printed: bool = True  # false keeps it to the HTML


class Number(NamedTuple):
    """A cell that a page shows as `text` and a spreadsheet holds as `value`."""

    value: float
    text: str
    places: int | None = None  # for the spreadsheet to show; by default, four digits in all
    percent: bool = False

    def __str__(self) -> str:
        return self.text


class GroupLink(NamedTuple):
    text: str
    folder: str

    def __str__(self) -> str:
        return self.text


Cell: TypeAlias = str | Number | GroupLink
TableRows: TypeAlias = tuple[tuple[Cell, ...], ...]


@dataclass(frozen=True)
class ReportTable:
    name: str  # a short key, for a sheet or a DataFrame
    title: str
    header: tuple[str, ...]
    rows: TableRows
    caption: str = ""
    strong: int | None = None  # the row to stress
    printed: bool = True  # false keeps it to the HTML and the workbook
    paper_rows: int = 40

    @property
    def numeric(self) -> list[bool]:
        return [any(isinstance(row[i], Number) for row in self.rows) for i in range(len(self.header))]

    @property
    def links(self) -> list[GroupLink]:
        return [cell for row in self.rows for cell in row if isinstance(cell, GroupLink)]

    def values(self) -> list[list[float | str]]:
        """With NaN for an empty cell among numbers."""
        blanks = [math.nan if numeric else "" for numeric in self.numeric]
        return [
            [
                c.value if isinstance(c, Number) else str(c) or blank
                for c, blank in zip(row, blanks, strict=True)
            ]
            for row in self.rows
        ]


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["body", "lead", "note", "intro"] = "body"  # an intro stays on the page of what follows
    printed: bool = True  # false keeps it to the HTML


@dataclass(frozen=True)
class Heading:
    text: str
    status: Standing | None = None


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Remark:
    """What one check found."""

    status: Standing
    title: str
    text: str
    see: str = ""  # the anchor of its picture, or the key of a section


@dataclass(frozen=True)
class Remarks:
    remarks: tuple[Remark, ...]


@dataclass(frozen=True)
class VerdictBox:
    status: Status | Literal["open"]  # an inconclusive answer is "unknown", and drawn grey
    grade: str
    text: str
    remarks: tuple[Remark, ...]
    see: str = ""  # as for a remark
    advice: tuple[str, str] | None = None  # its lead-in, and the one thing for the reader to do
    advice_see: str = ""


@dataclass(frozen=True)
class HealthPanel:
    name: str
    status: Standing
    harm: str  # what it harms, beside the name
    text: str
    chart: Chart | None
    anchor: str = ""


@dataclass(frozen=True)
class Health:
    """Two panels to a row, filling a page."""

    panels: tuple[HealthPanel, ...]


@dataclass(frozen=True)
class Notes:
    """The analyst's own words."""

    markdown: str


@dataclass(frozen=True)
class Unit:
    """The text on either side of a number."""

    before: str
    after: str
    one: str  # the whole text for 1, as in "1 day"


@dataclass(frozen=True)
class Panel:
    """The live what-if, which only a page with scripts can show."""

    tables: WhatIf
    variables: tuple[Variable, ...]
    options: tuple[tuple[str, ...], ...]  # as shown, for each control
    outcome: Variable
    scale: ScaleName
    log_base: float | None
    unit: Unit
    gap_unit: Unit  # of a difference between two predictions
    money: bool
    year: bool
    words: dict[str, str]


Block: TypeAlias = (
    Paragraph
    | Heading
    | Bullets
    | Code
    | Remarks
    | VerdictBox
    | Health
    | Notes
    | Panel
    | Figure
    | ReportTable
)


@dataclass(frozen=True)
class Section:
    key: str
    name: str  # short, for the contents and the running header
    title: str  # states the finding, and may hold one line break
    blocks: tuple[Block, ...]
    appendix: bool = False
    own_page: bool = False  # a section with a Health block starts a page in any case
    doubtful: bool = False  # its title stands above an unsafe verdict

    @property
    def title_line(self) -> str:
        return self.title.replace("\n", " ")

    @property
    def printed(self) -> bool:
        """Whether it has anything for paper."""
        return any(not isinstance(block, Panel) and getattr(block, "printed", True) for block in self.blocks)

    @property
    def has_health(self) -> bool:
        return any(isinstance(block, Health) for block in self.blocks)


@dataclass(frozen=True)
class Document:
    title: str
    byline: str
    style: Style
    sections: tuple[Section, ...]
    glossary: dict[str, str] = field(default_factory=dict)
    tables: tuple[ReportTable, ...] = ()  # every one, even where the report is brief
    in_groups: bool = False  # it is one group's report, saved two folders below the overview

    def charts(self) -> Iterator[Chart]:
        for block in (block for section in self.sections for block in section.blocks):
            if isinstance(block, Figure):
                yield from block.charts
            elif isinstance(block, Health):
                yield from (panel.chart for panel in block.panels if panel.chart)
