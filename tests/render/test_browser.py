"""Reading the HTML report in Chromium."""

import os

import pytest

from tests.samples import example

AXE = os.environ.get("AXE_CORE")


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
    assert "one more bathroom" in page.inner_text("#answer")
    assert not page.is_visible("#what-if")
    page.click("#model summary")
    assert page.is_visible("#model table >> nth=0")
