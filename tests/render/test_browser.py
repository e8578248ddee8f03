"""The HTML report in Chromium. AXE_CORE names axe-core's script; where it is set, nothing here may skip."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

import reportgen
from tests.samples import example, homes

AXE = os.environ.get("AXE_CORE")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not (CHROMIUM or AXE), reason="Chromium is not installed")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def show(browser, tmp_path):
    """Open a report, and fail on any error or request while it is open."""
    faults, pages = [], []

    def opened(results, **options):
        results.save(tmp_path, ["html"])
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield opened
    for page in pages:
        page.close()
    assert faults == []


@pytest.mark.parametrize(
    ("formula", "fan"),
    [
        ("price ~ area + rooms + zone", None),
        ("price ~ bs(area, df=5) * zone + I(rooms > 3)", "area"),
        ("log(price) ~ log(area) * center(rooms) + zone", "zone"),
        ("log10(price) ~ area + I(area**2) + C(rooms) + I(area / lot) + sold", None),
        ("price ~ area + lot + zone", "price"),
    ],
)
def test_the_what_if_panel_equals_predict(show, formula, fan):
    rng = np.random.default_rng(0)
    data = homes(800).assign(lot=rng.uniform(1, 9, 800), sold=pd.date_range("2020-01-01", periods=800))
    spread = {None: 0, "zone": 25 * (data.zone == "east")}.get(fan, data[fan or "area"].rank(pct=True) * 40)
    data = data.assign(price=data.price + 200 + spread * rng.normal(size=800))
    results = reportgen.analyze({"formula": formula}, data)
    assert results.range_follows_spread or not fan
    page, controls, chosen, shown = show(results), results.what_if.controls, [], []
    for _ in range(12):
        picks = [int(rng.integers(len(control.options))) for control in controls]
        for i, pick in enumerate(picks):
            control = page.locator(f"#control-{i}")
            if control.get_attribute("type") == "range":
                control.fill(str(pick))
            else:
                control.select_option(index=pick)
        chosen.append(
            {control.variable: control.options[pick] for control, pick in zip(controls, picks, strict=True)}
        )
        figures = [
            float(page.get_attribute(f"#{name}", "data-value")) for name in ("prediction", "low", "high")
        ]
        shown.append([*figures, page.is_visible("#outside")])
    new = pd.DataFrame(chosen)
    new = new.assign(sold=pd.to_datetime(new.sold, unit="D")) if "sold" in new else new
    expected = reportgen.predict({"formula": formula}, new, data)
    expected["note"] = expected.note.str.contains("outside")
    np.testing.assert_allclose(
        shown, expected[["prediction", "low", "high", "note"]].astype(float), rtol=1e-9
    )


def test_the_end_of_a_slider_is_outside_the_data(show):
    page = show(example("elasticity"))
    assert not page.is_visible("#outside")
    page.focus("#control-0")
    page.keyboard.press("End")
    assert "income" in page.inner_text("#outside")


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
