import base64
import io
import zipfile

import docx
import matplotlib
import numpy as np
import openpyxl
import pdfplumber
import pytest
from PIL import Image

from reportgen import ReportgenError
from reportgen.document import Axis, Bar, Bars, Paragraph, Plot, VerdictBox
from reportgen.render.charts import draw
from reportgen.render.formats import render
from reportgen.render.page import _Explainer
from reportgen.render.pdf import engine
from reportgen.results import Range
from reportgen.wording.report import compose
from tests.samples import estimates, example, homes, run, text_off_the_page

HOSTILE = ["=1+1", "$5 to $9 {{ 7*7 }}", "<script>alert(1)</script>", "_under </style>"]


def rendered(results, name):
    return render(results, [name], results.templates).files[f"report.{name}"]


def pdf_text(results):
    with pdfplumber.open(io.BytesIO(rendered(results, "pdf"))) as pdf:
        assert text_off_the_page(pdf) == []
        return "\n".join(page.extract_text() for page in pdf.pages)


def test_users_text_stays_text_in_every_format():
    data = homes().assign(zone=lambda d: [HOSTILE[i % 4] for i in d.index])
    results = run(
        "price ~ area * zone",
        data,
        title=HOSTILE[3] + HOSTILE[2],
        focus="area",
        variables={"area": {"label": "=cmd|x"}},
    )
    page, text = rendered(results, "html").decode(), pdf_text(results)
    assert "<script>alert" not in page
    assert page.count("</style>") == 1
    assert [label for label in HOSTILE if label not in text] == []
    assert "$5 to $9 {{ 7*7 }}</text>" in page  # in a chart, and not as maths
    cells = [
        c
        for sheet in openpyxl.load_workbook(io.BytesIO(rendered(results, "xlsx")))
        for row in sheet.iter_rows()
        for c in row
    ]
    assert {cell.data_type for cell in cells if str(cell.value).startswith("=")} == {"s"}
    assert docx.Document(io.BytesIO(rendered(results, "docx"))).paragraphs[0].text == results.title


def test_long_labels_and_huge_numbers_stay_on_the_page():
    long, word = "a label that goes on and on " * 7 + "END", "W" * 200
    data = (
        homes().assign(price=lambda d: d.price * 1e11, area=lambda d: d.area * 1e-9).replace({"south": word})
    )
    variables = {"price": {"label": long, "unit": "$"}, "area": {"label": word}}
    models = [
        {"name": long + str(i), "formula": "price ~ area + zone" + " + rooms" * (i % 2)} for i in range(7)
    ]
    assert "END" in pdf_text(run(None, data, models=models, variables=variables, title=long, focus="area"))


def test_a_character_that_no_font_has_gets_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="No font"):
        run("price ~ area", title="Prices \U000e0100\U00016ac5").save(tmp_path, ["pdf"])


def test_the_pdf_is_tagged_with_bookmarks_and_alt_text():
    def figures(elements):
        for element in elements:
            if element["type"] == "Figure":
                yield element
            yield from figures(element.get("children", []))

    with pdfplumber.open(io.BytesIO(rendered(example("penguins"), "pdf"))) as pdf:
        assert pdf.doc.catalog["MarkInfo"]["Marked"]
        assert "The data and the spec" in [title for _, title, *_ in pdf.doc.get_outlines()]
        texts = [each.get("alt_text") for each in figures(pdf.structure_tree)]
        assert all(texts)
        assert any("species" in text for text in texts)


def test_word_has_real_headings_and_tables_and_the_same_sentences():
    results = example("penguins")
    file = docx.Document(io.BytesIO(rendered(results, "docx")))
    assert "Appendix: The data and the spec" in [
        p.text for p in file.paragraphs if p.style.name == "Heading 1"
    ]
    text = " ".join(p.text for p in file.paragraphs)
    first = compose(results).sections[0]
    sentences = [
        block.text.removesuffix(".") for block in first.blocks if isinstance(block, Paragraph | VerdictBox)
    ]
    assert len(sentences) > 1
    assert [each for each in (first.title, *sentences) if each not in text] == []
    assert any(table.cell(0, 1).text == "Estimate" for table in file.tables)
    assert len(file.inline_shapes) >= 6


def test_the_workbook_holds_every_table_with_numbers_as_numbers():
    results = example("bathroom")
    book = openpyxl.load_workbook(io.BytesIO(rendered(results, "xlsx")))
    assert [name.lower() for name in book.sheetnames] == ["summary", *results.tables]
    found = [row[1] for row in book["Coefficients"].iter_rows(min_row=4, values_only=True)][:33]
    assert found == pytest.approx(list(estimates(results).values()), rel=1e-14)


