"""The report as a Word document, with real headings, lists and tables."""

from __future__ import annotations

import base64
import io
import itertools
from collections.abc import Callable, Iterable
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor
from docx.table import _Cell
from docx.text.paragraph import Paragraph

from reportgen import document as blocks
from reportgen.errors import printable
from reportgen.render import markdown
from reportgen.render.assets import CHART_WIDTHS, INK, MUTED, PANEL, RULE, STATUS_COLOURS
from reportgen.render.columns import columns_of
from reportgen.render.job import Job
from reportgen.render.links import links_in, target_of
from reportgen.render.text import before_stop, blanks_apart, closed, on_paper
from reportgen.wording.sentences import say

PAPER = {"A4": (595.3, 841.9), "Letter": (612.0, 792.0)}
CELL_SIZE = 7.5
WIDTH = CHART_WIDTHS["full"] + 4


def write(job: Job) -> bytes:
    writer = _Writer(job)
    for i, section in enumerate(each for each in job.document.sections if each.printed):
        title = say("page.in_appendix", title=section.title_line) if section.appendix else section.title
        heading = writer.paragraph(title, "Heading 1")
        writer.bookmark(heading, section.key)
        if i == 0:
            heading.runs[0].font.size = Pt(19)
        heading.paragraph_format.page_break_before = i == 1 or section.has_health or None
        for block in section.blocks:
            if add := _BLOCKS.get(type(block)):
                add(writer, block)
    writer.file.save(out := io.BytesIO())
    return out.getvalue()


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{key}"): value for key, value in attributes.items()})
    element.extend(children)
    return element


def _colour(code: str) -> RGBColor:
    return RGBColor.from_string(code[1:].upper())


