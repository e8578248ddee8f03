"""Chromium, for the tests of the HTML. AXE_CORE names axe-core's script; where it is set, none may skip."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not (chromium or os.environ.get("AXE_CORE")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def show(browser, tmp_path):
    """Open a report, and fail on any error or request while it is open."""
    faults, pages = [], []

    def opened(results, **options):
        results.save(tmp_path, ["html"])
        pages.append(page := browser.new_page(offline=True, **options))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield opened
    for page in pages:
        page.close()
    assert faults == []
