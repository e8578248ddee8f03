"""Where the PDF may start a new page."""

from dataclasses import replace

from reportgen import document as d
from tests.render import pages
from tests.render.test_pages import printed


def test_a_heading_and_its_formula_stay_with_what_follows():
    document = pages.document(pages.drivers(), "A4")
    table = d.ReportTable("terms", "Coefficients", ("Term",), tuple((f"term {i}",) for i in range(6)))
    blocks = (d.Code("y ~ x"), d.Paragraph("A linear model."), table)
    model = d.Section("model", "The model", "The model in full", blocks, appendix=True)
    found_on = set()
    for lines in range(24, 40, 2):
        filler = d.Section("filler", "Filler", "Filler", (d.Paragraph("A line."),) * lines)
        with printed(replace(document, sections=(filler, model))) as file:
            texts = [page.extract_text() for page in file.pages]
        [place] = [i for i, text in enumerate(texts) if "The model in full" in text]
        assert "term 0" in texts[place]
        found_on.add(place)
    assert found_on == {0, 1}  # so the heading did pass the foot of the page