class _Writer:
    def __init__(self, job: Job) -> None:
        self.job, self.file, report = job, docx.Document(), job.document
        self.style_ids: dict[str, str] = {}
        self.links = links_in(report)
        self.bookmarks: dict[str, str] = {}
        self.bookmark_ids = itertools.count()
        self._style_all()
        page = self.file.sections[0]
        page.page_width, page.page_height = map(Pt, PAPER[report.style.paper])
        page.left_margin = page.right_margin = Pt((PAPER[report.style.paper][0] - WIDTH) / 2)
        page.top_margin = page.bottom_margin = Pt(50)
        page.header_distance = page.footer_distance = Pt(26)
        page.different_first_page_header_footer = True
        self._fill(page.header.paragraphs[0], report.title[:100], "Note")
        self._page_numbers(self._fill(page.footer.paragraphs[0], "", "Note"))
        properties = self.file.core_properties
        properties.title, properties.author = printable(report.title)[:255], printable(report.byline)[:255]
        properties.comments = ""
        if report.style.logo:
            self.picture(
                self.paragraph(""),
                base64.b64decode(report.style.logo.partition(",")[2]),
                say("page.logo"),
                height=Pt(28),
            )
        self.paragraph(report.title, "Title")
        if report.byline:
            self.paragraph(report.byline, "Note")

    def _style_all(self) -> None:
        accent, styles = self.job.accent, self.file.styles
        for name, size, colour, bold, before, after in (
            ("Normal", 9.5, INK, False, 0, 5),
            ("Title", 11, accent, True, 0, 3),
            ("Heading 1", 14, INK, True, 12, 5),
            ("Heading 2", 11, INK, True, 8, 3),
            ("Caption", 9.5, INK, True, 7, 2),
            ("Lead", 10.5, INK, False, 0, 6),
            ("Verdict", 9.5, INK, False, 0, 3),
            ("Note", 8.5, MUTED, False, 2, 6),
            ("Cell", CELL_SIZE, INK, False, 1, 1),
            ("Number", CELL_SIZE, INK, False, 1, 1),
            ("Code", 8.5, INK, False, 2, 6),
        ):
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            for theme_font in style.element.xpath(".//w:rFonts"):
                theme_font.getparent().remove(theme_font)
            font, spacing = style.font, style.paragraph_format
            font.name, font.size, font.bold = "Consolas" if name == "Code" else "Arial", Pt(size), bold
            font.color.rgb = _colour(colour)
            spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.0
        styles["Caption"].paragraph_format.keep_with_next = True
        styles["Verdict"].paragraph_format.left_indent = Pt(9)
        styles["Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        self.style_ids = {style.name: style.style_id for style in styles}

    def _page_numbers(self, paragraph: Any) -> None:
        fields = {"page": "PAGE", "pages": "NUMPAGES"}
        for piece, is_blank in blanks_apart("page.page_of", fields):
            run = paragraph.add_run("1" if is_blank else piece)
            if is_blank:
                paragraph._p.append(_element("fldSimple", run._r, instr=fields[piece]))

    def _bookmark_name(self, target: str) -> str:
        """Word allows only short names of letters and digits."""
        return self.bookmarks.setdefault(target, f"_Ref{len(self.bookmarks)}")

    def bookmark(self, paragraph: Any, target: str) -> None:
        number = str(next(self.bookmark_ids))
        paragraph._p.append(_element("bookmarkStart", id=number, name=self._bookmark_name(target)))
        paragraph._p.append(_element("bookmarkEnd", id=number))

    def linked(self, paragraph: Any, text: str, see: str) -> None:
        """Word decides where pages end, so a link names its target and gives no page."""
        if see not in self.links:
            paragraph.add_run(printable(text))
            return
        link = self.links[see]
        sentence, stop = before_stop(text)
        paragraph.add_run(printable(f"{sentence} (".lstrip()))
        run = paragraph.add_run(printable(link.text))
        run.font.color.rgb = _colour(self.job.accent)
        paragraph._p.append(_element("hyperlink", run._r, anchor=self._bookmark_name(link.target)))
        paragraph.add_run(f"){stop}")

    def below(self, paragraph: Any, text: str, style: str = "Normal", bold: bool = False) -> Any:
        """A further paragraph in the same cell."""
        paragraph._p.addnext(element := _element("p"))
        return self._fill(Paragraph(element, paragraph._parent), text, style, bold)

    def _fill(self, paragraph: Any, text: str, style: str, bold: bool = False) -> Any:
        paragraph._p.style = self.style_ids[style]  # by name, python-docx searches every style each time
        if text:
            paragraph.add_run(printable(text)).bold = bold or None
        return paragraph

    def paragraph(self, text: str, style: str = "Normal", bold: bool = False) -> Any:
        return self._fill(self.file.add_paragraph(), text, style, bold)

    def picture(self, paragraph: Any, png: bytes, alt: str, **size: Pt) -> None:
        inline = paragraph.add_run().add_picture(io.BytesIO(png), **size)._inline
        inline.docPr.set("descr", printable(alt))
        for side in "TBLR":  # or LibreOffice pads each picture, and two no longer fit side by side
            inline.set(f"dist{side}", "0")

    def badge(self, paragraph: Any, status: str, text: str = "") -> None:
        text = text or say(f"page.status.{status}")
        run = paragraph.add_run(printable(f"{blocks.STATUS_SIGNS[status]} {text}"))
        run.bold, run.font.color.rgb = True, _colour(STATUS_COLOURS[status])

    def grid(self, rows: int, shares: Iterable[float]) -> list[list[Any]]:
        """A ruled table, as the empty paragraph of each cell."""
        widths = [Pt(WIDTH * share) for share in shares]
        table = self.file.add_table(rows, len(widths))
        table.autofit = False
        rules = (_element(side, val="single", sz="4", color=RULE[1:]) for side in ("bottom", "insideH"))
        margins = (_element(side, w="50", type="dxa") for side in ("left", "right"))
        layout = table._tbl.tblPr.find(qn("w:tblLayout"))
        layout.addprevious(_element("tblBorders", *rules))
        layout.addnext(_element("tblCellMar", *margins))
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        paragraphs = []
        for row in table._tbl.tr_lst:
            row.get_or_add_trPr().append(_element("cantSplit"))
            for cell, width in zip(row.tc_lst, widths, strict=True):
                cell.width = width
            paragraphs.append([_Cell(cell, table).paragraphs[0] for cell in row.tc_lst])
        return paragraphs

    def prose(self, block: blocks.Paragraph) -> None:
        if block.printed:
            self.paragraph(block.text, {"note": "Note", "lead": "Lead"}.get(block.style, "Normal"))

    def heading(self, block: blocks.Heading) -> None:
        paragraph = self.paragraph(f"{block.text}  " if block.status else block.text, "Heading 2")
        if block.status:
            self.badge(paragraph, block.status)

    def remarks(self, block: blocks.Remarks) -> None:
        for remark, (status, text) in zip(
            block.remarks, self.grid(len(block.remarks), [0.12, 0.88]), strict=True
        ):
            self.badge(self._fill(status, "", "Cell"), remark.status)
            self._fill(text, f"{closed(remark.title)} ", "Cell", bold=True)
            self.linked(text, remark.text, remark.see)

    def verdict(self, block: blocks.VerdictBox) -> None:
        colour = STATUS_COLOURS[block.status]
        paragraph = self.paragraph(f"{closed(block.grade)} ", "Verdict", bold=True)
        grade = paragraph.runs[0].font
        grade.size = Pt(12)
        grade.color.rgb = _colour(colour)
        self.linked(paragraph, block.text, block.see)
        box = [paragraph]
        for remark in block.remarks:
            box.append(self.paragraph(f"{closed(remark.title)} ", "Verdict", bold=True))
            self.linked(box[-1], remark.text, remark.see)
        if block.advice:
            box.append(self.paragraph(f"{closed(block.advice[0], ':')} ", "Verdict", bold=True))
            box[-1].add_run(printable(block.advice[1]))
        for each in box:  # Word joins neighbours that have the same border and shading into one box
            edge = _element("left", val="single", sz="24", space="6", color=colour[1:])
            each._p.pPr.extend([_element("pBdr", edge), _element("shd", val="clear", fill=PANEL[1:])])

    def health(self, block: blocks.Health) -> None:
        cells = itertools.chain(*self.grid((len(block.panels) + 1) // 2, [0.5, 0.5]))
        for panel, name in zip(block.panels, cells, strict=False):
            self._fill(name, f"{closed(panel.name, ':')} ", "Normal", bold=True)
            name.paragraph_format.space_before = Pt(6)
            self.badge(name, panel.status, panel.harm)
            if panel.anchor:
                self.bookmark(name, target_of(panel.anchor))
            text = self.below(name, panel.text, "Note")
            if panel.chart:
                png = self.job.picture(panel.chart, "png", "half")
                alt = blocks.alt_text(panel.text, panel.chart)
                self.picture(self.below(text, "", "Cell"), png, alt, width=Pt(CHART_WIDTHS["half"]))

    def figure(self, block: blocks.Figure) -> None:
        if not block.printed:
            return
        if not block.continued:
            self.paragraph(block.title, "Caption")
        if block.subtitle:
            self.paragraph(block.subtitle, "Note").paragraph_format.keep_with_next = True
        paragraph = self.paragraph("", "Cell")
        if block.anchor:
            self.bookmark(paragraph, target_of(block.anchor))
        paragraph.paragraph_format.keep_with_next = bool(block.caption)
        for chart in block.charts:
            self.picture(
                paragraph,
                self.job.picture(chart, "png"),
                blocks.alt_text(block.title, chart),
                width=Pt(CHART_WIDTHS[chart.width]),
            )
            paragraph.add_run("" if chart is block.charts[-1] else "   ")
        if block.caption:
            self.paragraph(block.caption, "Note")

    def table(self, block: blocks.ReportTable) -> None:
        if not block.printed:
            return
        block = on_paper(block)
        self.paragraph(block.title, "Caption")
        (shares, shrink), numeric = columns_of(block), block.numeric
        grid = self.grid(len(block.rows) + 1, shares)
        for i, (cells, paragraphs) in enumerate(
            zip((block.header, *block.rows), grid, strict=True), start=-1
        ):
            for cell, paragraph, right in zip(cells, paragraphs, numeric, strict=True):
                self._fill(paragraph, str(cell), "Number" if right else "Cell", bold=i in (-1, block.strong))
                for run in paragraph.runs if shrink < 1 else ():
                    run.font.size = Pt(CELL_SIZE * shrink)
            if i < 0 or len(block.rows) < 8:
                paragraphs[0].paragraph_format.keep_with_next = True
        grid[0][0]._p.getparent().getparent().trPr.append(_element("tblHeader"))
        self.paragraph(block.caption, "Note")

    def bullets(self, block: blocks.Bullets) -> None:
        for item in block.items:
            self.paragraph(item, "List Bullet")

    def notes(self, block: blocks.Notes) -> None:
        for kind, runs in markdown.paragraphs(block.markdown):
            styles = {
                "heading": "Heading 2",
                "bullet": "List Bullet",
                "ordered": "List Number",
                "code": "Code",
            }
            paragraph = self.paragraph("", styles.get(kind, "Normal"))
            for text, bold, italic in runs:
                run = paragraph.add_run(printable(text))
                run.bold, run.italic = bold or None, italic or None


_BLOCKS: dict[type, Callable[[_Writer, Any], object]] = {
    blocks.Paragraph: _Writer.prose,
    blocks.Code: lambda writer, block: writer.paragraph(block.text, "Code"),
    blocks.Heading: _Writer.heading,
    blocks.Bullets: _Writer.bullets,
    blocks.Remarks: _Writer.remarks,
    blocks.VerdictBox: _Writer.verdict,
    blocks.Health: _Writer.health,
    blocks.Notes: _Writer.notes,
    blocks.Figure: _Writer.figure,
    blocks.ReportTable: _Writer.table,
}
