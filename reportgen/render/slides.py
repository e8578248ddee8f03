"""What goes on each slide: one finding, with one chart or table. Sizes are in points."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from reportgen import document as blocks
from reportgen.render.columns import columns_of, ems
from reportgen.render.lines import Line, lines_of, panel_title
from reportgen.render.text import on_paper
from reportgen.wording.sentences import say

WIDTH = 860.0  # between the margins
ROOM = 375.0  # below the title
TEXT_SIZE, CELL_SIZE = 17.0, 14.0
ABOVE_A_CHART = 80.0  # more text than this gets a slide of its own
TABLE_ROOM = ROOM - 35  # with its title
LONGEST_LINE = 700  # characters; even the widest letters then fit one slide


@dataclass
class Slide:
    section: str
    title: str
    lines: list[Line] = field(default_factory=list)
    labels: list[Line] = field(default_factory=list)  # over the chart or table
    chart: blocks.Chart | None = None
    table: blocks.ReportTable | None = None
    notes: list[str] = field(default_factory=list)  # for the speaker


def line_count(text: str, size: float, width: float) -> int:
    """With some to spare, since the reader's own program chooses the font and wraps the words."""
    return sum(max(math.ceil(1.12 * ems(line) * size / width), 1) for line in text.split("\n"))


def text_height(lines: Sequence[Line], size: float = TEXT_SIZE) -> float:
    return size * sum(1.2 * line_count(str(line), size, WIDTH) + 0.45 for line in lines)


def cell_size(table: blocks.ReportTable) -> float:
    return CELL_SIZE * columns_of(table).shrink


def row_heights(table: blocks.ReportTable) -> list[float]:
    """The header's first."""
    size = cell_size(table)
    widths = [max(share * WIDTH - 10, 1) for share in columns_of(table).shares]
    heights = []
    for row in (table.header, *table.rows):
        most = max(line_count(str(cell), size, width) for cell, width in zip(row, widths, strict=True))
        heights.append(1.2 * size * most + 11)
    return heights


def slides_of(document: blocks.Document) -> list[Slide]:
    slides = []
    for section in document.sections:
        if section.printed and not section.appendix:
            slides += _section(section)
    return slides


def _section(section: blocks.Section) -> list[Slide]:
    slides: list[Slide] = []
    waiting: list[Line] = []  # text that has no slide yet
    caveats: list[str] = []
    for block in section.blocks:
        if isinstance(block, blocks.Paragraph) and block.style == "note":
            caveats += map(str, lines_of(block))
        elif isinstance(block, blocks.Figure | blocks.ReportTable):
            if isinstance(block, blocks.Figure):
                shown = list(_figure(section, block))
            else:
                shown = list(_table(section, block))
            if shown:
                slides += _introduced(section, shown, waiting, opening=not slides)
                waiting = []
        elif isinstance(block, blocks.Health):  # all the findings together, and then each picture
            slides += _text(section, [*waiting, *_overview(block)], opening=not slides)
            slides += _panels(section, block)
            waiting = []
        elif isinstance(block, blocks.VerdictBox):
            slides += _text(section, waiting, opening=not slides)
            verdict, *reasons = lines_of(block)
            slides += _split(section, block.grade, [Line("", verdict.text), *reasons])
            waiting = []
        else:
            waiting += lines_of(block)
    slides += _text(section, waiting, opening=not slides)
    for slide in slides:
        slide.notes += caveats
    return slides


def _has_room(slide: Slide, lines: list[Line]) -> bool:
    if slide.table:
        return text_height(lines) + sum(row_heights(slide.table)) <= TABLE_ROOM
    return text_height(lines) <= ABOVE_A_CHART


def _introduced(section: blocks.Section, shown: list[Slide], lines: list[Line], opening: bool) -> list[Slide]:
    """The words before a chart or table share its slide if they are few."""
    first, *rest = shown
    lines = [line for line in lines if line != Line(first.title)]  # a heading that the chart's title repeats
    if not _has_room(first, lines):
        return [*_text(section, lines, opening), *shown]
    first = replace(first, lines=lines)
    if opening and first.title != section.title:
        first = replace(first, title=section.title, labels=[Line(first.title), *first.labels])
    return [first, *rest]


def _text(section: blocks.Section, lines: list[Line], opening: bool) -> list[Slide]:
    if opening:
        return _split(section, section.title, lines)
    if not lines:
        return []
    first, *rest = lines
    if rest and not first.text and not first.status:  # a heading
        return _split(section, first.lead, rest)
    return _split(section, section.title, lines)


def _split(section: blocks.Section, title: str, lines: list[Line]) -> list[Slide]:
    slides = [Slide(section.name, title)]
    for line in lines:
        for i, text in enumerate(textwrap.wrap(line.text, LONGEST_LINE, break_on_hyphens=False) or [""]):
            piece = Line("", text) if i else line._replace(text=text)
            if slides[-1].lines and text_height([*slides[-1].lines, piece]) > ROOM:
                slides.append(Slide(section.name, say("page.continued", title=title)))
            slides[-1].lines.append(piece)
    return slides


def _figure(section: blocks.Section, figure: blocks.Figure) -> Iterator[Slide]:
    labels = [Line("", figure.subtitle)] if figure.subtitle else []
    for place, chart in enumerate(figure.charts):
        title = figure.title
        if place and isinstance(chart, blocks.Plot) and chart.title:  # the figure's may fit only the first
            title, chart = chart.title, replace(chart, title="")
        yield Slide(section.name, title, labels=labels, chart=chart, notes=[figure.caption])


def _overview(health: blocks.Health) -> Iterator[Line]:
    """A panel with a picture keeps its sentence for the picture's slide."""
    for panel, line in zip(health.panels, lines_of(health), strict=True):
        yield line._replace(text="") if panel.chart else line


def _panels(section: blocks.Section, health: blocks.Health) -> Iterator[Slide]:
    for panel in health.panels:
        if panel.chart:
            yield Slide(section.name, panel_title(panel), [Line("", panel.text)], chart=panel.chart)


def _table(section: blocks.Section, table: blocks.ReportTable) -> Iterator[Slide]:
    if not table.printed:
        return
    table = on_paper(table)
    header, *heights = row_heights(table)
    starts = [0]
    for i in range(1, len(heights)):
        if header + sum(heights[starts[-1] : i + 1]) > TABLE_ROOM:
            starts.append(i)
    for start, end in zip(starts, [*starts[1:], len(heights)], strict=True):
        strong = None if table.strong is None else table.strong - start
        part = replace(table, rows=table.rows[start:end], strong=strong)
        title = say("page.continued", title=table.title) if start else table.title
        yield Slide(section.name, title, table=part, notes=[table.caption])
