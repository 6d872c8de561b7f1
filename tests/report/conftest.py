import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file at a width. Any error, dialog or request for another file fails the test."""
    page = browser.new_page()
    trouble, requested, files = [], set(), set()
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: trouble.append(what))
    page.on("request", lambda sent: requested.add(sent.url.partition("#")[0]))

    def opened(file, width=1100):
        files.add(file.as_uri())
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert trouble == []
    assert requested <= files
