"""The body of the report as slides. Text and tables can be edited, and charts are pictures."""

from __future__ import annotations

import base64
import io
from collections.abc import Sequence
from typing import Any

import pptx
from PIL import Image
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.oxml.xmlchemy import OxmlElement
from pptx.util import Emu, Pt

from reportgen import document as blocks
from reportgen.errors import printable
from reportgen.render import slides
from reportgen.render.assets import INK, MUTED, PANEL, STATUS_COLOURS
from reportgen.render.columns import columns_of
from reportgen.render.job import Job
from reportgen.render.lines import Line, lines_of
from reportgen.render.slides import ROOM, TEXT_SIZE, WIDTH, Slide, line_count, text_height
from reportgen.wording.sentences import say

# In points, on a slide of 16 by 9.
SLIDE = 960, 540
LEFT, TITLE_TOP, TOP, FOOT = 50.0, 50.0, 128.0, 510.0
LABEL_SIZE, SMALL_SIZE = 14.0, 12.0
FONT = "Arial"  # every system has it, or one of the same widths
BOLD = 1.08  # times as wide
COVER, TITLE_ONLY = 0, 5  # layouts of python-pptx's template
NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


def write(job: Job) -> bytes:
    document = job.document
    deck = _wide_deck()
    deck.core_properties.title = printable(document.title)[:255]
    deck.core_properties.author = printable(document.byline)[:255]
    deck.core_properties.comments = deck.core_properties.last_modified_by = ""
    _cover(deck.slides.add_slide(deck.slide_layouts[COVER]), job)
    verdict: list[Line] = []
    for block in document.sections[0].blocks:
        if isinstance(block, blocks.VerdictBox):
            verdict += lines_of(block)
    for content in slides.slides_of(document):
        slide = deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY])
        _fill(slide, content, job)
        # A slide is often shown or sent alone, so each carries the verdict.
        if verdict:
            _text_box(slide, [verdict[0]._replace(text="")], FOOT, SMALL_SIZE)
        notes = filter(None, [*content.notes, *map(str, verdict)])
        slide.notes_slide.notes_text_frame.text = printable("\n".join(notes))
    deck.save(out := io.BytesIO())
    return out.getvalue()


def _points(*sizes: float) -> list[Emu]:
    return [Emu(Pt(size)) for size in sizes]


def _colour(code: str) -> RGBColor:
    return RGBColor.from_string(code[1:].upper())


def _wide_deck() -> Any:
    """The template is 4 by 3. Its layouts are stretched too, for any slide that the analyst adds."""
    deck = pptx.Presentation()
    stretch = Pt(SLIDE[0]) / Emu(deck.slide_width or 1)
    deck.slide_width, deck.slide_height = _points(*SLIDE)
    for part in (deck.slide_master, *deck.slide_layouts):
        for place in part.element.xpath(".//p:sp/p:spPr/a:xfrm"):
            place.x = round(place.x * stretch)
            place.cx = round(place.cx * stretch)
    return deck


def _cover(slide: Any, job: Job) -> None:
    document = job.document
    _title(slide, document.title, top=150, height=130, largest=42, anchor=MSO_ANCHOR.BOTTOM)
    _rule(slide, 292, job)
    byline = slide.placeholders[1]
    if document.byline:
        byline.left, byline.top, byline.width, byline.height = _points(LEFT, 304, WIDTH, 80)
        _write(byline.text_frame, [Line("", document.byline)], TEXT_SIZE, MUTED)
    else:
        byline.element.getparent().remove(byline.element)
    if document.style.logo:
        png = base64.b64decode(document.style.logo.partition(",")[2])
        width, height = Image.open(io.BytesIO(png)).size
        scale = min(220 / width, 55 / height)
        _picture(slide, png, say("page.logo"), LEFT, 50, width * scale)


def _fill(slide: Any, content: Slide, job: Job) -> None:
    _text_box(slide, [Line(content.section)], 20, SMALL_SIZE, job.accent)
    _rule(slide, 42, job)
    _title(slide, content.title, TITLE_TOP, TOP - TITLE_TOP - 4, largest=26, anchor=MSO_ANCHOR.MIDDLE)
    top = TOP
    for lines, size in ((content.lines, TEXT_SIZE), (content.labels, LABEL_SIZE)):
        if lines:
            _text_box(slide, lines, top, size, spaced=lines is content.lines)
            top += text_height(lines, size)
    if content.chart:
        _chart(slide, content.chart, content.title, top, job)
    if content.table:
        _table(slide, content.table, top, job)