def test_notes_logo_accent_and_paper(tmp_path):
    Image.new("RGB", (300, 80), "red").save(tmp_path / "logo.png")
    notes = {
        "trust": "Our **own** view <b>x</b> ![a](https://example.org/a.png)\n\n- one",
        "ladder": "No ladder here",
    }
    style = {"logo": tmp_path / "logo.png", "accent": "#7a1f5c", "paper": "Letter", "notes": notes}
    results = run("price ~ area", report=style)
    page = rendered(results, "html").decode()
    assert all(
        each in page
        for each in ("<strong>own</strong>", "&lt;b&gt;", "#7a1f5c", 'class="logo"', "No ladder here")
    )
    assert 'src="https' not in page
    assert str(tmp_path) not in page
    with pdfplumber.open(io.BytesIO(rendered(results, "pdf"))) as pdf:
        assert (pdf.pages[0].width, pdf.pages[0].height) == (612, 792)
    assert (
        "own</w:t>"
        in zipfile.ZipFile(io.BytesIO(rendered(results, "docx"))).read("word/document.xml").decode()
    )


def test_a_logo_must_be_a_picture(tmp_path):
    (tmp_path / "secret.png").write_text("not a picture")
    with pytest.raises(ReportgenError, match="PNG or JPEG"):
        run("price ~ area", report={"logo": tmp_path / "secret.png"})


def with_footer(tmp_path, footer):
    (tmp_path / "report.html.j2").write_text(
        f'{{% extends "reportgen/report.html.j2" %}}\n{{% block footer %}}{footer}{{% endblock %}}'
    )
    return run("price ~ area", report={"templates": tmp_path})


def test_one_template_can_be_overridden(tmp_path):
    assert "Internal use only" in pdf_text(with_footer(tmp_path, "<p>Internal use only</p>"))


@pytest.mark.parametrize(
    ("footer", "words"),
    [
        ("{{ cycler.__init__.__globals__.os.getcwd() }}", "unsafe"),
        ("{{ nothing }}", "line 2"),
        ('<img src="LOCAL">', "loads no file"),
        ('<link rel="stylesheet" href="LOCAL">', "loads no file"),
    ],
)
def test_a_template_runs_no_code_and_the_pdf_fetches_nothing(tmp_path, footer, words):
    Image.new("RGB", (9, 9)).save(tmp_path / "local.png")
    with pytest.raises(ReportgenError, match=words):
        rendered(with_footer(tmp_path, footer.replace("LOCAL", (tmp_path / "local.png").as_uri())), "pdf")


def bars(label):
    return Bars(Axis("size"), (Bar(label, Range(2, 1, 3), "+2"),))


def ink(page):
    """The darkness of each column of pixels, across the stretch that has any."""
    dark = 255.0 - np.asarray(page.convert("L"))
    columns = np.trim_zeros(dark.sum(axis=0))
    return np.interp(np.linspace(0, len(columns) - 1, 60), range(len(columns)), columns)


@pytest.mark.parametrize("label", ["ירושלים", "الإسكندرية"], ids=["Hebrew", "Arabic"])
def test_a_right_to_left_label_in_a_chart_reads_as_it_does_in_a_sentence(label):
    weasyprint, fonts = engine()
    chart = base64.b64encode(draw(Plot(Axis(), Axis(label, numbered=False), ()), "#000000")).decode()
    found = []
    for body in (f'<img src="data:image/svg+xml;base64,{chart}">', label):
        style = "<style>@page {margin: 0} body {font: 8.5pt 'DejaVu Sans'; margin: 0}</style>"
        with pdfplumber.open(
            io.BytesIO(weasyprint.HTML(string=style + body).write_pdf(font_config=fonts))
        ) as pdf:
            found.append(ink(pdf.pages[0].to_image(600).original.crop((0, 0, 455, 110))))
    assert np.corrcoef(found)[0, 1] > 0.8


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_the_users_matplotlib_settings_neither_reach_a_chart_nor_are_lost(kind):
    plain = draw(bars("area"), "#000000", kind)
    own = {"lines.marker": "x", "lines.linestyle": ":", "font.style": "italic", "text.antialiased": False}
    with matplotlib.rc_context(own):
        assert draw(bars("area"), "#000000", kind) == plain
        assert matplotlib.rcParams["lines.marker"] == "x"


def test_no_word_is_stranded_when_an_amount_begins_a_line():
    text = _Explainer({})("Refitted with the log of floor space, the answer becomes −$900.", "any")
    widths = np.arange(150, 260, 0.5)
    page = "".join(f'<p style="width: {width}pt">{text}</p>' for width in widths)
    style = '<style>p { font: 9pt "Report Sans" } .whole { white-space: nowrap }</style>'
    weasyprint, fonts = engine()
    with pdfplumber.open(
        io.BytesIO(weasyprint.HTML(string=style + page).write_pdf(font_config=fonts))
    ) as pdf:
        lines = [line for each in pdf.pages for line in each.extract_text().splitlines()]
    assert sum(line.startswith("Refitted with the log") for line in lines) == len(widths)
