import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import CHROMIUM, launch_chromium, running_server

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        missing = "No Chromium on PATH or in TASTEMAP_CHROMIUM, so the browser journey is skipped."
        (pytest.fail if os.environ.get("TASTEMAP_REQUIRE_BROWSER") else pytest.skip)(missing)
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def server(browser):
    with running_server() as (address, _):
        yield address


@pytest.fixture
def page(browser, server):
    """A new visitor, for whom nothing may be fetched from anywhere but the app."""
    context = browser.new_context(base_url=server, viewport={"width": 1366, "height": 1100})
    foreign = []
    context.route(
        lambda url: url.startswith("http") and not url.startswith(server),
        lambda route: (foreign.append(route.request.url), route.abort()),
    )
    yield context.new_page()
    context.close()
    assert not foreign
