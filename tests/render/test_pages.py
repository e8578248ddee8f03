"""The page design, from documents made by hand."""

import io
import re
from dataclasses import replace

import docx
import pdfplumber
import pytest

from reportgen import document as d
from reportgen.render import docx as word
from reportgen.render import html, pdf
from reportgen.render.job import Job
from reportgen.wording import sentences
from tests.render import pages
from tests.samples import text_off_the_page


def printed(document):
    return pdfplumber.open(io.BytesIO(pdf.write(Job(document, None))))


def with_first(document, *blocks):
    first, *others = document.sections
    return replace(document, sections=(replace(first, blocks=(*first.blocks, *blocks)), *others))


@pytest.mark.parametrize(
    ("paper", "chart"), [("A4", pages.reversal), ("Letter", pages.reversal), ("Letter", pages.drivers)]
)
def test_page_1_and_the_health_page_each_fit_one_page_at_full_size(paper, chart):
    with printed(pages.document(chart(), paper)) as file:
        first, second, third = (page.extract_text() for page in file.pages)
        assert text_off_the_page(file) == []
        assert max(char["size"] for char in file.pages[0].chars) > 21
    assert "Sale price, by bathrooms:\nno clear link" in first
    assert "were used" in first
    assert second.startswith("The model's health")
    assert "too few homes" in second
    assert third.startswith("The evidence")


def test_a_page_1_that_would_spill_is_set_closer():
    steps = d.Heading("Next steps"), d.Bullets(tuple(f"Step {i}" for i in range(7)))
    with printed(with_first(pages.document(pages.reversal(), "Letter"), *steps)) as file:
        assert "Step 6" in file.pages[0].extract_text()


def test_on_paper_a_reason_links_to_the_page_of_its_picture():
    with printed(pages.document()) as file:
        text = " ".join(file.pages[0].extract_text().split())
        targets = {link["data"]["Dest"] for link in file.pages[0].annots}
    assert "large or small (page 3)." in text
    assert "in large homes (page 2)." in text
    assert "With it the answer is lower. What to do: plan" in text
    assert targets == {b"trust", b"chart-fan"}


def test_on_screen_every_link_has_a_target_and_a_brief_report_has_none():
    whole = pages.document()
    page = html.write(Job(whole, None)).decode()
    links = re.findall(r'<a class="see" href="#(.+?)">(.+?)</a>', page)
    assert links == [("trust", "see “The evidence”"), ("chart-fan", "see the chart")]
    assert all(page.count(f'id="{target}"') == 1 for target, _ in links)
    assert 'class="see"' not in html.write(Job(replace(whole, sections=whole.sections[:1]), None)).decode()


def test_word_has_the_advice_the_panels_and_links_that_lead_somewhere():
    file = docx.Document(io.BytesIO(word.write(Job(pages.document(status="open"), None))))
    text = "\n".join(paragraph.text for paragraph in file.paragraphs)
    assert "in large homes (see the chart)." in text
    assert "What to do: plan on that range." in text
    assert "There are too few homes." in file.tables[1].cell(2, 1).text
    assert len(file.inline_shapes) == 7
    links = file.element.xpath("//w:hyperlink/@w:anchor")
    assert len(links) == 2
    assert set(links) <= set(file.element.xpath("//w:bookmarkStart/@w:name"))


def test_the_formats_print_no_word_of_their_own(monkeypatch):
    """With the catalogue and the document in digits, any letter on the page comes from elsewhere."""
    digits = {
        key: " ".join(["0", *re.findall(r"{\w+}", text)]) for key, text in sentences.catalogue().items()
    }
    monkeypatch.setattr(sentences, "catalogue", lambda: digits)
    plots = tuple(
        d.Plot(d.Axis(scale="date"), d.Axis(), (d.Mark("line", (0, days), (0, top)),))
        for days, top in ((30, 5e4), (400, 5e9))
    )
    blocks = (
        d.VerdictBox("open", "1", "1", (d.Remark("noted", "1", "1", "2"),), "3"),
        d.Remarks((d.Remark("caution", "1", "1"),)),
        d.Figure("1", plots, anchor="2"),
        d.Health((d.HealthPanel("1", "fine", "", "1", None),)),
        d.ReportTable("1", "1", ("1",), ((d.GroupLink("1", "01"),),) * 60),
    )
    sections = d.Section("answer", "1", "1", blocks), d.Section("3", "1", "1", (), appendix=True)
    document = d.Document("1", "1", d.Style(), sections, in_groups=True)
    page = html.write(Job(document, None)).decode()
    page = re.sub(r"<(style|script).*?</\1>", "", page, flags=re.S)
    texts = [re.sub("<.*?>", "", page), *re.findall(r'(?:alt|aria-label)="(.*?)"', page)]
    with printed(document) as file:
        texts += [each.extract_text() for each in file.pages]
    file = docx.Document(io.BytesIO(word.write(Job(document, None))))
    texts += [*file.element.xpath("//w:t/text()"), file.sections[0].footer.paragraphs[0].text]
    assert re.findall("[A-Za-z]+", " ".join(texts)) == []
