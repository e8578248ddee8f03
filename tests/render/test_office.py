"""Slides, and the workbook's part in the new pages."""

import io
import itertools
import shutil
import subprocess
from dataclasses import replace

import openpyxl
import pdfplumber
import pptx
import pytest

from reportgen import ReportgenError
from reportgen import document as d
from reportgen.render import pptx as slides
from reportgen.render import xlsx
from reportgen.render.job import Job
from tests.render import pages
from tests.samples import run

TEXT = "=1+1 <b>{{ 7*7 }}</b> & \x0b"


def deck_of(document):
    return pptx.Presentation(io.BytesIO(slides.write(Job(document, None))))


def text_of(slide):
    return "\n".join(shape.text for shape in slide.shapes if shape.has_text_frame)


def crowded():
    rows = tuple((f"Row {i} {TEXT}", d.Number(i, str(i))) for i in range(30))
    blocks = (
        d.ReportTable("long", "A long table", ("Name", "Value"), rows, "Its caption.", strong=29),
        d.Notes(" ".join(f"w{i}" for i in range(900))),
        d.Bullets(tuple(f"Step {i}" for i in range(30))),
        d.Paragraph("Only on screen", printed=False),
    )
    whole = pages.document()
    return replace(whole, sections=(*whole.sections, d.Section("more", "More", pages.LEAD, blocks)))


def test_a_slide_has_one_finding_and_one_chart_and_the_appendix_has_none():
    _, *deck = deck_of(pages.document()).slides
    pictures = [slide.element.xpath(".//p:pic//p:cNvPr/@descr") for slide in deck]
    assert sorted(map(len, pictures)) == [0] * 4 + [1] * 7
    assert "Floor space: accounts for $40,000" in pictures[1][0]
    titles = [slide.shapes.title.text for slide in deck]
    assert titles[0].startswith("Sale price, by bathrooms:\vno clear link")
    assert "Fan: harms predictions only" in titles
    text = "\n".join(map(text_of, deck))
    assert "What to do: plan on that range." in text
    assert "There are too few homes." in text
    assert "The model in full" not in text


def test_every_slide_shows_the_verdict_and_has_the_caveats_in_its_notes():
    _, *deck = deck_of(pages.document(status="problem")).slides
    notes = [slide.notes_slide.notes_text_frame.text for slide in deck]
    assert all("The range is solid." in text_of(slide) for slide in deck)
    assert all("With it the answer is lower." in each for each in notes)
    assert "All 2,930 homes were used." in notes[0]
    assert "Lines are 95% ranges." in notes[-1]


def test_long_tables_and_text_run_on_whole_and_stay_on_their_slides():
    deck = deck_of(crowded())
    shapes = [shape for slide in deck.slides for shape in slide.shapes]
    tables = [shape.table for shape in shapes if shape.has_table and shape.table.cell(0, 0).text == "Name"]
    rows = [row.cells for table in tables for row in list(table.rows)[1:]]
    assert len(tables) > 1
    assert [value.text for _, value in rows] == list(map(str, range(30)))
    assert [value.text for _, value in rows if value.text_frame.paragraphs[0].runs[0].font.bold] == ["29"]
    assert "=1+1 <b>{{ 7*7 }}</b> &" in rows[0][0].text
    text = " ".join(map(text_of, deck.slides))
    assert {f"w{i}" for i in range(900)} <= set(text.split())
    assert "Only on screen" not in text
    assert max(shape.top + shape.height for shape in shapes) <= deck.slide_height


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_in_libreoffice_no_line_of_text_runs_into_another(tmp_path):
    (tmp_path / "deck.pptx").write_bytes(slides.write(Job(crowded(), None)))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", "pdf", "deck.pptx"], cwd=tmp_path, check=True)
    with pdfplumber.open(tmp_path / "deck.pdf") as pdf:
        assert len(pdf.pages) > 15
        for page in pdf.pages:
            lines = page.extract_text_lines()
            assert lines[-1]["bottom"] < page.height
            assert all(above["bottom"] <= below["top"] + 2 for above, below in itertools.pairwise(lines))


def test_slides_are_replaced_by_a_build_unless_they_were_edited(tmp_path):
    results = run("price ~ area", focus="area")
    assert results.save(tmp_path, ["pptx"]) == results.save(tmp_path, ["pptx"])
    deck = pptx.Presentation(tmp_path / "report.pptx")
    assert deck.slides[0].shapes.title.text == results.title
    deck.slides[0].shapes.title.text = "My own"
    deck.save(tmp_path / "report.pptx")
    with pytest.raises(ReportgenError, match="your own work"):
        results.save(tmp_path, ["pptx"])


def test_the_workbook_has_the_advice_the_health_and_every_table_whatever_its_name():
    whole = pages.document()
    tables = tuple(replace(whole.tables[0], name=name) for name in ("summary", "a/b", "x" * 40, "x" * 41))
    book = openpyxl.load_workbook(io.BytesIO(xlsx.write(Job(replace(whole, tables=tables), None))))
    summary = [cell.value for cell in book["Summary"]["A"]]
    assert whole.sections[0].title.replace("\n", " ") in summary
    assert "What to do: plan on that range." in summary
    assert "○ Adjusted R²: not measured. There are too few homes." in summary
    assert [sheet["B4"].value for sheet in book.worksheets[1:]] == [1330] * 4
