import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import CHROMIUM, LAPTOP, PHONE, launch_chromium, running_server
from tests.browser.relay import delaying_relay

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
    # Streamlit forgets a dropped session after a second here, and not after two minutes.
    with running_server(STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1") as (address, _):
        yield address


@contextmanager
def new_visitor(browser, address, **device):
    """Nothing may be fetched from anywhere but the app."""
    context, foreign = browser.new_context(base_url=address, **device), []
    context.route(
        lambda url: url.startswith("http") and not url.startswith(address),
        lambda route: (foreign.append(route.request.url), route.abort()),
    )
    yield context.new_page()
    context.close()
    assert not foreign


@pytest.fixture
def page(browser, server):
    with new_visitor(browser, server, **LAPTOP) as page:
        yield page


@pytest.fixture
def other_page(browser, server):
    with new_visitor(browser, server, **LAPTOP) as page:
        yield page


@pytest.fixture
def relay(server):
    with delaying_relay(server) as relay:
        yield relay


@pytest.fixture
def slow_page(browser, relay):
    with new_visitor(browser, relay.address, **LAPTOP) as page:
        yield page


@pytest.fixture
def phone(browser, relay):
    """Narrow, touched and slow."""
    with new_visitor(browser, relay.address, **PHONE) as page:
        yield page
