"""Reading the HTML report in Chromium."""

import io
import os

import pdfplumber
import pytest
from PIL import Image

from tests.samples import example, run

AXE = os.environ.get("AXE_CORE")
PHONE = {"width": 390, "height": 750}


@pytest.mark.parametrize("name", ["bathroom", "slopes"])
def test_no_sideways_scroll_on_a_phone(show, name):
    page = show(example(name), viewport={"width": 375, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.focus(".term")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.skipif(not AXE, reason="AXE_CORE is not set")
@pytest.mark.parametrize("name", ["bathroom", "penguins"])
def test_no_serious_accessibility_finding(show, name):
    page = show(example(name))
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    page.add_script_tag(path=AXE)
    found = page.evaluate("axe.run({preload: false})")["violations"]
    assert [
        (each["id"], each["nodes"][0]["html"][:200])
        for each in found
        if each["impact"] in ("serious", "critical")
    ] == []


def test_it_reads_without_scripts(show):
    page = show(example("bathroom"), java_script_enabled=False)
    assert "no clear link with bathrooms" in page.inner_text("#answer")
    assert not page.is_visible("#what-if")
    page.click("#model summary")
    assert page.is_visible("#model table >> nth=0")


def test_a_phone_shows_all_of_page_1s_chart_at_a_size_that_can_be_read(show):
    page = show(example("bathroom"), viewport=PHONE)
    texts = page.locator("#answer .figure text").filter(visible=True)
    assert {"At face value", "+$78,800", "Like for like"} <= set(texts.all_text_contents())
    for box in (text.bounding_box() for text in texts.all()):
        assert box["x"] + box["width"] <= PHONE["width"]
        assert box["height"] >= 12


@pytest.mark.parametrize(("width", "said"), [(390, True), (1200, False)])
def test_a_table_that_scrolls_says_so(show, width, said):
    page = show(example("bathroom"), viewport={"width": width, "height": 750})
    page.click("#model summary")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    hint = page.locator("#model .scroll").first.evaluate("box => getComputedStyle(box, '::before').content")
    assert ("Scroll" in hint) == said


def test_the_browsers_print_has_the_appendix_and_every_column(show):
    results = example("bathroom")
    page = show(results)
    printed = page.pdf(format="A5", margin={"left": "1cm", "right": "1cm"})
    with pdfplumber.open(io.BytesIO(printed)) as pdf:
        text = "\n".join(each.extract_text() for each in pdf.pages)
    last = results.model.coefficients[-1]
    row = next(line for line in text.splitlines() if f"{last.ci_high:,.0f}" in line)
    assert row.endswith(f"{last.standardised:.2f}")
    assert page.locator(".appendix > details[open]").count() == 0


def test_a_link_to_an_appendix_opens_it(show):
    page = show(example("bathroom"))
    for _ in range(2):
        page.click("nav a[href='#model']")
        assert page.is_visible("#model table >> nth=0")
        page.click("#model summary")
    page.reload()
    assert page.is_visible("#model table >> nth=0")


@pytest.mark.parametrize(("width", "height"), [(853, 400), (390, 600), (660, 600)])
def test_no_bar_hides_the_headline_or_the_control_with_the_focus(show, width, height):
    page = show(example("prediction"), viewport={"width": width, "height": height})
    in_sight = """each => {
        const {left, top, bottom} = each.getBoundingClientRect();
        return [top + 3, bottom - 3].every(y => each.contains(document.elementFromPoint(left + 9, y)));
    }"""
    page.click("nav a[href='#predictions']")
    controls = page.locator("#what-if .controls :is(input, select)").all()
    for control in [*controls, *reversed(controls)]:
        control.focus()
        assert control.evaluate(in_sight)
    page.click("nav a[href='#answer']")
    assert page.locator("#answer h2").evaluate(in_sight)


def test_chart_labels_show_under_forced_dark_colours(show):
    page = show(example("bathroom"), forced_colors="active", color_scheme="dark")
    label = page.locator("#answer .figure text", has_text="At face value").first
    darkest, lightest = Image.open(io.BytesIO(label.screenshot())).convert("L").getextrema()
    assert lightest - darkest > 150


def test_the_overview_explains_its_links_and_a_group_leads_back(show):
    page = show(run("price ~ area", by="zone", focus="area"))
    overview = page.url
    assert page.locator(".back").count() == 0
    assert "in the “groups” folder" in page.inner_text(".links")
    page.click("td a >> text=north")
    assert "north" in page.inner_text("h1")
    page.click("text=All groups")
    assert page.url == f"{overview}#groups"