def _title(slide: Any, text: str, top: float, height: float, largest: int, anchor: MSO_ANCHOR) -> None:
    size = largest
    while size > 12 and 1.2 * size * line_count(text, BOLD * size, WIDTH) > height:
        size -= 1
    title = slide.shapes.title
    title.left, title.top, title.width, title.height = _points(LEFT, top, WIDTH, height)
    _write(title.text_frame, [Line(text)], size, INK)
    title.text_frame.vertical_anchor = anchor


def _rule(slide: Any, y: float, job: Job) -> None:
    rule = slide.shapes.add_connector(1, *_points(LEFT, y, LEFT + WIDTH, y))
    rule.element.remove(rule.element.xpath("p:style")[0])  # the template's would add a shadow
    rule.line.color.rgb = _colour(job.document.style.accent)
    rule.line.width = Pt(2)


def _text_box(
    slide: Any, lines: Sequence[Line], top: float, size: float, colour: str = INK, spaced: bool = False
) -> None:
    box = slide.shapes.add_textbox(*_points(LEFT, top, WIDTH, text_height(lines, size)))
    _write(box.text_frame, lines, size, colour)
    if spaced:
        for paragraph in box.text_frame.paragraphs:
            paragraph.space_after = Pt(0.45 * size)


def _write(frame: Any, lines: Sequence[Line], size: float, colour: str) -> None:
    frame.word_wrap = True
    frame.auto_size = MSO_AUTO_SIZE.NONE
    frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
    for i, line in enumerate(lines):
        paragraph = frame.add_paragraph() if i else frame.paragraphs[0]
        paragraph.alignment = PP_ALIGN.LEFT
        if line.bullet:
            _bullet(paragraph, size)
        gap = " " if line.lead and line.text else ""
        _run(paragraph, line.lead, size, STATUS_COLOURS.get(line.status, colour), bold=True)
        _run(paragraph, gap + line.text, size, colour, bold=False)


def _bullet(paragraph: Any, size: float) -> None:
    properties = paragraph._p.get_or_add_pPr()
    properties.set("marL", str(Pt(size)))
    properties.set("indent", str(-Pt(size)))
    properties.append(mark := OxmlElement("a:buChar"))
    mark.set("char", "•")


def _run(paragraph: Any, text: str, size: float, colour: str, bold: bool) -> None:
    for i, line in enumerate(printable(text).splitlines()):
        if i:
            paragraph.add_line_break()
        run = paragraph.add_run()
        run.text = line
        run.font.size = Pt(max(size, 1))
        run.font.name = FONT
        run.font.bold = bold
        run.font.color.rgb = _colour(colour)


def _picture(slide: Any, png: bytes, alt: str, left: float, top: float, width: float) -> None:
    picture = slide.shapes.add_picture(io.BytesIO(png), *_points(left, top, width))
    picture.element.xpath(".//p:cNvPr")[0].set("descr", printable(alt))


def _chart(slide: Any, chart: blocks.Chart, title: str, top: float, job: Job) -> None:
    png = job.picture(chart, "png", "full")
    across, down = Image.open(io.BytesIO(png)).size
    room = max(TOP + ROOM - top, 100)
    width = min(WIDTH, room * across / down)
    spare = room - width * down / across
    _picture(slide, png, blocks.alt_text(title, chart), LEFT + (WIDTH - width) / 2, top + spare / 3, width)


def _table(slide: Any, table: blocks.ReportTable, top: float, job: Job) -> None:
    heights = slides.row_heights(table)
    shape = slide.shapes.add_table(len(heights), len(table.header), *_points(LEFT, top, WIDTH, sum(heights)))
    shape.element.xpath(".//a:tableStyleId")[0].text = NO_TABLE_STYLE
    for column, share in zip(shape.table.columns, columns_of(table).shares, strict=True):
        column.width = Pt(share * WIDTH)
    size = slides.cell_size(table)
    numeric = table.numeric
    for i, (row, values) in enumerate(zip(shape.table.rows, (table.header, *table.rows), strict=True)):
        row.height = Pt(heights[i])
        for cell, value, right in zip(row.cells, values, numeric, strict=True):
            cell.vertical_anchor = MSO_ANCHOR.MIDDLE
            cell.margin_left = cell.margin_right = Pt(5)
            if i % 2:
                cell.fill.solid()
                cell.fill.fore_color.rgb = _colour(PANEL)
            paragraph = cell.text_frame.paragraphs[0]
            paragraph.alignment = PP_ALIGN.RIGHT if right else PP_ALIGN.LEFT
            bold = i == 0 or i - 1 == table.strong
            _run(paragraph, str(value) or " ", size, INK if i else job.accent, bold)
